//! The Discord adapter against the sandbox, and against servers that say as little as they can.
#![cfg(test)]

mod access;
mod asker;
mod attachments;
#[path = "../../src/cdn.rs"]
mod cdn;
mod commands;
mod edits;
mod gaps;
mod guilds;
mod hierarchy;
mod inspect;
mod limits;
#[path = "../../../chat/tests/shared/log.rs"]
mod log;
mod look_ups;
mod menus;
mod messages;
mod peer;
mod presses;
mod render;
#[path = "../../../chat/tests/shared/rig.rs"]
mod rig;
mod sending;
mod sessions;
mod slash;
mod sparse;
mod tools;
mod whispers;

use std::sync::Arc;

use postern_chat::{Adapter, SetupError};
use postern_cluster::Cluster;

const BOT: &str = "discord";

fn adapter(origin: &str, cluster: Arc<dyn Cluster>) -> Result<impl Adapter + use<>, SetupError> {
    postern_discord::Discord::new(origin.parse().unwrap(), cluster)
}
