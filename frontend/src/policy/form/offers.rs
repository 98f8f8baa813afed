use leptos::prelude::*;
use postern_api::ProviderTest;
use postern_api::engine::{Capability, Id, Platform};

use super::{Words, path};
use crate::policy::{Drafter, Names};
use crate::remote::{Remote, Task};
use crate::tenant::Tenant;

/// More than anyone scrolls through; typing finds the rest.
const MOST_OFFERED: usize = 50;

/// Narrows the pickers below it to the ids of one platform.
#[derive(Clone, Copy)]
pub struct OfPlatform(Memo<Option<Platform>>);

impl OfPlatform {
    /// That of the draft's bot whose name `bot` gives.
    pub fn of_bot(bot: impl Fn() -> String + Send + Sync + 'static) -> Self {
        let draft = Drafter::current();
        Self(Memo::new(move |_| serde_json::from_value(draft.at(&path(&[], &["bots", &bot(), "platform"]))).ok()))
    }
}

/// What a field may hold: some fixed words, and some kinds of thing.
#[derive(Clone, Copy)]
pub struct Source {
    words: Words,
    kinds: u16,
}

impl Source {
    pub const PEOPLE: Self = Self::kind(0);
    pub const ROLES: Self = Self::kind(1);
    pub const CHATS: Self = Self::kind(2);
    pub const CHANNELS: Self = Self::kind(3);
    pub const GROUPS: Self = Self::kind(4);
    /// `list:`, `member-of:` and `can-view:`.
    pub const LOOK_UPS: Self = Self::kind(5);
    pub const AGENTS: Self = Self::kind(6);
    pub const BOTS: Self = Self::kind(7);
    pub const MODELS: Self = Self::kind(8);
    pub const CAPABILITIES: Self = Self::kind(9);
    /// `family:*`
    pub const FAMILIES: Self = Self::kind(10);
    /// Any text.
    pub const TYPED: Self = Self::kind(11);

    const fn kind(bit: u16) -> Self {
        Self { words: &[], kinds: 1 << bit }
    }

    /// Just these words.
    pub const fn words(words: Words) -> Self {
        Self { words, kinds: 0 }
    }

    /// These, and the kinds of `other`.
    pub const fn or(self, other: Self) -> Self {
        Self { kinds: self.kinds | other.kinds, ..self }
    }

    /// Whether it includes any kind of `other`.
    pub fn has(self, other: Self) -> bool {
        self.kinds & other.kinds != 0
    }
}

/// A value that can be picked.
#[derive(Clone, PartialEq)]
pub struct Offer {
    pub value: String,
    pub name: String,
    pub about: String,
}

/// The values that a [`Source`] has in this tenant.
#[derive(Clone, Copy)]
pub struct Offers {
    pub typed: RwSignal<String>,
    source: Source,
    draft: Drafter,
    names: Names,
    platform: Option<OfPlatform>,
    models: Option<RwSignal<Vec<String>>>,
    lists: Option<Remote<Vec<postern_api::ListInfo>>>,
}

impl Offers {
    /// Starts to load those that the policy does not hold.
    pub fn of(source: Source) -> Self {
        let (tenant, names, typed) = (Tenant::current(), Names::current(), RwSignal::new(String::new()));
        if source.has(Source::PEOPLE.or(Source::CHATS).or(Source::CHANNELS)) {
            names.search_for(typed);
        }
        let lists = move || tenant.api.call(async |api| api.lists().await);
        Self {
            typed,
            source,
            names,
            draft: Drafter::current(),
            platform: use_context(),
            models: source.has(Source::MODELS).then(|| list_models(tenant)),
            lists: source.has(Source::LOOK_UPS).then(|| Remote::new(lists)),
        }
    }

    /// A value, as people read it.
    pub fn name(self, value: &str) -> String {
        match self.source.words.iter().find(|(own, _)| *own == value) {
            Some((_, words)) => words.to_string(),
            None if self.source.has(Source::TYPED.or(Source::AGENTS).or(Source::BOTS)) => value.to_owned(),
            None => self.names.of(value),
        }
    }

    /// What was typed, if it could be a value by itself.
    pub fn as_typed(self) -> Option<String> {
        let typed = self.typed.read().trim().to_owned();
        let is_whole = typed.contains([':', '/']) && !typed.ends_with([':', '/']);
        (is_whole || (self.source.has(Source::TYPED) && !typed.is_empty())).then_some(typed)
    }

    /// Those that match what was typed and are not `chosen`.
    pub fn matching(self, chosen: &[String]) -> Vec<Offer> {
        let wanted = self.typed.read().trim().to_lowercase();
        let fits = |offer: &Offer| offer.value == wanted || offer.name.to_lowercase().contains(&wanted);
        let found = self.all().into_iter().filter(|offer| fits(offer) && !chosen.contains(&offer.value));
        let mut found: Vec<_> = found.take(MOST_OFFERED).collect();
        if let Some(value) = self.as_typed().filter(|typed| found.iter().all(|offer| offer.value != *typed)) {
            found.push(Offer { name: value.clone(), value, about: "As typed".into() });
        }
        found
    }

    /// All of them.
    pub fn all(self) -> Vec<Offer> {
        let (mut all, keys) = (Vec::new(), |key: &str| self.draft.keys(&[key.to_owned()]));
        let mut offer = |kind: Source, value: String, about: &str| {
            if kind.kinds == 0 || self.source.has(kind) {
                all.push(Offer { name: self.name(&value), value, about: about.to_owned() });
            }
        };
        self.source.words.iter().for_each(|(value, _)| offer(Source::words(&[]), value.to_string(), ""));
        keys("agents").into_iter().for_each(|name| offer(Source::AGENTS, name, ""));
        keys("bots").into_iter().for_each(|name| offer(Source::BOTS, name, ""));
        keys("groups").iter().for_each(|name| offer(Source::GROUPS, format!("group:{name}"), ""));
        self.models.iter().flat_map(|models| models.get()).for_each(|model| offer(Source::MODELS, model, ""));

        let declared = self.draft.at(&["capabilities".to_owned()]);
        let declared = declared.as_object().into_iter().flatten();
        let declared = declared.map(|(name, level)| (name.as_str(), level.as_str().unwrap_or_default()));
        let mut families = Vec::new();
        for (name, level) in declared.chain(Capability::BUILT_IN.iter().map(|one| (one.name, one.level.as_str()))) {
            offer(Source::CAPABILITIES, name.to_owned(), level);
            if let Some((family, _)) = name.split_once(':').filter(|(family, _)| !families.contains(family)) {
                families.push(family);
                offer(Source::FAMILIES, format!("{family}:*"), "the whole family");
            }
        }

        let platform = self.platform.and_then(|platform| platform.0.get());
        let mut known = self.names.known();
        known.retain(|(id, _)| platform.is_none_or(|platform| platform == id.platform()));
        known.iter().for_each(|(id, about)| offer(kind_of(*id), id.to_string(), about));
        let lists = self.lists.and_then(Remote::get).into_iter().flatten();
        lists.for_each(|list| offer(Source::LOOK_UPS, format!("list:{}", list.name), ""));
        for (id, about) in &known {
            match id {
                Id::DiscordGuild(_) | Id::TelegramChat(_) => offer(Source::LOOK_UPS, format!("member-of:{id}"), about),
                Id::DiscordChannel(_) => offer(Source::LOOK_UPS, format!("can-view:{id}"), about),
                _ => {}
            }
        }
        all
    }
}

fn kind_of(id: Id) -> Source {
    match id {
        _ if id.is_user() => Source::PEOPLE,
        _ if id.is_role() => Source::ROLES,
        _ if id.is_chat() => Source::CHATS,
        _ => Source::CHANNELS,
    }
}

/// These only help with typing, so an endpoint that does not answer is passed over.
fn list_models(tenant: Tenant) -> RwSignal<Vec<String>> {
    let models = RwSignal::new(Vec::new());
    for provider in untrack(|| tenant.providers.get()).into_iter().flatten() {
        let name = provider.name.clone();
        let list = tenant.api.call(async move |api| api.test_provider(&name, &ProviderTest::default()).await);
        Task::new().run(list, move |listed| {
            models.write().extend(listed.models.iter().map(|model| format!("{}/{model}", provider.name)))
        });
    }
    models
}
