//! The stand-in for Discord's gateway and REST API, version 10.

mod account;
pub mod channels;
pub mod commands;
mod components;
mod contents;
pub mod edits;
pub mod events;
pub mod expressions;
pub mod files;
pub mod gateway;
mod handshake;
pub mod installs;
mod interactions;
pub mod invocations;
mod limits;
pub mod markdown;
mod members;
pub mod mentions;
pub mod messages;
pub mod objects;
pub mod permissions;
mod pins;
mod polls;
mod presence;
pub mod presses;
pub mod reactions;
mod refusal;
mod request;
mod resources;
pub mod rest;
mod roles;
mod routes;
mod scheduled;
mod search;
mod threads;

pub use account::Account;

/// The most characters in a message.
pub const MAX_TEXT: usize = 2000;

mod intents {
    pub const GUILDS: u64 = 1;
    pub const GUILD_MEMBERS: u64 = 1 << 1;
    pub const GUILD_EXPRESSIONS: u64 = 1 << 3;
    pub const GUILD_PRESENCES: u64 = 1 << 8;
    pub const GUILD_MESSAGES: u64 = 1 << 9;
    pub const DIRECT_MESSAGES: u64 = 1 << 12;
    pub const MESSAGE_CONTENT: u64 = 1 << 15;
    pub const GUILD_SCHEDULED_EVENTS: u64 = 1 << 16;
    pub const KNOWN: u64 = ((1 << 17) - 1) | (0b11 << 20) | (0b11 << 24);
}
