//! The Telegram adapter: long polling or a webhook in, messages with entities out.

mod account;
mod adapter;
mod api;
mod bot;
mod budgets;
mod connection;
mod cursor;
mod findings;
mod markdown;
mod mentions;
mod message;
mod poll;
mod render;
mod send;
mod updates;
mod webhook;
mod wire;

pub use adapter::{DEFAULT_ORIGIN, Telegram};
