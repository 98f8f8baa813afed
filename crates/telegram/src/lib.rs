//! The Telegram adapter: long polling or a webhook in, messages with entities out.

mod account;
mod adapter;
mod api;
mod avatar;
mod bot;
mod budgets;
mod business;
mod compose;
mod connection;
mod cursor;
mod download;
mod ephemeral;
mod findings;
mod markdown;
mod media;
mod mentions;
mod menu;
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
mod whisper;
mod wire;

pub use adapter::{DEFAULT_ORIGIN, Telegram};
