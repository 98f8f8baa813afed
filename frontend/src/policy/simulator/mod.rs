//! Trying a message on the policy in force, or on the draft.

mod answer;

use leptos::prelude::*;
use postern_api::engine::Event;
use serde_json::{Value, json};

use self::answer::Answer;
use super::draft::BasisSelect;
use super::form::{Fields, OfPlatform, Store, at, path, put, text};
use super::parts::tests::{EVENT, MORE_OF_AN_EVENT};
use super::{Drafted, Drafter, Names};
use crate::query::Query;
use crate::ui::{Card, Empty, Glyph, Notice, Page, Prose, Tone};

/// Decides the event that the address holds, and says why.
#[component]
pub fn Simulator() -> impl IntoView {
    view! {
        <Page title="Simulator" about="See what a bot would do with a message, and why. Nothing is sent." actions=|| view! { <BasisSelect /> }>
            <Drafted><Bench /></Drafted>
        </Page>
    }
}

#[component]
fn Bench() -> impl IntoView {
    let (draft, names, query) = (Drafter::current(), Names::current(), Query::current());
    let first_bot = || json!({ "bot": draft.keys(&path(&[], &["bots"])).first(), "mentions_bot": true });
    // The fields are those of a test, so the event lies where a test's does.
    let tree = RwSignal::new(json!({ "value": { "event": untrack(|| query.get("event").unwrap_or_else(first_bot)) } }));
    let asked = Memo::new(move |_| at(&tree.read(), &path(&[], &["value", "event"])).clone());
    // The router would take a percent sign for the start of an escape.
    let link = move |event: &Value| query.set("event", event.to_string().replace('%', "\\u0025"));
    Effect::watch(move || asked.get(), move |event, _, _| link(event), false);
    provide_context(OfPlatform::of_bot(move || text(&asked.read(), "/bot").to_owned()));

    // A channel brings its chat along, unless one is picked.
    Effect::new(move || {
        let lone = asked.with(|asked| text(asked, "/channel/id").parse().ok().filter(|_| asked.get("chat").is_none()));
        if let Some(chat) = lone.and_then(|channel| names.entry(channel)?.chat) {
            put(&mut tree.write(), &path(&[], &["value", "event", "chat", "id"]), chat.to_string().into());
        }
    });

    let event = Memo::new(move |_| {
        let asked = asked.get();
        let is_whole = ["/bot", "/sender/id"].iter().all(|pointer| !text(&asked, pointer).is_empty());
        is_whole
            .then(|| serde_json::from_value(asked).map(|event| named(event, names)).map_err(|error| error.to_string()))
    });
    let answer = move || {
        match event.get() {
        None => view! { <Empty glyph=Glyph::FLASK title="Pick a bot and a person" text="The answer appears here, and follows every change." /> }.into_any(),
        Some(Err(text)) => view! { <Notice tone=Tone::Bad><Prose text /></Notice> }.into_any(),
        Some(Ok(event)) => view! { <Answer event tree /> }.into_any(),
    }
    };
    let store = Store::Local(tree);
    view! {
        <div class="split simulator">
            <Card title="Question">
                <div class="card-body stack">
                    <Fields store specs=EVENT />
                    <details><summary>"Roles, lists and commands"</summary><Fields store specs=MORE_OF_AN_EVENT /></details>
                </div>
            </Card>
            <Card title="Answer">{answer}</Card>
        </div>
    }
}

/// The event with what the directory knows of its place, since hooks and entries may match by name.
fn named(mut event: Event, names: Names) -> Event {
    let chat = event.chat.as_ref().map(|chat| chat.id);
    if let Some(channel) = &mut event.channel {
        channel.name =
            names.entry(channel.id).filter(|entry| entry.chat == chat).map(|entry| entry.name).unwrap_or_default();
    }
    if let Some(chat) = &mut event.chat {
        chat.name = names.entry(chat.id).map(|entry| entry.name).unwrap_or_default();
    }
    event
}
