//! What a lost session, or a guild's outage, may have left out.
//!
//! A guild's announcement tells which of its channels had messages meanwhile. So a new session's gap is held until
//! its guilds have arrived, and a guild that comes later gets a gap of its own.

use std::{collections::HashMap, time::Duration};

use postern_chat::{Address, Signal};
use postern_policy::Id;
use serenity::model::{channel::ChannelType, id::GuildId};
use tokio::time::Instant;

use crate::{ids, wire};

/// A guild that has not come this long after the one before it is having an outage.
const GUILD_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(super) struct Gaps {
    /// The guilds still to arrive, and since when each has not been heard.
    absent: HashMap<GuildId, i64>,
    open: Option<Gap>,
}

struct Gap {
    since: i64,
    channels: Vec<(Id, Address)>,
    deadline: Instant,
}

impl Gaps {
    /// A new session has begun, and will announce these guilds.
    pub(super) fn begin(&mut self, since: i64, guilds: &[GuildId]) {
        // The gap of a session that was lost before it was reported is still owed.
        let since = self.open.take().map_or(since, |gap| gap.since.min(since));
        let earlier = std::mem::take(&mut self.absent);
        let unheard_since = |guild| earlier.get(guild).map_or(since, |&earlier| since.min(earlier));
        self.absent = guilds.iter().map(|guild| (*guild, unheard_since(guild))).collect();
        self.open = Some(Gap { since, channels: Vec::new(), deadline: Instant::now() + GUILD_TIMEOUT });
    }

    pub(super) fn guild_is_away(&mut self, guild: GuildId, since: i64) {
        self.absent.entry(guild).or_insert(since);
    }

    pub(super) fn guild_left(&mut self, guild: GuildId) {
        self.absent.remove(&guild);
    }

    pub(super) fn guild_arrived(&mut self, guild: &wire::Guild) {
        let Some(since) = self.absent.remove(&guild.id) else { return };
        let deadline = Instant::now() + if self.open.is_some() { GUILD_TIMEOUT } else { Duration::ZERO };
        let gap = self.open.get_or_insert(Gap { since, channels: Vec::new(), deadline });
        (gap.since, gap.deadline) = (gap.since.min(since), deadline);
        let stirred = guild.channels.iter().flatten().chain(&guild.threads).filter(|channel| {
            holds_messages(channel.kind) && channel.last_message_id.is_some_and(|last| ids::written_at(last) >= since)
        });
        gap.channels.extend(stirred.map(|channel| (Id::DiscordGuild(guild.id.get()), ids::address(channel.id))));
    }

    /// When the open gap will be reported at the latest. No cursor may be handed over before it is.
    pub(super) fn deadline(&self) -> Option<Instant> {
        self.open.as_ref().map(|gap| if self.absent.is_empty() { Instant::now() } else { gap.deadline })
    }

    pub(super) fn close(&mut self) -> Option<Signal> {
        self.open.take().map(|Gap { since, channels, .. }| Signal::Gap { since, channels })
    }
}

fn holds_messages(kind: ChannelType) -> bool {
    wire::is_thread(kind)
        || matches!(kind, ChannelType::Text | ChannelType::News | ChannelType::Voice | ChannelType::Stage)
}
