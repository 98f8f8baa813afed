use leptos::prelude::*;
use leptos_router::hooks::{use_navigate, use_params_map};
use postern_api::{Bot, Role};

use super::connection::Connection;
use super::owners::Owners;
use super::tabs::Entry;
use super::{InviteLink, Status, findings, has_findings};
use crate::policy::Drafted;
use crate::query::Query;
use crate::remote::Task;
use crate::tenant::{Only, Tenant};
use crate::ui::{Button, Card, Confirmer, Empty, Failure, Glyph, LinkButton, Page, Pending, Tabs};
use crate::words;

const TABS: &[(&str, &str)] = &[
    ("", "Places"),
    ("routing", "Routes and hooks"),
    ("settings", "Settings"),
    ("connection", "Owners and connection"),
];

/// The bot that the address names. The policy may name one that is not connected.
#[component]
pub fn BotPage() -> impl IntoView {
    let (tenant, params) = (Tenant::current(), use_params_map());
    let live = Signal::derive(move || tenant.find_bot(|bot| params.read().get_str("bot") == Some(&bot.name)));
    // Keyed, so that a change of status leaves open forms alone.
    let key = Memo::new(move |_| {
        let (name, own) = (params.read().get("bot")?, live.get());
        let is_named = tenant.bots.with(|_| ()).and(tenant.outline.with(|outline| outline.bots.contains_key(&name)));
        (own.is_some() || is_named?).then(|| (name, own.map(|bot| (bot.user_id, bot.delivery as u8))))
    });
    let missing = move || {
        view! {
            <div class="page">
                <Pending remote=tenant.bots />
                <Show when=move || tenant.bots.with(|_| ()).and(tenant.outline.with(|_| ())).is_some()>
                    <Empty glyph=Glyph::BOT title="There is no such bot" text="It may have been removed.">
                        <LinkButton label="See all bots" href=tenant.path("/bots") />
                    </Empty>
                </Show>
            </div>
        }
    };
    view! {
        <For each=move || key.get() key=Clone::clone let:key><Details name=key.0 live /></For>
        <Show when=move || key.read().is_none()>{missing}</Show>
    }
}

#[component]
fn Details(name: String, live: Signal<Option<Bot>>) -> impl IntoView {
    let (tenant, task, tab) = (Tenant::current(), Task::new(), Query::current().text("tab"));
    let (activity, bot) = (tenant.path(&format!("/activity?bot={name}")), StoredValue::new(live.get_untracked()));
    let about = bot.get_value().map_or_else(
        || "In the policy, but not connected".to_owned(),
        |bot| {
            let stand_in = if bot.sandbox { "the sandbox's stand-in for " } else { "" };
            let shared = if bot.shared { ", shared by this installation" } else { "" };
            format!("@{} on {stand_in}{}{shared}", bot.username, words::platform(bot.platform))
        },
    );
    let actions = move || {
        view! {
            {move || live.get().map(|bot| view! { <Status name=bot.status /> })}
            {bot.get_value().map(|bot| view! { <InviteLink bot /> })}
            <LinkButton label="Activity" glyph=Glyph::ACTIVITY href=activity />
        }
    };
    let name = StoredValue::new(name);
    let connection = move || {
        match bot.get_value() {
        Some(bot) => view! {
            <Owners bot=bot.clone() />
            <Connection bot live />
            <Only role=Role::Admin><Removal name=name.get_value() /></Only>
        }
        .into_any(),
        None => view! {
            <div class="card">
                <Empty glyph=Glyph::BOT title="Not connected" text="Connect a bot under this name, and these rules apply to it.">
                    <Only role=Role::Admin><LinkButton label="Connect a bot" href=tenant.path("/setup") /></Only>
                </Empty>
            </div>
        }
        .into_any(),
    }
    };
    view! {
        <Page title=name.get_value() about actions wide=true>
            {move || live.get().filter(has_findings).map(|bot| view! { <ul class="card rows">{findings(bot, task)}</ul> })}
            <Failure task />
            <Tabs key="tab" tabs=TABS />
            <Show when=move || tab.get() != "connection" fallback=connection>
                <Drafted><Entry name=name.get_value() live tab /></Drafted>
            </Show>
        </Page>
    }
}

#[component]
fn Removal(name: String) -> impl IntoView {
    let (tenant, confirmer, navigate) = (Tenant::current(), expect_context::<Confirmer>(), use_navigate());
    const CONSEQUENCE: &str = "It disconnects at once, and its token is erased. Its entry in the policy stays.";
    let remove = move || {
        let (bot, navigate, list) = (name.clone(), navigate.clone(), tenant.path("/bots"));
        confirmer.ask("Remove", &name, CONSEQUENCE, move || {
            let (bot, navigate, list) = (bot.clone(), navigate.clone(), list.clone());
            tenant.api.call(async move |api| api.delete_bot(&bot).await.map(|()| navigate(&list, Default::default())))
        });
    };
    let actions = move || view! { <Button label="Remove this bot" look="danger" on_press=remove /> };
    view! { <Card title="Remove" about=CONSEQUENCE actions /> }
}
