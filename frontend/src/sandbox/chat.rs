use std::time::Duration;

use leptos::prelude::*;
use postern_api::TranscriptLine;

use super::composer::Composer;
use super::message::Message;
use super::stage::Stage;
use crate::bots::PlatformTile;
use crate::remote::Remote;
use crate::tenant::Tenant;
use crate::ui::{Badge, Empty, Glyph, Pending, Select, Tone};

/// A place of the demo world, as its people see it.
#[component]
pub fn ChatPane(stage: Stage) -> impl IntoView {
    let world = stage.world.get_value();
    let shared = world.places.into_iter().filter(|place| place.platform == stage.platform && place.kind != "dm");
    let places: Vec<_> = [(String::new(), "Direct message".to_owned())]
        .into_iter()
        .chain(shared.map(|place| (place.name, place.label)))
        .collect();
    let place = Memo::new(move |_| stage.place());
    view! {
        <section class="card chat" aria-label="Sandbox chat">
            <header class="chat-head">
                <PlatformTile platform=stage.platform />
                <Select label="Place" compact=true options=places value=stage.shared_place on_pick=move |name: String| stage.shared_place.set(name) />
                <Badge text="Made-up people" tone=Tone::Accent />
            </header>
            <For each=move || [place.get()] key=Clone::clone let:place><Transcript stage place /></For>
            <Composer stage />
        </section>
    }
}

#[component]
fn Transcript(stage: Stage, place: String) -> impl IntoView {
    let tenant = Tenant::current();
    let transcript = Remote::new(move || {
        stage.spoken.track();
        let place = place.clone();
        tenant.api.call(async move |api| api.transcript(&place).await)
    })
    .polled(Duration::from_millis(700));
    let messages = move || transcript.get().map(|transcript| transcript.messages).unwrap_or_default();
    Effect::new(move || stage.last_message.set(messages().pop().map(|line| line.id)));
    // A message stays in place while it is edited, and so does what its buttons last answered.
    let message = move |first: TranscriptLine| {
        let line = Memo::new(move |_| {
            let newest = transcript.with(|all| all.messages.iter().find(|line| line.id == first.id).cloned());
            newest.flatten().unwrap_or_else(|| first.clone())
        });
        view! { <Message stage line /> }
    };
    let typing =
        move || transcript.with(|transcript| transcript.typing.first().map(|name| format!("{name} is typing…")))?;
    view! {
        <div class="chat-log" role="log" aria-label="Messages" tabindex="0">
            <div>
                <Pending remote=transcript />
                <Show when=move || transcript.with(|transcript| transcript.messages.is_empty()) == Some(true)>
                    <Empty
                        glyph=Glyph::CHAT
                        title="Nothing has been said here"
                        text="Write as anyone below. Under each message you will see what was decided, and why."
                    />
                </Show>
                <For each=messages key=|line| line.id.clone() children=message />
                <p class="chat-typing small">{typing}</p>
            </div>
        </div>
    }
}
