//! Finding one person or place that the tenant's bots have seen.

use leptos::prelude::*;
use postern_api::engine::Id;
use postern_api::{DirectoryEntry, DirectoryFilter, DirectoryKind, TenantClient};

use crate::remote::{Answer, Remote};
use crate::tenant::Tenant;
use crate::ui::{Button, Combobox, Glyph, Icon, Search, Suggestion, first, fresh_id};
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
    let (tenant, search) = (Tenant::current(), Search::default());
    let wanted = Memo::new(move |_| search.open.get().then(|| search.typed.get()));
    let found = Remote::new(move || {
        let text = wanted.get();
        tenant.api.call(async move |api| Ok((look_for(&api, kinds, text.clone()).await?, text)))
    });
    let named = Remote::new(move || {
        let ids = value.get().map(|id| id.to_string());
        tenant.api.call(async move |api| match ids {
            None => Ok(None),
            ids => Ok(api.directory(&DirectoryFilter { ids, ..Default::default() }, &first(1)).await?.items.pop()),
        })
    });
    let resting = Signal::derive(move || {
        let name = |id| {
            named.get().flatten().filter(|entry| entry.id == id).map_or_else(|| id.to_string(), |entry| title(&entry))
        };
        value.get().map(name).unwrap_or_default()
    });
    let suggest = move |entry: DirectoryEntry| Suggestion {
        value: entry.id.to_string(),
        name: title(&entry),
        about: [words::platform(entry.id.platform()), &entry.detail].join(if entry.detail.is_empty() {
            ""
        } else {
            " · "
        }),
        picture: tenant.picture(entry.id),
    };
    let suggestions =
        Signal::derive(move || Vec::from_iter(found.get().into_iter().flat_map(|(entries, _)| entries).map(suggest)));
    let outdated = Signal::derive(move || found.with(|(_, of)| *of == wanted.get()) != Some(true));
    let excuse = Signal::derive(move || match found.error() {
        Some(error) => Some(words::sentence(&error.to_string())),
        None => (!outdated.get()).then(|| "Your bots have seen none like that.".to_owned()),
    });
    let pick = Callback::new(move |id: String| on_pick.run(id.parse().ok()));
    view! {
        <div class="field finder with-icon">
            <Icon glyph=Glyph::SEARCH />
            <Combobox id=fresh_id() search found=suggestions on_pick=pick placeholder=Signal::stored(placeholder) excuse label resting outdated />
            <Show when=move || value.read().is_some()>
                <Button label=format!("Clear the {}", label.to_lowercase()) look="quiet" glyph=Glyph::CLOSE compact=true on_press=move || on_pick.run(None) />
            </Show>
        </div>
    }
}

async fn look_for(api: &TenantClient, kinds: &[DirectoryKind], text: Option<String>) -> Answer<Vec<DirectoryEntry>> {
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
