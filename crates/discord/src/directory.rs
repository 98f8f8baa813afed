//! The names and parents of a bot's guilds and channels. A new session announces them all; after a resume they are
//! fetched as they come up.

use std::collections::HashMap;

use postern_chat::{ChannelInfo, ChatInfo, ChatKind};
use postern_policy::Id;
use serenity::model::{
    channel::ChannelType,
    id::{ChannelId, GuildId, RoleId, UserId},
};

use crate::{
    account::Account,
    rest::{Failure, unless_refused},
    wire,
};

#[derive(Default)]
pub(crate) struct Guild {
    pub name: String,
    pub roles: HashMap<RoleId, String>,
    /// The roles that Discord made for bots. People pick them in place of the bots.
    pub bot_roles: HashMap<RoleId, UserId>,
    pub channels: HashMap<ChannelId, Channel>,
    /// Whether `channels` holds them all.
    is_listed: bool,
}

#[derive(Clone)]
pub(crate) struct Channel {
    pub name: String,
    pub kind: ChannelType,
    /// Set for a thread alone.
    pub parent: Option<ChannelId>,
    pub opened_by_bot: bool,
}

impl Guild {
    /// Takes in what Discord says of the guild, and keeps the channels unless it lists them.
    pub(crate) fn update(&mut self, guild: &wire::Guild, bot: UserId) {
        self.name.clone_from(&guild.name);
        guild.roles.iter().for_each(|role| self.set_role(role));
        if let Some(channels) = &guild.channels {
            self.set_channels(channels.iter().chain(&guild.threads), bot);
        }
    }

    pub(crate) fn set_role(&mut self, role: &wire::Role) {
        self.roles.insert(role.id, role.name.clone());
        self.bot_roles.extend(role.tags.as_ref().and_then(|tags| Some((role.id, tags.bot_id?))));
    }

    pub(crate) fn set_channel(&mut self, channel: &wire::Channel, bot: UserId) {
        self.channels.insert(channel.id, Channel::new(channel, bot));
    }

    fn set_channels<'a>(&mut self, channels: impl Iterator<Item = &'a wire::Channel>, bot: UserId) {
        self.channels = channels.map(|channel| (channel.id, Channel::new(channel, bot))).collect();
        self.is_listed = true;
    }

    pub(crate) fn info(&self, id: GuildId) -> ChatInfo {
        let listed = self.channels.iter().filter(|(_, channel)| channel.holds_text());
        let mut channels: Vec<_> = listed
            .map(|(id, channel)| ChannelInfo { id: Id::DiscordChannel(id.get()), name: channel.name.clone() })
            .collect();
        channels.sort_by_key(|channel| channel.id);
        ChatInfo {
            id: Id::DiscordGuild(id.get()),
            name: self.name.clone(),
            kind: ChatKind::Guild,
            added_by: None,
            bot_is_admin: None,
            size: None,
            channels: self.is_listed.then_some(channels),
        }
    }
}

impl Channel {
    pub(crate) fn new(channel: &wire::Channel, bot: UserId) -> Self {
        Self {
            name: channel.name().to_owned(),
            kind: channel.kind,
            parent: channel.thread_parent(),
            opened_by_bot: channel.owner_id == Some(bot),
        }
    }

    /// Whether it is known by which channel's rule it goes.
    pub(crate) fn is_placed(&self) -> bool {
        !wire::is_thread(self.kind) || self.parent.is_some()
    }

    /// Voice channels have a text chat too, and forums hold threads.
    fn holds_text(&self) -> bool {
        !wire::is_thread(self.kind) && !matches!(self.kind, ChannelType::Category | ChannelType::Directory)
    }
}

impl Account {
    /// Makes sure that the directory knows the guild. What Discord refuses to tell stays blank.
    pub(crate) async fn learn_guild(&self, guild_id: GuildId) -> Result<(), Failure> {
        if self.guilds.lock().contains_key(&guild_id) {
            return Ok(());
        }
        let (guild, channels) = tokio::join!(
            self.rest.get::<wire::Guild>(format!("guilds/{guild_id}")),
            self.rest.get::<Vec<wire::Channel>>(format!("guilds/{guild_id}/channels")),
        );
        let mut known = Guild::default();
        if let Some(guild) = unless_refused(guild)? {
            known.update(&guild, self.id);
        }
        if let Some(channels) = unless_refused(channels)? {
            known.set_channels(channels.iter(), self.id);
        }
        self.guilds.lock().entry(guild_id).or_insert(known);
        Ok(())
    }

    /// A channel or thread of a guild that was learned; `None` if Discord refuses to tell.
    pub(crate) async fn channel(&self, guild_id: GuildId, channel_id: ChannelId) -> Result<Option<Channel>, Failure> {
        let known = self.guilds.lock().get(&guild_id).and_then(|guild| guild.channels.get(&channel_id).cloned());
        if known.is_some() {
            return Ok(known);
        }
        let fetched: Option<wire::Channel> = unless_refused(self.rest.get(format!("channels/{channel_id}")).await)?;
        if let (Some(channel), Some(guild)) = (&fetched, self.guilds.lock().get_mut(&guild_id)) {
            guild.set_channel(channel, self.id);
        }
        Ok(fetched.map(|channel| Channel::new(&channel, self.id)))
    }

    /// The guild that a channel lies in; `None` for a DM.
    pub(crate) async fn guild_of(&self, channel_id: ChannelId) -> Result<Option<GuildId>, Failure> {
        let known =
            self.guilds.lock().iter().find(|(_, guild)| guild.channels.contains_key(&channel_id)).map(|(id, _)| *id);
        if known.is_some() {
            return Ok(known);
        }
        let channel: wire::Channel = self.rest.get(format!("channels/{channel_id}")).await?;
        // Taking a guild's channel for a DM would judge its messages by the wrong rule.
        if channel.guild_id.is_none() && channel.kind != ChannelType::Private {
            return Err(Failure::Unreadable);
        }
        Ok(channel.guild_id)
    }
}
