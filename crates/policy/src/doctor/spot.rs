//! The places of a policy, one for each rule that its ladder can give.

use std::fmt;

use super::audience::{Audience, Audiences};
use crate::{
    Document, Id, Platform, Rule, Tier,
    decide::place::Site,
    document::{Bot, EntryKey, Located, RouteChat},
    rule::Rung,
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind<'p> {
    Dms,
    Business,
    /// A chat's entry, or one of its channels'.
    Entry(&'p EntryKey, Option<&'p EntryKey>),
    /// The chats that a hook serves.
    Hook,
}

pub(super) struct Spot<'p> {
    pub bot_name: &'p str,
    pub bot_position: usize,
    pub bot: &'p Bot,
    pub kind: Kind<'p>,
    pub rule: Rule<'p>,
    /// Who is admitted here.
    pub audience: Audience,
    /// Whether the place is open, and the rule or a route may give it an agent.
    pub is_served: bool,
    /// The line of the chat's entry, the hook or the bot.
    pub line: u32,
}

impl Spot<'_> {
    /// The line that says who is admitted.
    pub fn members_line(&self) -> u32 {
        let set = self.rule.find(|level| &level.members).filter(|_| self.kind != Kind::Business);
        set.map_or(self.line, |(_, members)| members.line)
    }

    pub fn is_dm(&self) -> bool {
        matches!(self.kind, Kind::Dms | Kind::Business)
    }

    /// The chat, if the entry names it by id.
    pub fn chat(&self) -> Option<Id> {
        match self.kind {
            Kind::Entry(EntryKey::Id(id), _) => Some(*id),
            _ => None,
        }
    }
}

/// Names the chat and not the channel, so that what channels inherit is reported once.
impl fmt::Display for Spot<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bot = self.bot_name;
        match self.kind {
            Kind::Dms => write!(f, "the DMs of `{bot}`"),
            Kind::Business => write!(f, "the business chats of `{bot}`"),
            Kind::Entry(EntryKey::Any, _) => write!(f, "any chat that `{bot}` is added to"),
            Kind::Entry(chat, _) => write!(f, "the chat `{chat}` of `{bot}`"),
            Kind::Hook => write!(f, "the chats that a hook of `{bot}` serves"),
        }
    }
}

pub(super) fn all<'p>(document: &'p Document, audiences: &Audiences) -> Vec<Spot<'p>> {
    let mut spots = Vec::new();
    for (bot_position, (bot_name, bot)) in document.bots.iter().enumerate() {
        let routed = |wanted: fn(Option<RouteChat>) -> bool| {
            bot.routes.iter().find(|route| wanted(route.chat) && route.agent.name().is_some()).map(|route| route.line)
        };
        let in_dms = routed(|chat| chat == Some(RouteChat::Dm));
        let in_chats = routed(|chat| matches!(chat, None | Some(RouteChat::Id(_))));
        let in_business = routed(|chat| chat == Some(RouteChat::Business));
        let hooks_admit = bot.hooks.sender.iter().any(|hook| hook.tier == Some(Tier::Member));
        let least = if hooks_admit { Audience::Chosen } else { Audience::Owners };
        let mut add = |kind, rule: Rule<'p>, line, route: Option<u32>| {
            let is_served = rule.enabled() && (rule.agent().is_some() || route.is_some());
            let audience = audiences.of(rule.members()).max(least);
            spots.push(Spot { bot_name, bot_position, bot, kind, rule, audience, is_served, line });
        };
        add(Kind::Dms, Rule::new(document, bot, true, false), bot.line, in_dms);
        if let Some(line) = in_business.filter(|_| bot.platform == Platform::Telegram) {
            add(Kind::Business, Rule::new(document, bot, true, true), line, in_business);
        }
        for chat @ (chat_key, entry) in &bot.chats {
            let whole = entry.channels.is_empty().then_some(None);
            for channel in entry.channels.iter().map(Some).chain(whole) {
                let rule = Site::with_entries(document, bot, Some(chat), channel).rule;
                add(Kind::Entry(chat_key, channel.map(|(key, _)| key)), rule, entry.line, in_chats);
            }
        }
        for Located { value: hook, line, .. } in &bot.hooks.chat {
            add(Kind::Hook, Rule::new(document, bot, false, false).with(Rung::Hook, &hook.set), *line, in_chats);
        }
    }
    spots
}
