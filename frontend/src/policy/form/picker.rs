use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use serde_json::Value;

use super::controls::Slot;
use super::offers::{Offer, Offers};
use super::{Kind, Source, texts};
use crate::ui::{Avatar, Glyph, Icon};

/// Shows a field's values by name, and adds to them from a list that narrows as one types.
pub fn picker(slot: Slot, source: Source) -> AnyView {
    let (offers, kind, input) = (Offers::of(source), slot.spec.kind, NodeRef::<leptos::html::Input>::new());
    let (typed, open, active) = (offers.typed, RwSignal::new(false), RwSignal::new(0));
    let chosen = Memo::new(move |_| unpack(kind, &slot.value.read()));
    let found = Memo::new(move |_| if open.get() { offers.matching(&chosen.read()) } else { Vec::new() });
    let close = move || {
        typed.set(String::new());
        open.set(false);
        active.set(0);
    };
    let change = move |removed: &str, added: Option<String>| {
        let mut values = chosen.get();
        values.retain(|value| value != removed);
        values.extend(added);
        slot.set.run(pack(kind, values));
        close();
    };
    let add = move |value: String| change(&value.clone(), Some(value));
    let option_id = move |index: usize| format!("{}-{index}", slot.id.read_value());

    let on_key = move |event: KeyboardEvent| {
        let (count, current) = (found.read().len(), found.read().get(active.get()).cloned());
        match (event.key().as_str(), current) {
            ("ArrowDown", None) => open.set(true),
            ("ArrowDown", Some(_)) => active.set((active.get() + 1) % count),
            ("ArrowUp", Some(_)) => active.set((active.get() + count - 1) % count),
            ("Enter", Some(offer)) => add(offer.value),
            ("Enter", None) if open.get() => {}
            ("Escape", _) if open.get() => close(),
            _ => return,
        }
        event.prevent_default();
        if let Some(option) = document().get_element_by_id(&option_id(active.get())) {
            option.scroll_into_view_with_bool(false);
        }
    };
    let chip = move |value: String| {
        let (name, title) = (offers.name(&value), value.clone());
        let face = face(&value, &name);
        let remove = move |_| {
            input.get().and_then(|input| input.focus().ok());
            change(&value, None);
        };
        view! {
            <span class="chip" title=title>
                {face}<bdi class="clip">{name.clone()}</bdi>
                <button type="button" aria-label=format!("Remove {name}") on:click=remove><Icon glyph=Glyph::CLOSE /></button>
            </span>
        }
    };
    let option = move |(index, Offer { value, name, about }): (usize, Offer)| {
        let face = face(&value, &name);
        view! {
            <li id=option_id(index) role="option" aria-selected=move || (active.get() == index).to_string() on:click=move |_| add(value.clone())>
                {face}<bdi class="grow clip">{name}</bdi><span class="small clip">{about}</span>
            </li>
        }
    };
    let (list_id, listing) = (format!("{}-list", slot.id.read_value()), move || !found.read().is_empty());
    let placeholder = move || match (chosen.read().is_empty(), kind) {
        (true, _) if !slot.spec.blank.is_empty() => slot.spec.blank,
        (true, _) => "Search, or paste an id",
        (false, Kind::One(_)) => "Change…",
        (false, _) => "Add…",
    };
    view! {
        <div class="picker">
            {move || chosen.get().into_iter().map(chip).collect_view()}
            <input
                node_ref=input
                id=slot.id.get_value()
                class="input"
                role="combobox"
                autocomplete="off"
                autocapitalize="off"
                spellcheck="false"
                placeholder=placeholder
                required=move || slot.spec.required && chosen.read().is_empty()
                aria-describedby=slot.hint_id()
                aria-controls=list_id.clone()
                aria-expanded=move || listing().to_string()
                aria-activedescendant=move || listing().then(|| option_id(active.get()))
                prop:value=typed
                on:input=move |event| {
                    typed.set(event_target_value(&event));
                    open.set(true);
                    active.set(0);
                }
                on:click=move |_| open.set(true)
                on:keydown=on_key
                on:blur=move |_| if !typed.is_disposed() { offers.as_typed().map_or_else(close, add) }
            />
            // A press on the list must leave the focus in the input.
            <ul id=list_id.clone() role="listbox" aria-label="Suggestions" hidden=move || !listing() on:mousedown=|event| event.prevent_default()>
                {move || found.get().into_iter().enumerate().map(option).collect_view()}
            </ul>
            {move || (open.get() && !listing() && !typed.read().is_empty()).then(|| view! {
                <p class="small" role="status">"Nothing by that name is known here. An id such as discord:user:123 always works."</p>
            })}
        </div>
    }
    .into_any()
}

fn face(value: &str, name: &str) -> Option<AnyView> {
    value.contains(":user:").then(|| view! { <Avatar name=name.to_owned() /> }.into_any())
}

fn unpack(kind: Kind, value: &Value) -> Vec<String> {
    let fields = value.as_object().into_iter().flatten();
    match kind {
        Kind::Flags(_) => fields.filter(|(_, holds)| **holds == true).map(|(key, _)| key.clone()).collect(),
        Kind::Pairs => fields.map(|(key, value)| format!("{key}={}", value.as_str().unwrap_or_default())).collect(),
        _ => texts(value),
    }
}

fn pack(kind: Kind, mut values: Vec<String>) -> Value {
    match kind {
        Kind::One(_) => values.pop().into(),
        Kind::Flags(_) => values.into_iter().map(|key| (key, true)).collect(),
        Kind::Pairs => values.iter().map(|pair| pair.split_once('=').unwrap_or((pair, ""))).collect(),
        _ => values.into(),
    }
}
