//! From Discord's events to Postern's updates.

use postern_chat::{ChatInfo, Message, PlatformError, Update, kit::back_off};
use postern_policy::Id;

use super::{
    Receiver,
    dispatch::{Dispatch, RoleChange},
};
use crate::{directory::Guild, ids, rest::Failure, wire};

/// With growing pauses, these take about a minute. The shard's other events wait, so that order is kept.
const MOST_ATTEMPTS: u32 = 8;
const REMEMBERED_EDITS: usize = 32;

impl Receiver {
    pub(super) async fn apply(&mut self, dispatch: Dispatch) -> Option<Update> {
        match dispatch {
            Dispatch::Message(message) => {
                let read = || self.bot.read(&message);
                let read = if self.bot.hears(&message) { Some(patiently("MESSAGE_CREATE", read).await) } else { None };
                self.cursor.pass(message.id);
                Some(read?.map_or_else(Update::Unreadable, Update::Message))
            }
            Dispatch::Edit(message) => self.read_edit(&message).await,
            Dispatch::Deletion(deletion) => Some(Update::Deleted {
                address: ids::address(deletion.channel_id),
                messages: deletion.id.iter().chain(&deletion.ids).map(ToString::to_string).collect(),
            }),
            Dispatch::Interaction(interaction) if interaction.is_press() => {
                let read = patiently("INTERACTION_CREATE", || self.bot.read_press(&interaction)).await;
                Some(read.map_or_else(Update::Unreadable, Update::Press))
            }
            Dispatch::GuildCreate(guild) | Dispatch::GuildDelete(guild) if guild.unavailable => {
                self.gaps.guild_is_away(guild.id, self.cursor.gap_start()?);
                None
            }
            Dispatch::GuildCreate(guild) => {
                self.gaps.guild_arrived(&guild);
                self.bot.guilds.lock().insert(guild.id, Guild::default());
                Some(self.update_guild(&guild))
            }
            Dispatch::GuildUpdate(guild) => Some(self.update_guild(&guild)),
            Dispatch::GuildDelete(guild) => {
                self.gaps.guild_left(guild.id);
                self.bot.guilds.lock().remove(&guild.id);
                Some(Update::Left(Id::DiscordGuild(guild.id.get())))
            }
            Dispatch::Channel(channel) => {
                let is_archived = channel.thread_metadata.as_ref().is_some_and(|thread| thread.archived);
                self.update_channel(&channel, is_archived).await
            }
            Dispatch::ChannelDelete(channel) => self.update_channel(&channel, true).await,
            Dispatch::Role(change) => {
                self.update_role(&change);
                None
            }
            Dispatch::Unreadable(name) => Some(Update::Unreadable(name)),
            Dispatch::Interaction(_) | Dispatch::Other => None,
        }
    }

    /// A link preview or a pin on an edited message repeats that edit.
    async fn read_edit(&mut self, message: &wire::Message) -> Option<Update> {
        let key = format!("{}:{}:{}", self.bot.id, message.id, message.edited_timestamp?);
        if !self.bot.hears(message) || self.edits.contains(&key) {
            return None;
        }
        self.edits.push_front(key.clone());
        self.edits.truncate(REMEMBERED_EDITS);
        let read = patiently("MESSAGE_UPDATE", || self.bot.read(message)).await;
        Some(read.map_or_else(Update::Unreadable, |message| Update::Edited(Box::new(Message { key, ..*message }))))
    }

    fn update_guild(&self, guild: &wire::Guild) -> Update {
        let mut guilds = self.bot.guilds.lock();
        let known = guilds.entry(guild.id).or_default();
        known.update(guild, self.bot.id);
        Update::Chat(ChatInfo { size: guild.member_count, ..known.info(guild.id) })
    }

    async fn update_channel(&self, channel: &wire::Channel, is_gone: bool) -> Option<Update> {
        let guild_id = channel.guild_id?;
        // A change to the list of channels is passed on, and that takes the whole list.
        let is_listed = !wire::is_thread(channel.kind);
        if is_listed {
            self.bot.learn_guild(guild_id).await.ok()?;
        }
        let mut guilds = self.bot.guilds.lock();
        let guild = guilds.get_mut(&guild_id)?;
        if is_gone {
            guild.channels.remove(&channel.id);
        } else {
            guild.set_channel(channel, self.bot.id);
        }
        is_listed.then(|| Update::Chat(guild.info(guild_id)))
    }

    fn update_role(&self, change: &RoleChange) {
        match (self.bot.guilds.lock().get_mut(&change.guild_id), &change.role, change.role_id) {
            (Some(guild), Some(role), _) => guild.set_role(role, self.bot.id),
            (Some(guild), None, Some(deleted)) => drop(guild.roles.remove(&deleted)),
            _ => {}
        }
    }
}

/// Reads an event whose place may have to be fetched. The error is the event's name.
async fn patiently<T, F>(name: &str, read: impl Fn() -> F) -> Result<Box<T>, String>
where
    F: Future<Output = Result<T, Failure>>,
{
    let mut attempts = 0;
    loop {
        attempts += 1;
        match read().await {
            Ok(event) => return Ok(Box::new(event)),
            Err(failure) if failure.is_final() || attempts > MOST_ATTEMPTS => {
                let cause = PlatformError::from(failure);
                tracing::warn!(event = name, %cause, "an event's place could not be learned");
                return Err(name.to_owned());
            }
            Err(_) => tokio::time::sleep(back_off(attempts)).await,
        }
    }
}
