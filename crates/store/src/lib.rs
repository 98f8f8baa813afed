//! Entities and queries, on SQLite and PostgreSQL alike.
//!
//! A query for a tenant's data starts from the tenant's id or from a [`Fence`]. Times are Unix milliseconds.
//! Secrets go in and come out as `SecretString`, and are sealed in between.

pub mod accounts;
pub mod audit;
mod backfill;
mod batches;
pub mod bots;
pub mod cards;
pub mod chat_log;
pub mod chats;
mod claims;
mod connect;
pub mod decisions;
mod error;
pub mod hosting;
pub mod hubs;
pub mod inbox;
pub mod incidents;
pub mod intents;
pub mod kept;
pub mod lines;
pub mod lists;
pub mod maintenance;
pub mod mcp_servers;
mod menus;
mod moves;
mod name_pins;
pub mod outbox;
pub mod owner_codes;
pub mod petitions;
pub mod providers;
mod retention;
pub mod revisions;
mod rotation;
mod seal;
mod shared_commits;
pub mod slots;
pub mod sources;
pub mod tasks;
pub mod tenants;
pub mod turns;
pub mod usage;
mod warm;
mod words;
pub mod workers;

pub use audit::Actor;
pub use claims::{Claimant, Fence};
pub use connect::Store;
pub use error::{Result, StoreError};
pub use seal::{Keys, digest, random_hex};

/// One hour, in the store's unit of time.
pub const HOUR: i64 = 3_600_000;
/// One day, in the store's unit of time.
pub const DAY: i64 = 24 * HOUR;

/// The time now.
pub fn now() -> i64 {
    chrono::Utc::now().timestamp_millis()
}

/// A new id. Ids sort by the time at which they were made.
pub fn new_id() -> String {
    uuid::Uuid::now_v7().simple().to_string()
}

/// Text from outside as PostgreSQL can hold it: it refuses NUL.
pub(crate) fn storable(text: &str) -> String {
    text.replace('\0', "\u{fffd}")
}

/// The pattern for `LIKE … ESCAPE '!'` that finds `text` anywhere.
pub(crate) fn containing(text: &str) -> String {
    format!("%{}%", storable(text).replace('!', "!!").replace('%', "!%").replace('_', "!_"))
}

/// JSON for one of the store's own types, all of which have it. It writes a NUL as an escape.
pub(crate) fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}
