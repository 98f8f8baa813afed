use leptos::prelude::*;
use leptos::wasm_bindgen::JsCast;
use postern_api::DirectoryKind;
use postern_api::engine::{Id, Keyword, Outcome};

use super::wording;
use crate::directory::Finder;
use crate::query::Query;
use crate::tenant::Tenant;
use crate::ui::{Filter, Glyph, Icon};

/// The filters of the decision log, kept in the address.
#[component]
pub fn Filters() -> impl IntoView {
    let outcomes: Vec<(String, String)> =
        Outcome::ALL.iter().rev().map(|one| (one.to_string(), crate::outcome::outcome(*one).0.into())).collect();
    let reasons: Vec<_> = wording::reasons().map(|(name, words)| (name.to_owned(), words.to_owned())).collect();
    let query = Query::current();
    let text = |id: Option<Id>| id.map(|id| id.to_string()).unwrap_or_default();
    let pick_place = move |place: Option<Id>| {
        query.set_all(vec![
            ("chat", text(place.filter(|id| id.is_chat()))),
            ("channel", text(place.filter(|id| id.is_channel()))),
        ]);
    };
    view! {
        <div class="stack tight" role="search">
            <LinkSearch />
            <div class="inline-form filters even">
                <Filter label="Bot" key="bot" all="All bots" options=Tenant::current().bot_options() />
                <Finder
                    label="Place"
                    placeholder="All places"
                    kinds=&[DirectoryKind::Chat, DirectoryKind::Channel]
                    value=Signal::derive(move || query.get("channel").or_else(|| query.get("chat")))
                    on_pick=Callback::new(pick_place)
                />
                <Finder
                    label="Person"
                    placeholder="Everyone"
                    kinds=&[DirectoryKind::Person]
                    value=Signal::derive(move || query.get("sender"))
                    on_pick=Callback::new(move |id| query.set("sender", text(id)))
                />
                <Filter label="Outcome" key="outcome" all="All outcomes" options=outcomes />
                <Filter label="Reason" key="reason" all="All reasons" options=reasons />
            </div>
        </div>
    }
}

/// Finds the decision on the message that a link leads to.
#[component]
fn LinkSearch() -> impl IntoView {
    let query = Query::current();
    // A link names one message, which the other filters could only hide.
    let find = move |link: String| {
        let others = ["bot", "chat", "channel", "sender", "outcome", "reason"].map(|key| (key, String::new()));
        query.set_all([("link", link.trim().to_owned())].into_iter().chain(others).collect());
    };
    // Half a typed link would be refused, so typing waits for Enter.
    let changed = move |event: leptos::ev::Event| {
        let link = event_target_value(&event);
        let pasted =
            event.dyn_ref::<web_sys::InputEvent>().is_some_and(|event| event.input_type() == "insertFromPaste");
        if event.type_() == "change" || pasted || link.is_empty() {
            find(link);
        }
    };
    view! {
        <div class="with-icon">
            <Icon glyph=Glyph::LINK />
            <input
                class="input"
                type="search"
                aria-label="Message link"
                placeholder="Paste a link to a message"
                prop:value=query.text("link")
                on:input=changed
                on:change=changed
            />
        </div>
    }
}
