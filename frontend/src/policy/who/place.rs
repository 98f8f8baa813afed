use leptos::prelude::*;
use postern_api::engine::who::Place;

use super::admitted::Admitted;
use crate::chats::{CHATS_IN_A_MENU, chats_around};
use crate::query::Query;
use crate::remote::Remote;
use crate::tenant::Tenant;
use crate::ui::{Empty, Glyph, Loaded, Pager, Pending, Select};

/// Who is admitted at the place that the address names.
#[component]
pub fn AtPlace() -> impl IntoView {
    let (tenant, query) = (Tenant::current(), Query::current());
    let bots = Memo::new(move |_| tenant.outline.with(|outline| outline.bots.keys().cloned().collect::<Vec<_>>()));
    let bot = Memo::new(move |_| query.get("bot").or_else(|| bots.get()?.into_iter().next()));
    let options = Signal::derive(move || bots.get().into_iter().flatten().map(|name| (name.clone(), name)).collect());
    view! {
        <Pending remote=tenant.outline />
        <Show when=move || bots.get().is_some_and(|bots| bots.is_empty())>
            <div class="card"><Empty glyph=Glyph::PEOPLE title="The policy names no bot" text="Until it does, nobody is admitted anywhere." /></div>
        </Show>
        {move || bot.get().map(|bot| view! { <AtPlaceOf bot bots=options /> })}
    }
}

#[component]
fn AtPlaceOf(bot: String, bots: Signal<Vec<(String, String)>>) -> impl IntoView {
    let (tenant, query, bot) = (Tenant::current(), Query::current(), Signal::stored(bot));
    // A bot that has no token yet is in no chat, but the policy may name some.
    let connected = Memo::new(move |_| tenant.find_bot(|own| own.name == *bot.read()).map(|bot| bot.name));
    let seen = chats_around(move || connected.get(), Pager::new(CHATS_IN_A_MENU), move || query.get("chat"));
    let chats = Signal::derive(move || {
        let mut chats = vec![(String::new(), "Direct messages".to_owned())];
        chats.extend(seen.get().into_iter().flat_map(|page| page.items).map(|chat| (chat.id.to_string(), chat.name)));
        let named =
            tenant.outline.with(|outline| outline.bots.get(&*bot.read()).map(|bot| bot.chats.clone())).flatten();
        for id in named.unwrap_or_default().into_keys().filter(|key| key.parse::<postern_api::engine::Id>().is_ok()) {
            if chats.iter().all(|(known, _)| *known != id) {
                chats.push((id.clone(), id));
            }
        }
        chats
    });
    let chat = Memo::new(move |_| seen.get()?.items.into_iter().find(|chat| Some(chat.id) == query.get("chat")));
    let channels = Signal::derive(move || {
        let named = chat
            .get()
            .into_iter()
            .flat_map(|chat| chat.channels)
            .map(|one| (one.id.to_string(), format!("#{}", one.name)));
        [(String::new(), "Any that the policy does not name".to_owned())].into_iter().chain(named).collect::<Vec<_>>()
    });

    let place = Memo::new(move |_| {
        let (chat_name, channels) = chat.get().map(|chat| (chat.name, chat.channels)).unwrap_or_default();
        let channel = query.get("channel");
        let channel_name =
            channels.into_iter().find(|one| Some(one.id) == channel).map(|one| one.name).unwrap_or_default();
        Place { bot: bot.get(), chat: query.get("chat"), chat_name, channel, channel_name, ..Place::default() }
    });
    let admissions = Remote::new(move || {
        let place = place.get();
        tenant.api.call(async move |api| api.who_at(&place).await)
    });

    let pick =
        move |bot: String, chat: String| query.set_all(vec![("bot", bot), ("chat", chat), ("channel", String::new())]);
    view! {
        <div class="inline-form">
            <Select label="Bot" options=bots value=bot on_pick=move |bot: String| pick(bot, String::new()) />
            <Select label="Chat" options=chats value=query.text("chat") on_pick=move |chat: String| pick(bot.get(), chat) />
            <Show when=move || { channels.read().len() > 1 }>
                <Select label="Channel" options=channels value=query.text("channel") on_pick=move |id: String| query.set("channel", id) />
            </Show>
        </div>
        <div class="card">
            <Loaded remote=admissions let:admissions>
                <Admitted admissions heading=|access| &access.who nobody="Nobody is admitted here" />
            </Loaded>
        </div>
    }
}
