//! The Telegram adapter against the sandbox, and against servers that say as little as they can.
#![cfg(test)]

mod business;
mod buttons;
mod calls;
mod canned;
mod chats;
mod ephemeral;
mod files;
mod inspect;
#[path = "../../../chat/tests/shared/log.rs"]
mod log;
mod messages;
mod outcomes;
mod polling;
mod previews;
mod refusals;
mod render;
#[path = "../../../chat/tests/shared/rig.rs"]
mod rig;
mod rights;
mod sending;
mod sparse;
mod tools;
mod updates;
mod webhook;
mod whispers;

use std::sync::Arc;

use postern_chat::{Adapter, SetupError};
use postern_cluster::Cluster;

const BOT: &str = "telegram";

fn adapter(origin: &str, cluster: Arc<dyn Cluster>) -> Result<impl Adapter + use<>, SetupError> {
    postern_telegram::Telegram::new(origin.parse().unwrap(), cluster)
}
