//! What holds somewhere within the place that a route, grant or override names.

use rustc_hash::FxHashMap;

use super::{
    audience::Audience,
    spot::{Kind, Spot},
};
use crate::{
    Id, Platform,
    document::{ContextFrom, EntryKey},
};

/// What is true of at least one served place among several.
#[derive(Clone, Copy, Default)]
pub(super) struct Traits {
    pub is_served: bool,
    pub audience: Audience,
    /// An agent there reads lines that anybody may have written.
    pub reads_anybody: bool,
}

impl Traits {
    fn of(spot: &Spot<'_>) -> Self {
        let is_public = spot.audience == Audience::Everyone || spot.rule.context().from == ContextFrom::All;
        let served = Self { is_served: true, audience: spot.audience, reads_anybody: is_public && !spot.is_dm() };
        if spot.is_served { served } else { Self::default() }
    }

    pub fn or(self, other: Self) -> Self {
        Self {
            is_served: self.is_served || other.is_served,
            audience: self.audience.max(other.audience),
            reads_anybody: self.reads_anybody || other.reads_anybody,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Bots {
    /// By its position in `bots`.
    One(usize),
    All(Platform),
}

/// Some of a bot's chats, or of a chat's channels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Part {
    /// All of them, DMs aside.
    All,
    Id(Id),
    /// Those that a name, `"*"` or a hook covers.
    Unnamed,
    Dms,
    Business,
}

impl Part {
    fn of(key: Option<&EntryKey>) -> Self {
        match key {
            Some(EntryKey::Id(id)) => Self::Id(*id),
            _ => Self::Unnamed,
        }
    }
}

/// Traits by bot, chat and channel.
pub(super) struct Coverage(FxHashMap<(Bots, Part, Part), Traits>);

impl Coverage {
    pub fn new(spots: &[Spot<'_>]) -> Self {
        let mut filed = FxHashMap::<_, Traits>::default();
        for spot in spots {
            let (chats, channel) = match spot.kind {
                Kind::Dms => ([Part::Dms; 2], Part::All),
                Kind::Business => ([Part::Business; 2], Part::All),
                Kind::Entry(chat, channel) => ([Part::of(Some(chat)), Part::All], Part::of(channel)),
                Kind::Hook => ([Part::Unnamed, Part::All], Part::Unnamed),
            };
            for bots in [Bots::One(spot.bot_position), Bots::All(spot.bot.platform)] {
                for key in chats.into_iter().flat_map(|chat| [(bots, chat, channel), (bots, chat, Part::All)]) {
                    let traits = filed.entry(key).or_default();
                    *traits = traits.or(Traits::of(spot));
                }
            }
        }
        Self(filed)
    }

    /// What holds in `channel` of `chat`, or with no channel anywhere in it.
    pub fn within(&self, bots: Bots, chat: Part, channel: Option<Id>) -> Traits {
        let has_entry = self.0.contains_key(&(bots, chat, Part::All));
        let chat = if matches!(chat, Part::Id(_)) && !has_entry { Part::Unnamed } else { chat };
        let get = |channel| self.0.get(&(bots, chat, channel)).copied();
        let unnamed = || get(Part::Unnamed).unwrap_or_default();
        let traits = match channel {
            None => get(Part::All),
            // One that has no entry may be a thread in any channel.
            Some(id @ Id::DiscordChannel(_)) => get(Part::Id(id)).or_else(|| get(Part::All)),
            // Every chat numbers its own topics.
            Some(topic) if chat == Part::All => Some(get(Part::Id(topic)).unwrap_or_default().or(unnamed())),
            Some(topic) => get(Part::Id(topic)).or_else(|| Some(unnamed())),
        };
        traits.unwrap_or_default()
    }

    /// What holds where a grant or override applies, given its `in`.
    pub fn in_scope(&self, bots: Bots, place: Option<Id>) -> Traits {
        match place {
            Some(chat) if chat.is_chat() => self.within(bots, Part::Id(chat), None),
            Some(channel) => self.within(bots, Part::All, Some(channel)),
            None => self.within(bots, Part::All, None).or(self.within(bots, Part::Dms, None)),
        }
    }
}
