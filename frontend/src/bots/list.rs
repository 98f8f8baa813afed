use leptos::prelude::*;
use postern_api::{Bot, Role};

use super::{PlatformTile, Status, has_findings};
use crate::tenant::{Only, Tenant};
use crate::ui::{Badge, Card, Empty, Glyph, LinkButton, Loaded, Page, Tone};
use crate::words;

/// The tenant's bots.
#[component]
pub fn Bots() -> impl IntoView {
    let tenant = Tenant::current();
    let actions = move || {
        view! {
            <Only role=Role::Admin><LinkButton label="Connect a bot" look="primary" glyph=Glyph::PLUS href=tenant.path("/setup") /></Only>
        }
    };
    view! {
        <Page title="Bots" about="Each bot is one account on Discord or Telegram." actions>
            <div class="card"><BotRows /></div>
            <Unconnected />
        </Page>
    }
}

/// The bots that the policy names, and that have no token.
#[component]
fn Unconnected() -> impl IntoView {
    let tenant = Tenant::current();
    move || {
        let (mut entries, bots) = (tenant.outline.get()?.bots, tenant.bots.get()?);
        entries.retain(|name, _| bots.iter().all(|bot| bot.name != *name));
        let rows = entries.into_iter().map(|(name, entry)| {
            let href = tenant.path(&format!("/bots/{name}"));
            view! { <a class="row" href=href><PlatformTile platform=entry.platform /><strong class="grow">{name}</strong></a> }
        });
        let rows: Vec<_> = rows.collect();
        (!rows.is_empty())
            .then(|| view! { <Card title="In the policy, but not connected"><div class="rows">{rows}</div></Card> })
    }
}

/// A row for each bot, with its health and the revision in force.
#[component]
pub fn BotRows() -> impl IntoView {
    let tenant = Tenant::current();
    let row = move |bot: Bot| {
        let (revision, troubled) = (bot.revision, bot.status == "connected" && has_findings(&bot));
        let behind = move || tenant.policy.with(|head| head.revision > revision) == Some(true);
        let href = tenant.path(&format!("/bots/{}", bot.name));
        view! {
            <a class="row" href=href>
                <PlatformTile platform=bot.platform />
                <div class="grow">
                    <strong>{bot.name}</strong>
                    <p class="small clip">"@" {bot.username} " on " {words::platform(bot.platform)}</p>
                </div>
                {bot.sandbox.then(|| view! { <Badge text="Sandbox" tone=Tone::Accent /> })}
                {troubled.then(|| view! { <Badge text="Needs attention" tone=Tone::Warn /> })}
                <span class="small roomy-only">"Revision " {revision} {move || behind().then_some(", behind")}</span>
                <Status name=bot.status />
            </a>
        }
    };
    view! {
        <Loaded remote=tenant.bots let:bots>
            {bots.is_empty().then(|| view! {
                <Empty glyph=Glyph::BOT title="No bots yet" text="Connect one with its token. It stays silent until you say who may talk to it." />
            })}
            <div class="rows">{bots.into_iter().map(row).collect_view()}</div>
        </Loaded>
    }
}
