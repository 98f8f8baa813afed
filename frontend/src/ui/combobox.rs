use leptos::ev::KeyboardEvent;
use leptos::html::Input;
use leptos::prelude::*;

use super::{Avatar, Verbatim};

/// A value that can be picked.
#[derive(Clone, PartialEq)]
pub struct Suggestion {
    pub value: String,
    pub name: String,
    pub about: String,
    /// The address of its avatar, if it is of a kind that has one.
    pub picture: Option<String>,
}

/// What is typed into a [`Combobox`], and whether its list is open.
#[derive(Clone, Copy, Default)]
pub struct Search {
    pub typed: RwSignal<String>,
    pub open: RwSignal<bool>,
}

/// An input with a list that narrows as one types. The list hangs from the nearest positioned ancestor.
#[component]
pub fn Combobox(
    id: String,
    search: Search,
    #[prop(into)] found: Signal<Vec<Suggestion>>,
    on_pick: Callback<String>,
    #[prop(into)] placeholder: Signal<&'static str>,
    /// What to say while the list is open and empty.
    #[prop(into)]
    excuse: Signal<Option<String>>,
    /// Its name, unless a label names it.
    #[prop(optional)]
    label: Option<&'static str>,
    #[prop(optional)] described_by: Option<String>,
    /// What it shows while it is closed.
    #[prop(optional, into)]
    resting: Signal<String>,
    /// Whether `found` is still that of an earlier text, and so not what Enter means.
    #[prop(optional, into)]
    outdated: Signal<bool>,
    /// What leaving the input picks.
    #[prop(optional, into)]
    on_leaving: Signal<Option<String>>,
    #[prop(optional, into)] required: Signal<bool>,
    #[prop(optional)] input: NodeRef<Input>,
) -> impl IntoView {
    let (Search { typed, open }, active, id) = (search, RwSignal::new(0_usize), StoredValue::new(id));
    let shown = Memo::new(move |_| if open.get() { found.get() } else { Vec::new() });
    let (listing, option_id) = (move || !shown.read().is_empty(), move |index| format!("{}-{index}", id.read_value()));
    let look_for = move |text: Option<String>| {
        open.set(text.is_some());
        typed.set(text.unwrap_or_default());
        active.set(0);
    };
    let close_with = move |value: Option<String>| {
        look_for(None);
        value.into_iter().for_each(|value| on_pick.run(value));
    };
    let press = move |event: KeyboardEvent| {
        let (count, current) = (shown.read().len(), shown.read().get(active.get()).map(|one| one.value.clone()));
        match event.key().as_str() {
            "ArrowDown" | "ArrowUp" if count == 0 => open.set(true),
            "ArrowDown" => active.set((active.get() + 1) % count),
            "ArrowUp" => active.set((active.get() + count - 1) % count),
            "Enter" if current.is_some() && !outdated.get() => close_with(current),
            "Enter" if open.get() => {}
            "Escape" if open.get() => close_with(None),
            _ => return,
        }
        event.prevent_default();
        if let Some(option) = document().get_element_by_id(&option_id(active.get())) {
            option.scroll_into_view_with_bool(false);
        }
    };
    let option = move |(index, Suggestion { value, name, about, picture }): (usize, Suggestion)| {
        view! {
            <li id=option_id(index) role="option" aria-selected=move || (active.get() == index).to_string() on:click=move |_| close_with(Some(value.clone()))>
                {picture.is_some().then(|| view! { <Avatar name=name.clone() picture /> })}
                <span class="find grow"><span class="clip"><Verbatim text=name /></span><span class="small clip">{about}</span></span>
            </li>
        }
    };
    let list_id = move || format!("{}-list", id.read_value());
    let excuse = move || excuse.get().filter(|_| open.get() && !listing());
    view! {
        <input
            node_ref=input
            id=id.get_value()
            class="input"
            role="combobox"
            autocomplete="off"
            autocapitalize="off"
            spellcheck="false"
            placeholder=placeholder
            required=required
            aria-label=label
            aria-describedby=described_by
            aria-autocomplete="list"
            aria-controls=list_id()
            aria-expanded=move || listing().to_string()
            aria-activedescendant=move || listing().then(|| option_id(active.get()))
            prop:value=move || if open.get() { typed.get() } else { resting.get() }
            on:input=move |event| look_for(Some(event_target_value(&event)))
            on:click=move |_| open.set(true)
            on:keydown=press
            on:blur=move |_| if !typed.is_disposed() { close_with(on_leaving.get()) }
        />
        // A press on the list must leave the focus in the input, or the list would close.
        <ul id=list_id() class="finds" role="listbox" aria-label="Suggestions" hidden=move || !listing() on:mousedown=|event| event.prevent_default()>
            {move || shown.get().into_iter().enumerate().map(option).collect_view()}
        </ul>
        {move || excuse().map(|text| view! { <p class="finds small" role="status">{text}</p> })}
    }
}
