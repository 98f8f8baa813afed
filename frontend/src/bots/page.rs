use leptos::prelude::*;
use leptos_router::hooks::{use_navigate, use_params_map};
use postern_api::{Bot, Role};

use super::chats::Chats;
use super::connection::Connection;
use super::owners::Owners;
use super::{Status, findings, has_findings};
use crate::remote::Task;
use crate::tenant::{Only, Tenant};
use crate::ui::{Button, Card, Confirmer, Empty, Failure, Glyph, LinkButton, Page, Pending};
use crate::words;

/// The bot that the address names.
#[component]
pub fn BotPage() -> impl IntoView {
    let (tenant, params) = (Tenant::current(), use_params_map());
    let live = Signal::derive(move || tenant.find_bot(|bot| params.read().get_str("bot") == Some(&bot.name)));
    let missing = move || {
        view! {
            <div class="page">
                <Pending remote=tenant.bots />
                <Show when=move || tenant.bots.with(|_| ()).is_some()>
                    <Empty glyph=Glyph::BOT title="There is no such bot" text="It may have been removed.">
                        <LinkButton label="See all bots" href=tenant.path("/bots") />
                    </Empty>
                </Show>
            </div>
        }
    };
    // Keyed, so that a change of status leaves open forms alone.
    view! {
        <For each=move || live.get() key=|bot| (bot.name.clone(), bot.user_id, bot.delivery as u8) let:bot><Details bot live /></For>
        <Show when=move || live.read().is_none()>{missing}</Show>
    }
}

#[component]
fn Details(bot: Bot, live: Signal<Option<Bot>>) -> impl IntoView {
    let (tenant, task) = (Tenant::current(), Task::new());
    let stand_in = if bot.sandbox { "the sandbox's stand-in for " } else { "" };
    let about = format!("@{} on {stand_in}{}", bot.username, words::platform(bot.platform));
    let activity = tenant.path(&format!("/activity?bot={}", bot.name));
    let actions = move || {
        view! {
            {move || live.get().map(|bot| view! { <Status name=bot.status /> })}
            <LinkButton label="Activity" glyph=Glyph::ACTIVITY href=activity />
        }
    };
    let name = StoredValue::new(bot.name.clone());
    view! {
        <Page title=name.get_value() about actions>
            {move || live.get().filter(has_findings).map(|bot| view! { <ul class="card rows">{findings(bot, task)}</ul> })}
            <Failure task />
            <Chats bot=bot.clone() />
            <Owners bot=bot.clone() />
            <Connection bot live />
            <Only role=Role::Admin><Removal name=name.get_value() /></Only>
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
