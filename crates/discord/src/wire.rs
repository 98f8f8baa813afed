//! The fields that Postern reads of Discord's objects. serenity's models refuse a whole event over one that is new or
//! missing, and keep far more than a bot needs.

mod guild;
mod message;

use serde::Deserialize;
use serenity::model::{
    Timestamp,
    id::{ApplicationId, RoleId, UserId},
};

pub(crate) use guild::{Channel, Guild, Overwrite, Role, is_thread};
pub(crate) use message::{Attachment, Message};

/// Any object of which only the id matters.
#[derive(Deserialize)]
pub(crate) struct Identified<T> {
    pub id: T,
}

#[derive(Clone, Deserialize)]
pub(crate) struct User {
    pub id: UserId,
    #[serde(default)]
    pub username: String,
    pub global_name: Option<String>,
    #[serde(default)]
    pub bot: bool,
    #[serde(default)]
    pub system: bool,
}

impl User {
    pub(crate) fn shown_name(&self) -> &str {
        self.global_name.as_deref().unwrap_or(&self.username)
    }
}

#[derive(Clone, Default, Deserialize)]
pub(crate) struct Member {
    pub user: Option<User>,
    pub nick: Option<String>,
    pub roles: Option<Vec<RoleId>>,
    pub communication_disabled_until: Option<Timestamp>,
    /// They have not yet accepted the guild's rules.
    pub pending: Option<bool>,
}

impl Member {
    pub(crate) fn timed_out_until(&self) -> Option<Timestamp> {
        self.communication_disabled_until.filter(|&until| until > Timestamp::now())
    }
}

#[derive(Deserialize)]
pub(crate) struct Application {
    pub id: Option<ApplicationId>,
    flags: Option<u64>,
    pub interactions_endpoint_url: Option<String>,
}

impl Application {
    /// Whether the Message Content intent is on, after a review or without one.
    pub(crate) fn reads_content(&self) -> Option<bool> {
        self.flags.map(|flags| flags & (1 << 18 | 1 << 19) != 0)
    }
}

#[derive(Deserialize)]
pub(crate) struct Gateway {
    pub url: String,
    pub shards: Option<u32>,
    #[serde(default)]
    pub session_start_limit: IdentifyLimit,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(default)]
pub(crate) struct IdentifyLimit {
    pub total: u32,
    pub remaining: u32,
    /// In milliseconds.
    pub reset_after: u64,
    pub max_concurrency: u32,
}

impl Default for IdentifyLimit {
    fn default() -> Self {
        Self { total: 1000, remaining: 1000, reset_after: 0, max_concurrency: 1 }
    }
}
