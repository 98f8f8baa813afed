//! Calls a real server on SQLite, with the sandbox as its platforms and no worker.
#![cfg(test)]

mod access;
mod activity;
mod alerts;
mod approvals;
mod avatars;
mod bots;
mod connecting;
mod data;
mod description;
mod drafts;
mod history;
mod hosting;
mod id_tokens;
mod input;
mod inspection;
mod list_files;
mod lists;
mod mcp_servers;
mod paging;
mod platform_sign_in;
mod probes;
mod providers;
mod publishing;
mod questions;
mod replays;
mod reports;
mod sandbox;
mod secrets;
mod sessions;
mod staff;
mod support;
mod tasks;
mod teams;
mod tokens;
mod webhooks;
