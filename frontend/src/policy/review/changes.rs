use leptos::prelude::*;
use postern_api::engine::edit::Edit;
use postern_api::engine::{Change, Diff, Event};

use crate::policy::Names;
use crate::ui::{Badge, Button, Notice, Prose, Tone};

/// What a change opens and closes. With `fix`, it offers the edits that undo an unwanted side effect.
#[component]
pub fn Changes(diff: Diff, #[prop(optional_no_strip)] fix: Option<Callback<Vec<Edit>>>) -> impl IntoView {
    let names = Names::current();
    let unchanged = diff.widenings.is_empty() && diff.narrowings.is_empty();
    let list = move |title: &'static str, tone: Tone, changes: Vec<Change>| {
        (!changes.is_empty()).then(|| {
            view! {
                <section class=tone.on("changes") aria-label=title>
                    <h3>{title}</h3>
                    <ul class="rows">{changes.into_iter().map(|change| view! { <Row change fix names /> }).collect_view()}</ul>
                </section>
            }
        })
    };
    view! {
        {unchanged.then(|| view! { <Notice tone=Tone::Good>"Nobody gains or loses any access."</Notice> })}
        {list("What it opens", Tone::Warn, diff.widenings)}
        {list("What it closes", Tone::Accent, diff.narrowings)}
    }
}

#[component]
fn Row(change: Change, fix: Option<Callback<Vec<Edit>>>, names: Names) -> impl IntoView {
    let offer = change.fix.zip(fix).map(|(offer, fix)| {
        view! { <Button label=offer.label look="wrapping" on_press=move || fix.run(offer.edits.clone()) /> }
    });
    let details = (!change.details.is_empty()).then(|| {
        let lines = change.details.into_iter().map(|text| view! { <p class="small"><Sentence text names /></p> });
        view! { <details class="example"><summary>"In full"</summary>{lines.collect_view()}</details> }
    });
    view! {
        <li class="row">
            <div class="grow">
                <p><Sentence text=change.summary names /></p>
                {details}
                {change.example.map(|event| view! { <Example event names /> })}
            </div>
            {(!change.certain).then(|| view! { <Badge text="Not certain" /> })}
            {offer}
        </li>
    }
}

#[component]
fn Sentence(text: String, names: Names) -> impl IntoView {
    move || view! { <Prose text=names.put_into(&text) /> }
}

/// An event that shows a change, field by field.
#[component]
fn Example(event: Event, names: Names) -> impl IntoView {
    let action = match (&event.call, &event.command) {
        (Some(call), _) => format!("asks for `{}`", call.capability),
        (None, Some(command)) => format!("runs `/{command}`"),
        (None, None) if event.press => "presses a button".into(),
        (None, None) if event.mentions_bot => "mentions the bot".into(),
        (None, None) => "writes".into(),
    };
    let place = event.channel.as_ref().map(|channel| channel.id).or(event.chat.as_ref().map(|chat| chat.id));
    let place = place.map_or_else(|| "a direct message".into(), |id| format!("`{id}`"));
    view! {
        <details class="example">
            <summary>"Example"</summary>
            <p class="small"><Sentence text=format!("`{}` {action} in {place}.", event.sender.id) names /></p>
            <pre>{serde_json::to_string_pretty(&event).ok()}</pre>
        </details>
    }
}
