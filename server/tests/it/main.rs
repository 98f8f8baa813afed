//! Calls a real server on SQLite, with the sandbox as its platforms and no worker.
#![cfg(test)]

mod access;
mod activity;
mod alerts;
mod approvals;
mod bots;
mod description;
mod history;
mod id_tokens;
mod input;
mod lists;
mod mcp_servers;
mod platform_sign_in;
mod probes;
mod providers;
mod publishing;
mod questions;
mod sandbox;
mod secrets;
mod sessions;
mod staff;
mod support;
mod tasks;
mod tokens;
mod webhooks;
