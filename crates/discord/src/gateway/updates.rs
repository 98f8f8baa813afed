//! From Discord's events to Postern's updates.

use postern_chat::{ChatInfo, Update};
use postern_policy::Id;

use super::{
    Receiver,
    dispatch::{Dispatch, RoleChange},
    reading::Reading,
};
use crate::{directory::Guild, ids, wire};

const REMEMBERED_EDITS: usize = 32;

impl Receiver {
    /// A message gives no update yet: it becomes the one that is being read.
    pub(super) async fn apply(&mut self, dispatch: Dispatch, sequence: Option<u64>) -> Option<Update> {
        match dispatch {
            Dispatch::Message(message) if self.bot.hears(&message) => {
                self.reading = Some(Reading::new(self.bot.clone(), message, None, sequence));
                None
            }
            Dispatch::Message(message) => {
                self.cursor.pass(message.id);
                None
            }
            Dispatch::Edit(message) => {
                let key = self.new_edit(&message)?;
                self.reading = Some(Reading::new(self.bot.clone(), message, Some(key), sequence));
                None
            }
            Dispatch::Deletion(deletion) => Some(Update::Deleted {
                chat: deletion.guild_id.map(ids::Typed::typed),
                address: ids::address(deletion.channel_id),
                messages: deletion.id.iter().chain(&deletion.ids).map(ToString::to_string).collect(),
            }),
            Dispatch::Interaction(interaction) => self.bot.read_interaction(&interaction).await,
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
            Dispatch::Other => None,
        }
    }

    /// The key of an edit not seen before. A link preview or a pin on an edited message repeats that edit.
    fn new_edit(&mut self, message: &wire::Message) -> Option<String> {
        let key = format!("{}:{}:{}", self.bot.id, message.id, message.edited_timestamp?);
        if !self.bot.hears(message) || self.edits.contains(&key) {
            return None;
        }
        self.edits.push_front(key.clone());
        self.edits.truncate(REMEMBERED_EDITS);
        Some(key)
    }

    fn update_guild(&self, guild: &wire::Guild) -> Update {
        let mut guilds = self.bot.guilds.lock();
        let known = guilds.entry(guild.id).or_default();
        known.update(guild, self.bot.id);
        Update::Chat(ChatInfo { size: guild.member_count, ..known.info(guild.id) })
    }

    async fn update_channel(&mut self, channel: &wire::Channel, is_gone: bool) -> Option<Update> {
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
            (Some(guild), Some(role), _) => guild.set_role(role),
            (Some(guild), None, Some(deleted)) => drop(guild.roles.remove(&deleted)),
            _ => {}
        }
    }
}
