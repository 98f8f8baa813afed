//! The Telegram adapter: long polling or a webhook in, messages with entities out.

mod account;
mod adapter;
mod api;
mod bot;
mod budgets;
mod compose;
mod connection;
mod cursor;
mod download;
mod findings;
mod markdown;
mod media;
mod mentions;
mod message;
mod method;
mod poll;
mod press;
mod preview;
mod render;
mod send;
mod tools;
mod updates;
mod webhook;
mod wire;

pub use adapter::{DEFAULT_ORIGIN, Telegram};
