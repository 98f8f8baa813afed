use serde_json::Value;

use super::fields::{AGENT, ENABLED, MEMBERS};
use crate::policy::form::{Path, Spec, path, texts};
use crate::policy::{Drafter, Names};

/// The kinds of level, which differ in the fields that they take.
#[derive(Clone, Copy, PartialEq)]
pub enum Stand {
    Default,
    Dm,
    Chat,
    Channel,
}

/// A level of the rule, and those that it inherits from.
#[derive(Clone, PartialEq)]
pub struct Ladder {
    pub stand: Stand,
    /// Where the level lies in the policy.
    pub path: Path,
    name: &'static str,
    below: Option<Box<Ladder>>,
}

impl Ladder {
    /// The tenant's `default`.
    pub fn tenant() -> Self {
        Self { stand: Stand::Default, path: path(&[], &["default"]), name: "From the tenant's default", below: None }
    }

    /// The tenant's `dm`.
    pub fn tenant_dm() -> Self {
        Self::tenant().then_shared_dm()
    }

    /// A bot's `default`.
    pub fn bot(bot: &str) -> Self {
        Self::tenant().then(Stand::Default, &["bots", bot, "default"], "From the bot's default")
    }

    /// A bot's `dm`.
    pub fn dm(bot: &str) -> Self {
        Self::bot(bot).then_shared_dm().then(Stand::Dm, &["bots", bot, "dm"], "From the bot's direct messages")
    }

    /// A chat's entry.
    pub fn chat(bot: &str, chat: &str) -> Self {
        Self::bot(bot).then(Stand::Chat, &["bots", bot, "chats", chat], "From the chat")
    }

    /// A channel's entry.
    pub fn channel(bot: &str, chat: &str, channel: &str) -> Self {
        let keys = ["bots", bot, "chats", chat, "channels", channel];
        Self::chat(bot, chat).then(Stand::Channel, &keys, "From the channel")
    }

    fn then_shared_dm(self) -> Self {
        self.then(Stand::Dm, &["dm"], "From the tenant's direct messages")
    }

    fn then(self, stand: Stand, keys: &[&str], name: &'static str) -> Self {
        Self { stand, path: path(&[], keys), name, below: Some(Box::new(self)) }
    }

    /// What a field is while this level does not set it, and where that comes from.
    pub fn inherited(&self, draft: Drafter, spec: &Spec) -> (Value, &'static str) {
        self.below.as_ref().map_or_else(|| (spec.usual(), "Built in"), |below| below.folded(draft, spec))
    }

    fn folded(&self, draft: Drafter, spec: &Spec) -> (Value, &'static str) {
        let block = spec.key.split('.').next().unwrap_or_default();
        let (own, inherited) = (draft.at(&path(&self.path, &[block])), self.inherited(draft, spec));
        // No later level reopens a place.
        let is_closed = spec.key == ENABLED.key && inherited.0 == false;
        if own.is_null() || is_closed { inherited } else { (own, self.name) }
    }

    /// Who may talk there, in words.
    pub fn audience(&self, draft: Drafter, names: Names) -> String {
        if self.folded(draft, &ENABLED).0 == false {
            return "Closed to everyone".into();
        }
        let mut members = texts(&self.folded(draft, &MEMBERS).0);
        members.retain(|selector| selector != "owners");
        let who = match members.as_slice() {
            [] => return "Only owners may talk".into(),
            all if all.iter().any(|selector| selector == "everyone") => "Everyone".to_owned(),
            [_, _, _, rest @ ..] if !rest.is_empty() => {
                format!("{}, {} more and owners", names.list(&members.iter().take(3).cloned().collect()), rest.len())
            }
            _ => format!("{} and owners", names.list(&members.into())),
        };
        let is_a_place = self.stand != Stand::Default && self.path.len() > 1;
        let caveat = if is_a_place && self.folded(draft, &AGENT).0 == "none" { ", but no agent is set" } else { "" };
        format!("{who} may talk{caveat}")
    }
}
