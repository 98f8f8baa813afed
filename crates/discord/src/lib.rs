//! The Discord adapter: a resumable gateway socket in, REST under shared budgets out.

mod account;
mod adapter;
mod avatar;
mod body;
mod bot;
mod buttons;
mod cdn;
mod directory;
mod download;
mod findings;
mod gateway;
mod guilds;
mod ids;
mod install;
mod interaction;
mod look_up;
mod mention;
mod menu;
mod message;
mod missed;
mod origin;
mod payload;
mod permissions;
mod preview;
mod render;
mod rest;
mod send;
mod tools;
mod wire;

pub use adapter::{DEFAULT_ORIGIN, Discord};
