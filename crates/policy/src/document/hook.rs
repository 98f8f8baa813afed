use serde::Serialize;

use super::{Command, Condition, Located, Settings};
use crate::{CapabilityPattern, Tier};

/// A bot's conditions. In each list, the first that is true wins.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Hooks {
    pub chat: Vec<Located<ChatHook>>,
    pub sender: Vec<Located<SenderHook>>,
    pub engage: Vec<Located<EngageHook>>,
}

impl Hooks {
    /// Every condition, with the line of its hook.
    pub fn conditions(&self) -> impl Iterator<Item = (u32, &Condition)> {
        let chat = self.chat.iter().map(|hook| (hook.line, &hook.when));
        let sender = self.sender.iter().map(|hook| (hook.line, &hook.when));
        chat.chain(sender).chain(self.engage.iter().map(|hook| (hook.line, &hook.when)))
    }
}

/// Adds a last level to the ladder, and counts as the entry of a chat that has none.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct ChatHook {
    pub when: Condition,
    pub set: Settings,
}

/// Changes what a member or stranger gets.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct SenderHook {
    pub when: Condition,
    /// Never `owner`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tier: Option<Tier>,
    /// Replaces the rule's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commands: Option<Vec<Command>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub add_commands: Vec<Command>,
    /// Replaces the rule's ceiling.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub capabilities: Option<Vec<CapabilityPattern>>,
}

/// Decides whether to answer, in place of `engage` and `ignore_other_mentions`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct EngageHook {
    pub when: Condition,
    pub engage: bool,
    /// Extra instructions for the turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steer: Option<String>,
}
