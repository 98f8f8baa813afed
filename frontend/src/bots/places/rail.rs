use leptos::prelude::*;
use postern_api::Role;

use super::{ANY, DEFAULT, NEW, Survey};
use crate::chats::place_address;
use crate::tenant::Tenant;
use crate::ui::{PageTurner, Pending};

/// A link to each place, which says who may talk there. Only the open chat shows all of its channels.
#[component]
pub fn Rail(survey: Survey) -> impl IntoView {
    let tenant = Tenant::current();
    let link = move |(chat, channel): (String, String)| {
        let href = place_address(tenant, &survey.bot.read_value(), &chat, &channel);
        let (nested, place) = (!channel.is_empty(), StoredValue::new((chat, channel)));
        let words = move |say: fn(Survey, &str, &str) -> String| {
            move || place.try_get_value().map(|(chat, channel)| say(survey, &chat, &channel))
        };
        let is_open = move || place.try_get_value() == Some((survey.chat.get(), survey.channel.get()));
        view! {
            <a href=href class:nested=nested aria-current=move || is_open().then_some("true")>
                <bdi class="line clip">{words(Survey::title)}</bdi><span class="small line">{words(Survey::audience)}</span>
            </a>
        }
        .into_any()
    };
    let whole = |chat: &str| (chat.to_owned(), String::new());
    let served = Memo::new(move |_| {
        let mut places = Vec::new();
        for chat in survey.chats() {
            let mut channels = survey.channels(&chat);
            let has_a_list = !channels.is_empty();
            channels.retain(|key| key != ANY);
            let seen =
                survey.seen(&chat).filter(|_| chat == survey.chat.get()).into_iter().flat_map(|seen| seen.channels);
            let unlisted: Vec<_> = seen.map(|one| one.id.to_string()).filter(|id| !channels.contains(id)).collect();
            channels.extend(unlisted.into_iter().chain(has_a_list.then(|| ANY.to_owned())));
            places.push(whole(&chat));
            places.extend(channels.into_iter().map(|channel| (chat.clone(), channel)));
        }
        places
    });
    let others = Memo::new(move |_| {
        let (seen, served) =
            (survey.seen.get().into_iter().flat_map(|page| page.items).map(|chat| chat.id.to_string()), survey.chats());
        let others =
            seen.filter(|chat| !served.contains(chat)).chain(tenant.allows(Role::Editor).then(|| NEW.to_owned()));
        others.map(|chat| whole(&chat)).collect::<Vec<_>>()
    });
    let group = move |title: &'static str, places: Memo<Vec<(String, String)>>| {
        view! {
            <p class="nav-heading" hidden=move || places.read().is_empty()>{title}</p>
            <For each=move || places.get() key=Clone::clone children=link />
        }
    };
    view! {
        <nav class="place-rail" aria-label="Places">
            {[link(whole("")), link(whole(DEFAULT))]}
            {group("Served", served)}
            {group("Not served", others)}
            {move || survey.seen.with(|page| page.next.clone()).map(|next| view! { <PageTurner pager=survey.pager next /> })}
            <Pending remote=survey.seen />
        </nav>
    }
}
