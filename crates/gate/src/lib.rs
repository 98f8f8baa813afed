//! What server and workers both do: admit a message, publish a revision, decide a card, connect a bot.

mod alerts;
mod audience;
mod backfill;
mod bots;
mod card_face;
mod cards;
mod chat_log;
mod contexts;
mod error;
mod faces;
mod fleet;
mod heads;
pub mod hosting;
mod hubs;
mod install_link;
mod intake;
mod interactions;
mod judge;
mod library;
mod log;
pub mod metrics;
mod mutation;
mod names;
mod notices;
mod options;
mod owner_code;
mod panel;
mod petitions;
mod presses;
mod publish;
mod quotas;
mod recheck;
mod route;
mod sightings;
pub mod widgets;

use std::sync::Arc;

use postern_chat::Adapters;
use postern_cluster::Cluster;
use postern_egress::Egress;
use postern_store::Store;
use url::Url;

pub use crate::{
    audience::{Audience, Viewers, origin_of, person_of, planned_place},
    bots::{BotRequest, LiveBot, POLICY_UNREADABLE},
    card_face::{card_face, is_hidden, literal},
    cards::{LONGEST_CORRECTION, may_decide},
    chat_log::{line_of, spoken_line},
    contexts::{InContext, binding_shelf},
    error::{GateError, Result},
    faces::Face,
    fleet::MOST_SHARDS,
    heads::{Head, Revision},
    hubs::CHOOSE,
    intake::Admitted,
    library::{LARGEST_DOCUMENT, LONGEST_CONTEXT},
    metrics::Metrics,
    options::Options,
    owner_code::OwnerCode,
    panel::PANEL_PREFIX,
    petitions::{dm_members_with, own_agent},
    presses::actor_of,
    publish::{Draft, Publication, Published, Review},
    quotas::chat_of,
    recheck::Rechecked,
    route::{Aside, Route},
    sightings::address_in,
};

/// The sandbox that an installation offers beside the real platforms.
pub struct SandboxLink {
    pub origin: Url,
    pub adapters: Adapters,
}

/// What a [`Gate`] is made of.
pub struct Parts {
    pub store: Store,
    pub cluster: Arc<dyn Cluster>,
    pub adapters: Adapters,
    pub sandbox: Option<SandboxLink>,
    pub egress: Egress,
    /// Where platforms can reach the server. Without it there are no webhooks.
    pub public_url: Option<Url>,
}

/// One process's way to everything that processes share.
pub struct Gate {
    pub store: Store,
    pub cluster: Arc<dyn Cluster>,
    pub sandbox: Option<SandboxLink>,
    pub egress: Egress,
    pub public_url: Option<Url>,
    pub metrics: Metrics,
    adapters: Adapters,
    heads: heads::Heads,
    log: log::Log,
    chat_log: chat_log::ChatLog,
}

impl Gate {
    /// Makes a gate, and starts the tasks that write its decision log and watch what it depends on.
    pub fn start(parts: Parts) -> Arc<Self> {
        let Parts { store, cluster, adapters, sandbox, egress, public_url } = parts;
        let (metrics, heads, log, chat_log) = Default::default();
        let gate =
            Arc::new(Self { store, cluster, sandbox, egress, public_url, metrics, adapters, heads, log, chat_log });
        tokio::spawn(log::keep_writing(Arc::downgrade(&gate)));
        tokio::spawn(metrics::watch_dependencies(Arc::downgrade(&gate)));
        gate
    }
}

/// JSON for one of our own types, all of which have it.
pub fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}
