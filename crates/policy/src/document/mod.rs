//! A policy as typed, validated data.
//!
//! Equality ignores where things stand in the text. Serialising gives the policy's own field names.

mod agent;
mod bot;
mod grant;
mod hook;
mod located;
mod patterns;
mod selector;
mod settings;
mod test;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use serde::Serialize;

pub(crate) use self::selector::SelectorIndex;
pub use self::{
    agent::{Agent, Memory, Model},
    bot::{Bot, ChatEntry, Entries, EntryKey, Route, RouteChat, UnknownChats},
    grant::{Effect, Grant, GrantMode, Override, Subject, Whom},
    hook::{ChatHook, EngageHook, Hooks, SenderHook},
    located::Located,
    patterns::Patterns,
    selector::{Selector, Selectors, slug},
    settings::{AgentChoice, Browser, Budget, Command, Context, ContextFrom, Engage, HearBots, Limit, Settings},
    test::{Expectation, Test},
};
pub use crate::condition::Condition;
use crate::{Capability, Id, Level, Tier};

/// A map that keeps the order of the text.
pub type Map<K, V> = IndexMap<K, V, FxBuildHasher>;

/// A whole policy.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Document {
    pub people: Map<Id, Located<Person>>,
    pub groups: Map<String, Located<Selectors>>,
    /// The tenant's own capabilities.
    pub capabilities: Map<String, Level>,
    pub agents: Map<String, Located<Agent>>,
    pub budget: Budget,
    pub default: Settings,
    pub dm: Settings,
    pub bots: Map<String, Located<Bot>>,
    pub grants: Vec<Located<Grant>>,
    pub overrides: Vec<Located<Override>>,
    pub protected: IndexSet<Id, FxBuildHasher>,
    pub tests: Vec<Located<Test>>,
}

/// An entry of `people`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Person {
    pub tier: Tier,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

impl Document {
    /// The tier that `people` gives to `id`.
    pub fn tier_of(&self, id: Id) -> Option<Tier> {
        self.people.get(&id).map(|person| person.tier)
    }

    /// The owners, in the order of the text.
    pub fn owners(&self) -> impl Iterator<Item = Id> {
        self.people.iter().filter(|(_, person)| person.tier == Tier::Owner).map(|(id, _)| *id)
    }

    /// The built-in or declared capability called `name`.
    pub fn capability(&self, name: &str) -> Option<Capability<'_>> {
        Capability::built_in(name).or_else(|| self.capabilities.get_key_value(name).map(declared))
    }

    /// Every capability: the built-in ones, then the tenant's.
    pub fn all_capabilities(&self) -> impl Iterator<Item = Capability<'_>> {
        Capability::BUILT_IN.iter().copied().chain(self.capabilities.iter().map(declared))
    }
}

fn declared<'a>((name, level): (&'a String, &Level)) -> Capability<'a> {
    Capability { name, level: *level, gate: None }
}

/// Serialises each of the types as its `Display` text.
macro_rules! serialize_as_text {
    ($($name:ty),+) => {$(
        impl Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }
    )+};
}

serialize_as_text!(AgentChoice, crate::CapabilityPattern, Condition, EntryKey, Model, RouteChat, Selector, Whom);
