//! Getting a bot with no token to copy.

mod discord;
mod telegram;

use leptos::prelude::*;
use postern_api::ConnectOptions;

use self::discord::AddToDiscord;
use self::telegram::CreateBot;
use crate::remote::Remote;
use crate::tenant::Tenant;
use crate::ui::{Card, Outage};

/// The ways to a bot that this installation offers, if it offers any. The form for a token belongs after it.
#[component]
pub fn OneClick() -> impl IntoView {
    let options = options();
    let ways = move || {
        let ConnectOptions { shared_discord_bot, telegram_manager } =
            options.get().filter(|ways| *ways != ConnectOptions::default())?;
        Some(view! {
            <div class="card rows">
                {shared_discord_bot.map(|username| view! { <AddToDiscord username /> })}
                {telegram_manager.map(|manager| view! { <CreateBot manager /> })}
            </div>
            <p class="divider">"or bring your own bot"</p>
        })
    };
    view! { <Outage progress=options.progress() /> {ways} }
}

/// The servers in which the installation's Discord bot works for this tenant, if there is such a bot.
#[component]
pub fn SharedBot() -> impl IntoView {
    let options = options();
    let card = move || {
        let username = options.get()?.shared_discord_bot?;
        Some(view! { <Card title="Discord servers"><AddToDiscord username /></Card> })
    };
    view! { <Outage progress=options.progress() /> {card} }
}

fn options() -> Remote<ConnectOptions> {
    let tenant = Tenant::current();
    Remote::new(move || tenant.api.call(async |api| api.connect_options().await))
}
