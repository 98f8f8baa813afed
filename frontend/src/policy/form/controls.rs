use leptos::prelude::*;
use serde_json::Value;

use super::offers::Offers;
use super::picker::picker;
use super::reach::Reach;
use super::{Kind, Source, Spec, Words, texts};
use crate::ui::{Glyph, Icon, Select};

/// What a control shows and changes.
#[derive(Clone, Copy)]
pub struct Slot {
    pub spec: &'static Spec,
    pub id: StoredValue<String>,
    pub value: Memo<Value>,
    pub set: Callback<Value>,
}

impl Slot {
    /// The id of the element that explains the field.
    pub fn hint_id(self) -> String {
        format!("{}-hint", self.id.read_value())
    }

    fn text(self) -> String {
        match self.value.get() {
            Value::Null => String::new(),
            Value::String(text) => text,
            other => other.to_string(),
        }
    }
}

/// The control for a field.
pub fn control(slot: Slot) -> AnyView {
    match slot.spec.kind {
        Kind::Text => line(slot, "text", |typed| typed.trim().into()),
        // What is no whole number goes to the server as it is, to be refused in its words.
        Kind::Number => line(slot, "number", |typed| match typed {
            "" => Value::Null,
            _ => typed.parse::<u64>().map_or_else(|_| typed.into(), Value::from),
        }),
        Kind::Date => line(slot, "date", |typed| typed.into()),
        Kind::Lines => lines(slot, "input"),
        Kind::Condition(examples) => condition(slot, examples),
        Kind::Switch => switch(slot),
        Kind::Menu(source) => menu(slot, source),
        Kind::Ticks(words) => ticks(slot, words),
        Kind::One(source) | Kind::Many(source) | Kind::Flags(source) => picker(slot, source),
        Kind::Pairs => picker(slot, Source::TYPED),
    }
}

fn line(slot: Slot, kind: &'static str, read: fn(&str) -> Value) -> AnyView {
    let shown = move || if kind == "date" { slot.text().chars().take(10).collect() } else { slot.text() };
    view! {
        <input
            id=slot.id.get_value()
            class="input"
            type=kind
            min=(kind == "number").then_some("0")
            required=slot.spec.required
            placeholder=slot.spec.blank
            autocomplete="off"
            aria-describedby=slot.hint_id()
            prop:value=shown
            on:change=move |event| slot.set.run(read(&event_target_value(&event)))
        />
    }
    .into_any()
}

fn lines(slot: Slot, class: &'static str) -> AnyView {
    view! {
        <textarea
            id=slot.id.get_value()
            class=class
            required=slot.spec.required
            aria-describedby=slot.hint_id()
            prop:value=move || slot.text()
            on:change=move |event| slot.set.run(event_target_value(&event).into())
        />
    }
    .into_any()
}

fn condition(slot: Slot, examples: Words) -> AnyView {
    let options = [("", "Start from an example…")].iter().chain(examples);
    let options: Vec<_> = options.map(|(value, words)| (value.to_string(), words.to_string())).collect();
    view! {
        <Select label="Example" compact=true options value=String::new() on_pick=move |example: String| slot.set.run(example.into()) />
        {lines(slot, "input condition")}
    }
    .into_any()
}

fn switch(slot: Slot) -> AnyView {
    view! {
        <input
            id=slot.id.get_value()
            class="switch"
            type="checkbox"
            role="switch"
            aria-describedby=slot.hint_id()
            prop:checked=move || slot.value.get() == true
            on:change=move |event| slot.set.run(event_target_checked(&event).into())
        />
    }
    .into_any()
}

fn menu(slot: Slot, source: Source) -> AnyView {
    let offers = Offers::of(source);
    let options = move || {
        let (current, blank) = (slot.text(), slot.spec.blank);
        let mut options: Vec<_> = offers.all().into_iter().map(|offer| (offer.value, offer.name)).collect();
        if !current.is_empty() && options.iter().all(|(value, _)| *value != current) {
            options.push((current.clone(), offers.name(&current)));
        }
        if current.is_empty() || !blank.is_empty() {
            options.insert(0, (String::new(), if blank.is_empty() { "Choose…" } else { blank }.to_owned()));
        }
        options
    };
    let read = move |picked: String| match picked.parse() {
        Ok(yes) if !source.has(Source::AGENTS.or(Source::BOTS)) => Value::Bool(yes),
        _ => picked.into(),
    };
    let option = move |(value, words): (String, String)| {
        view! { <option value=value.clone() prop:selected=move || slot.text() == value>{words}</option> }
    };
    view! {
        <div class="select">
            <select
                id=slot.id.get_value()
                class="input"
                required=slot.spec.required
                aria-describedby=slot.hint_id()
                on:change=move |event| slot.set.run(read(event_target_value(&event)))
            >
                <For each=options key=Clone::clone children=option />
            </select>
            <Icon glyph=Glyph::DOWN />
        </div>
        {source.has(Source::AGENTS).then_some(move || view! { <Reach agent=slot.text() /> })}
    }
    .into_any()
}

fn ticks(slot: Slot, words: Words) -> AnyView {
    let tick = move |&(value, label): &'static (&'static str, &'static str)| {
        let toggle = move |event| {
            let mut ticked = texts(&slot.value.read());
            ticked.retain(|other| other != value);
            ticked.extend(event_target_checked(&event).then(|| value.to_owned()));
            slot.set.run(ticked.into());
        };
        let is_ticked = move || texts(&slot.value.read()).iter().any(|ticked| ticked == value);
        view! { <label class="check"><input type="checkbox" prop:checked=is_ticked on:change=toggle />{label}</label> }
    };
    let label = format!("{}-label", slot.id.read_value());
    view! { <div class="tick-grid" role="group" aria-labelledby=label>{words.iter().map(tick).collect_view()}</div> }
        .into_any()
}
