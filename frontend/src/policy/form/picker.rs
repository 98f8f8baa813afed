use leptos::prelude::*;
use serde_json::Value;

use super::controls::Slot;
use super::offers::{Offer, Offers};
use super::{Kind, Source, texts};
use crate::tenant::Tenant;
use crate::ui::{Avatar, Combobox, Glyph, Icon, Search, Suggestion};

const UNKNOWN: &str = "Nothing by that name is known here. An id such as discord:user:123 always works.";

/// Shows a field's values by name, and adds to them from a list that narrows as one types.
pub fn picker(slot: Slot, source: Source) -> AnyView {
    let (tenant, offers, kind) = (Tenant::current(), Offers::of(source), slot.spec.kind);
    let (search, input) =
        (Search { typed: offers.typed, open: RwSignal::new(false) }, NodeRef::<leptos::html::Input>::new());
    let chosen = Memo::new(move |_| unpack(kind, &slot.value.read()));
    let picture = move |value: &str| tenant.picture(value.trim_start_matches("member-of:").parse().ok()?);
    let suggest = move |Offer { value, name, about }| Suggestion { picture: picture(&value), value, name, about };
    let found = Signal::derive(move || Vec::from_iter(offers.matching(&chosen.read()).into_iter().map(suggest)));
    let change = move |removed: &str, added: Option<String>| {
        let mut values = chosen.get();
        values.retain(|value| value != removed);
        values.extend(added);
        slot.set.run(pack(kind, values));
    };
    let chip = move |value: String| {
        let (name, title, picture) = (offers.name(&value), value.clone(), picture(&value));
        let face = picture.is_some().then(|| view! { <Avatar name=name.clone() picture /> });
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
    let placeholder = Signal::derive(move || match (chosen.read().is_empty(), kind) {
        (true, _) if !slot.spec.blank.is_empty() => slot.spec.blank,
        (true, _) => "Search, or paste an id",
        (false, Kind::One(_)) => "Change…",
        (false, _) => "Add…",
    });
    view! {
        <div class="picker">
            {move || chosen.get().into_iter().map(chip).collect_view()}
            <Combobox
                id=slot.id.get_value()
                search
                found
                placeholder
                input
                on_pick=Callback::new(move |value: String| change(&value.clone(), Some(value)))
                excuse=Signal::derive(move || (!search.typed.read().is_empty()).then(|| UNKNOWN.to_owned()))
                described_by=slot.hint_id()
                on_leaving=Signal::derive(move || offers.as_typed())
                required=Signal::derive(move || slot.spec.required && chosen.read().is_empty())
            />
        </div>
    }
    .into_any()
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
