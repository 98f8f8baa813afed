//! Finding one person or place that the tenant's bots have seen.

use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use postern_api::engine::Id;
use postern_api::{DirectoryEntry, DirectoryFilter, DirectoryKind, TenantClient};

use crate::remote::{Answer, Remote};
use crate::tenant::Tenant;
use crate::ui::{Avatar, Button, Glyph, Icon, Verbatim, first, fresh_id};
use crate::words;

const MOST_OF_A_KIND: u32 = 6;

/// A box that finds by name and gives an id, or none once it is cleared.
#[component]
pub fn Finder(
    label: &'static str,
    placeholder: &'static str,
    kinds: &'static [DirectoryKind],
    #[prop(into)] value: Signal<Option<Id>>,
    on_pick: Callback<Option<Id>>,
) -> impl IntoView {
    let (tenant, id) = (Tenant::current(), StoredValue::new(fresh_id()));
    // What is being looked for, while the list is open.
    let (typed, active) = (RwSignal::new(None::<String>), RwSignal::new(0_usize));
    let found = Remote::new(move || {
        let text = typed.get();
        tenant.api.call(async move |api| Ok((search(&api, kinds, text.clone()).await?, text)))
    });
    let named = Remote::new(move || {
        let ids = value.get().map(|id| id.to_string());
        tenant.api.call(async move |api| match ids {
            None => Ok(None),
            ids => Ok(api.directory(&DirectoryFilter { ids, ..Default::default() }, &first(1)).await?.items.pop()),
        })
    });
    let shown = move || {
        let name = |id| {
            named.get().flatten().filter(|entry| entry.id == id).map_or_else(|| id.to_string(), |entry| title(&entry))
        };
        typed.get().or_else(|| value.get().map(name)).unwrap_or_default()
    };
    let look_for = move |text| {
        typed.set(text);
        active.set(0);
    };
    let pick = move |id| {
        look_for(None);
        on_pick.run(id);
    };
    let entries = move || found.get().map(|(entries, _)| entries).unwrap_or_default();
    let press = move |event: KeyboardEvent| {
        match (event.key().as_str(), typed.get()) {
            ("ArrowDown", None) => look_for(Some(String::new())),
            ("ArrowDown", _) => active.set((active.get() + 1).min(entries().len().saturating_sub(1))),
            ("ArrowUp", _) => active.set(active.get().saturating_sub(1)),
            ("Escape", Some(_)) => look_for(None),
            // What was found for an earlier text is not what they mean.
            ("Enter", Some(text)) if found.with(|(_, of)| of.as_ref() == Some(&text)) == Some(true) => {
                entries().get(active.get()).into_iter().for_each(|entry| pick(Some(entry.id)));
            }
            _ => return,
        }
        event.prevent_default();
    };
    let option = move |(index, entry): (usize, DirectoryEntry)| {
        let (own, name) = (entry.id, title(&entry));
        let detail =
            [words::platform(own.platform()), &entry.detail].join(if entry.detail.is_empty() { "" } else { " · " });
        view! {
            <li
                id=format!("{}-{index}", id.read_value())
                role="option"
                aria-selected=move || (active.get() == index).to_string()
                on:click=move |_| pick(Some(own))
            >
                <Avatar name=name.clone() />
                <span class="grow"><span class="line clip"><Verbatim text=name /></span><span class="line clip small">{detail}</span></span>
            </li>
        }
    };
    let open = move || typed.read().is_some() && !entries().is_empty();
    let excuse = move || {
        let none = || {
            found
                .with(|(entries, of)| entries.is_empty() && of.is_some())?
                .then(|| "Your bots have seen none like that.".to_owned())
        };
        let text =
            typed.get().and_then(|_| found.error().map(|error| words::sentence(&error.to_string())).or_else(none))?;
        Some(view! { <p class="finds small" role="status">{text}</p> })
    };
    let list = move || format!("{}-list", id.read_value());
    view! {
        <div class="field finder with-icon">
            <Icon glyph=Glyph::SEARCH />
            <input
                class="input"
                role="combobox"
                autocomplete="off"
                spellcheck="false"
                aria-label=label
                aria-autocomplete="list"
                aria-controls=list
                aria-expanded=move || open().to_string()
                aria-activedescendant=move || open().then(|| format!("{}-{}", id.read_value(), active.get()))
                placeholder=placeholder
                prop:value=shown
                on:click=move |_| look_for(Some(typed.get().unwrap_or_default()))
                on:input=move |event| look_for(Some(event_target_value(&event)))
                on:keydown=press
                on:blur=move |_| drop(typed.try_set(None))
            />
            <Show when=move || value.read().is_some()>
                <Button label=format!("Clear the {}", label.to_lowercase()) look="quiet" glyph=Glyph::CLOSE compact=true on_press=move || pick(None) />
            </Show>
            // A press on the list must not take the focus, which would close it.
            <ul id=list class="finds" role="listbox" aria-label=label hidden=move || !open() on:mousedown=|event| event.prevent_default()>
                {move || entries().into_iter().enumerate().map(option).collect_view()}
            </ul>
            {excuse}
        </div>
    }
}

async fn search(api: &TenantClient, kinds: &[DirectoryKind], text: Option<String>) -> Answer<Vec<DirectoryEntry>> {
    let Some(text) = text.as_deref().map(str::trim) else { return Ok(Vec::new()) };
    let mut entries = Vec::new();
    for kind in kinds {
        let filter = DirectoryFilter { kind: Some(*kind), q: Some(text.to_owned()), ..Default::default() };
        entries.extend(api.directory(&filter, &first(MOST_OF_A_KIND)).await?.items);
    }
    // An id is taken at its word, since the directory forgets those who have long been silent.
    let pasted = text.parse().ok().and_then(|id| Some((id, kind_of(id).filter(|kind| kinds.contains(kind))?)));
    if let Some((id, kind)) = pasted.filter(|_| entries.is_empty()) {
        entries.push(DirectoryEntry { id, kind, name: String::new(), detail: String::new(), chat: None });
    }
    Ok(entries)
}

fn kind_of(id: Id) -> Option<DirectoryKind> {
    let kinds = [
        (id.is_user(), DirectoryKind::Person),
        (id.is_chat(), DirectoryKind::Chat),
        (id.is_channel(), DirectoryKind::Channel),
    ];
    kinds.into_iter().find_map(|(fits, kind)| fits.then_some(kind))
}

fn title(entry: &DirectoryEntry) -> String {
    match entry.kind {
        _ if entry.name.is_empty() => entry.id.to_string(),
        DirectoryKind::Channel => format!("#{}", entry.name),
        _ => entry.name.clone(),
    }
}
