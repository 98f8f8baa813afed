use std::fmt;

use chrono::{DateTime, Utc};
use serde::Serialize;

use crate::{Capability, CapabilityPattern, Id, Level, Verdict, keyword::keywords};

/// Lets a user or role use tools up to a level.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Grant {
    pub to: Id,
    /// A chat, or a channel with its threads; absent means everywhere.
    #[serde(rename = "in", skip_serializing_if = "Option::is_none")]
    pub place: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bot: Option<String>,
    pub level: Level,
    pub mode: GrantMode,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires: Option<DateTime<Utc>>,
}

impl Grant {
    /// Whether it has not yet expired at `time`.
    pub fn holds_at(&self, time: DateTime<Utc>) -> bool {
        self.expires.is_none_or(|expires| time < expires)
    }
}

keywords! {
    /// Who approves a call under a grant.
    GrantMode { Review = "review", Ask = "ask", Auto = "auto" }
}

impl GrantMode {
    /// The verdict that it gives.
    pub fn verdict(self) -> Verdict {
        match self {
            Self::Review => Verdict::Review,
            Self::Ask => Verdict::Ask,
            Self::Auto => Verdict::Allow,
        }
    }
}

/// An exception to what grants and rules give.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Override {
    pub to: Whom,
    /// A chat, or a channel with its threads; absent means everywhere.
    #[serde(rename = "in", skip_serializing_if = "Option::is_none")]
    pub place: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bot: Option<String>,
    pub effect: Effect,
    #[serde(flatten)]
    pub subject: Subject,
}

impl Override {
    /// Whether it is about `capability`.
    pub fn covers(&self, capability: Capability<'_>) -> bool {
        match &self.subject {
            Subject::Capability(pattern) => pattern.covers(capability.name),
            Subject::Level(level) if self.effect == Effect::Allow => capability.level <= *level,
            Subject::Level(level) => capability.level >= *level,
        }
    }
}

keywords! {
    /// What an override does.
    Effect { Deny = "deny", Ask = "ask", Allow = "allow" }
}

/// The calls that an override is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    Capability(CapabilityPattern),
    /// That level and above for `deny` and `ask`; that level and below for `allow`.
    Level(Level),
}

/// An override's `to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Whom {
    Everyone,
    /// A user or a role.
    Id(Id),
}

impl fmt::Display for Whom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Everyone => f.write_str("everyone"),
            Self::Id(id) => id.fmt(f),
        }
    }
}
