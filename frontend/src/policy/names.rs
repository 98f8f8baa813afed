//! What people and places are called.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use postern_api::engine::Id;
use postern_api::{DirectoryEntry, DirectoryFilter, DirectoryKind};
use serde_json::Value;

use super::form::texts;
use crate::tenant::Tenant;
use crate::ui::first;

/// As many ids as fit in an address.
const IDS_PER_CALL: usize = 50;

/// The part of the tenant's directory that has been needed so far. An id with no name is shown as it is.
#[derive(Clone, Copy)]
pub struct Names {
    tenant: Tenant,
    entries: RwSignal<BTreeMap<Id, DirectoryEntry>>,
    asked: StoredValue<BTreeSet<Id>>,
    to_ask: StoredValue<Vec<String>>,
}

impl Names {
    /// Loads what pickers offer before one types, for everything rendered below the caller.
    pub fn provide() {
        let names = Self::new();
        for kind in [DirectoryKind::Person, DirectoryKind::Chat, DirectoryKind::Channel, DirectoryKind::Role] {
            names.load(DirectoryFilter { kind: Some(kind), ..Default::default() });
        }
        provide_context(names);
    }

    /// Those of the page, or else new ones.
    pub fn current() -> Self {
        // A context outlives the rendering that provided it.
        use_context().filter(|names: &Self| !names.entries.is_disposed()).unwrap_or_else(Self::new)
    }

    fn new() -> Self {
        let (entries, asked, to_ask) = Default::default();
        Self { tenant: Tenant::current(), entries, asked, to_ask }
    }

    /// Looks on the server for whatever is typed.
    pub fn search_for(self, typed: RwSignal<String>) {
        let mut search = debounce(Duration::from_millis(200), move |q: String| {
            self.load(DirectoryFilter { q: Some(q), ..Default::default() });
        });
        Effect::new(move |_| {
            if !typed.read().trim().is_empty() {
                search(typed.read().trim().to_owned());
            }
        });
    }

    fn load(self, filter: DirectoryFilter) {
        if self.entries.is_disposed() {
            return;
        }
        let call = self.tenant.api.call(async move |api| api.directory(&filter, &first(200)).await);
        spawn_local(async move {
            let found = call.await.into_iter().flat_map(|page| page.items).map(|entry| (entry.id, entry));
            self.entries.try_update(|entries| entries.extend(found));
        });
    }

    /// What is known of an id. One that is new is asked about, together with the others on the page.
    pub fn entry(self, id: Id) -> Option<DirectoryEntry> {
        let entry = self.entries.read().get(&id).cloned();
        if entry.is_none() && self.asked.write_value().insert(id) {
            self.to_ask.write_value().push(id.to_string());
            let ask = move || {
                for ids in self.to_ask.try_update_value(std::mem::take).unwrap_or_default().chunks(IDS_PER_CALL) {
                    self.load(DirectoryFilter { ids: Some(ids.join(",")), ..Default::default() });
                }
            };
            set_timeout(ask, Duration::ZERO);
        }
        entry
    }

    /// Every id that is known, with a few words that tell it from others of its name.
    pub fn known(self) -> Vec<(Id, String)> {
        let listed = self.tenant.outline.with(|outline| Vec::from_iter(outline.people.keys().copied()));
        let mut known: BTreeMap<_, _> = listed.into_iter().flatten().map(|id| (id, String::new())).collect();
        known.extend(self.entries.read().values().map(|entry| (entry.id, entry.detail.clone())));
        let about = |id: Id, detail: String| {
            let platform = crate::words::platform(id.platform());
            if detail.is_empty() { platform.to_owned() } else { format!("{detail} · {platform}") }
        };
        known.into_iter().map(|(id, detail)| (id, about(id, detail))).collect()
    }

    fn name(self, id: Id) -> Option<String> {
        let named = self.entry(id).map(|entry| entry.name).filter(|name| !name.is_empty());
        match id {
            Id::DiscordGroupDms => Some("Group DMs".to_owned()),
            Id::DiscordRole(number) => Some(named.map_or_else(|| format!("Role {number}"), |name| format!("@{name}"))),
            _ if id.is_channel() => named.map(|name| format!("#{name}")),
            _ => named.or_else(|| self.tenant.outline.with(|outline| outline.people.get(&id)?.note.clone())?),
        }
    }

    /// An id or a selector, as people read it.
    pub fn of(self, selector: &str) -> String {
        let named = |text: &str| text.parse().ok().and_then(|id| self.name(id)).unwrap_or_else(|| text.to_owned());
        match selector.split_once(':').unwrap_or((selector, "")) {
            ("everyone", "") => "Everyone".into(),
            ("owners", "") => "Owners".into(),
            ("listed", "") => "Listed members".into(),
            ("group", name) => format!("The group {name}"),
            ("list", name) => format!("The list {name}"),
            ("name", name) => format!("Any named {name}"),
            ("member-of", chat) => format!("Members of {}", named(chat)),
            ("can-view", channel) => format!("Whoever can see {}", named(channel)),
            _ => named(selector),
        }
    }

    /// A list of them.
    pub fn list(self, selectors: &Value) -> String {
        Vec::from_iter(texts(selectors).iter().map(|selector| self.of(selector))).join(", ")
    }

    /// `sentence` with names for ids. A person's id stays beside the name, which they chose themselves.
    pub fn put_into(self, sentence: &str) -> String {
        let ends_an_id = |letter: char| !letter.is_ascii_alphanumeric() && !matches!(letter, ':' | '-');
        let (mut named, mut people) = (String::new(), Vec::new());
        for piece in sentence.split_inclusive(ends_an_id) {
            let (word, rest) = piece.split_at(piece.trim_end_matches(ends_an_id).len());
            let id = word.parse().ok().filter(|id: &Id| !id.is_role());
            // A backtick would end a quotation in the sentence around the name.
            let Some((id, name)) = id.and_then(|id| Some((id, self.name(id)?.replace('`', "'")))) else {
                named.push_str(piece);
                continue;
            };
            match (id.is_user(), rest == ")" && named.ends_with(&format!("{name} ("))) {
                (true, true) => named.push_str(piece),
                (true, false) => {
                    named.extend([&name, " (", word, ")", rest]);
                    people.push((word, name));
                }
                (false, true) => named.truncate(named.len() - 2),
                (false, false) => named.extend([&name, rest]),
            }
        }
        // The server puts a person's note after their id, and that is often just their name.
        people.iter().fold(named, |named, (id, name)| named.replace(&format!("({id}) ({name})"), &format!("({id})")))
    }
}
