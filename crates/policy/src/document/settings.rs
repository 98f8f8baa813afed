use std::{collections::BTreeMap, fmt};

use serde::Serialize;

use super::{Located, Patterns, Selectors};
use crate::{CapabilityPattern, Keyword, Level, keyword::keywords};

macro_rules! settings {
    ($($field:ident: $value:ty,)+) => {
        /// The fields that one level of the ladder sets. [`Rule`](crate::Rule) says what each means.
        #[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
        pub struct Settings {
            $(#[serde(skip_serializing_if = "Option::is_none")] pub $field: Option<Located<$value>>,)+
        }

        impl Settings {
            /// The names of the fields.
            pub(crate) const KEYS: &[&str] = &[$(stringify!($field)),+];

            /// Whether this level writes the field `key`.
            pub(crate) fn sets(&self, key: &str) -> bool {
                $(key == stringify!($field) && self.$field.is_some())||+
            }
        }
    };
}

settings! {
    enabled: bool,
    agent: AgentChoice,
    members: Selectors,
    engage: Engage,
    mention_patterns: Patterns,
    ignore_other_mentions: bool,
    hear_bots: HearBots,
    auto_thread: bool,
    commands: Vec<Command>,
    capabilities: Vec<CapabilityPattern>,
    review_up_to: Level,
    limit: Limit,
    context: Context,
    browser: Browser,
    prompt: String,
    pairing: bool,
    decline: String,
    title: String,
    contexts: BTreeMap<String, String>,
}

/// An agent's name, or `none`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct AgentChoice(pub Option<String>);

impl AgentChoice {
    /// The agent, unless it is `none`.
    pub fn name(&self) -> Option<&str> {
        self.0.as_deref()
    }
}

impl fmt::Display for AgentChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name().unwrap_or("none"))
    }
}

keywords! {
    /// Which messages the bot answers.
    Engage { Never = "never", Addressed = "addressed", Always = "always" }
}

keywords! {
    /// Which of other bots' messages the bot hears.
    HearBots { Never = "never", Mentioned = "mentioned", Always = "always" }
}

keywords! {
    /// Who may open a widget outside the chat app.
    Browser { Off = "off", Owners = "owners", Audience = "audience" }
}

keywords! {
    /// Whose lines an agent sees.
    #[derive(Default)]
    ContextFrom { #[default] Members = "members", All = "all" }
}

keywords! {
    /// A command that every bot understands.
    Command {
        Help = "help",
        Talk = "talk",
        New = "new",
        Clear = "clear",
        Stop = "stop",
        Steer = "steer",
        Tasks = "tasks",
        Memory = "memory",
        Whoami = "whoami",
        Access = "access",
        Why = "why",
    }
}

impl Command {
    /// What a member may run where no level sets `commands`.
    pub const DEFAULT: &[Self] =
        &[Self::Help, Self::Talk, Self::New, Self::Stop, Self::Steer, Self::Tasks, Self::Memory, Self::Whoami];

    /// The command that a person runs by typing `name`.
    pub fn typed(name: &str) -> Option<Self> {
        if name == "start" { Some(Self::Help) } else { Self::from_word(name) }
    }

    /// Whether no member may ever run it.
    pub fn is_for_owners_only(self) -> bool {
        matches!(self, Self::Access | Self::Why)
    }
}

/// How much a member may use the bot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Limit {
    /// Per member, chat and clock hour; 0 means no limit.
    pub turns_per_hour: u32,
}

impl Default for Limit {
    fn default() -> Self {
        Self { turns_per_hour: 30 }
    }
}

/// Which of a chat's lines an agent sees.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Context {
    pub from: ContextFrom,
    /// It also sees the lines of the tenant's other bots.
    pub peers: bool,
}

/// A cap on model tokens. An absent number is no cap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Budget {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tokens_per_day: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tokens_per_month: Option<u64>,
}

impl Budget {
    /// Whether it caps nothing.
    pub fn is_unlimited(&self) -> bool {
        *self == Self::default()
    }
}
