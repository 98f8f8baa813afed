//! The dashboard: a client-side Leptos application that talks to the REST API.

mod account;
mod activity;
mod app;
mod approvals;
mod audit;
mod bots;
mod chats;
mod connect;
mod directory;
mod knowledge;
mod lists;
mod models;
mod outcome;
mod overview;
mod policy;
mod query;
mod remote;
mod sandbox;
mod session;
mod settings;
mod setup;
mod shell;
mod staff;
mod storage;
mod tasks;
mod team;
mod tenant;
mod tenant_area;
mod tools;
mod ui;
mod usage;
mod words;

use leptos::prelude::*;
use postern_api::{Client, ClientError};

fn main() -> Result<(), ClientError> {
    std::panic::set_hook(Box::new(|panic| leptos::logging::error!("{panic}")));
    let client = Client::with_session(&location().origin().unwrap_or_default())?;
    mount_to_body(move || view! { <app::App client /> });
    Ok(())
}
