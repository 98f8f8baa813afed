//! Who said what, and where.

use postern_chat::{Message, kit::Slash};
use postern_policy::{Channel, Chat, Event, Id, Sender, Thread};
use serenity::model::{
    channel::{ChannelType, MessageType},
    id::GuildId,
};

use crate::{account::Account, body::Names, ids, rest::Failure, wire};

impl Account {
    /// Whether someone other than the bot, and other than Discord itself, wrote this.
    pub(crate) fn hears(&self, message: &wire::Message) -> bool {
        matches!(message.kind, MessageType::Regular | MessageType::InlineReply)
            && !message.author.system
            && message.author.id != self.id
    }

    /// Reads a message that the bot [hears](Self::hears), fetching what it does not know of the place.
    pub(crate) async fn read(&self, message: &wire::Message) -> Result<Message, Failure> {
        let mut event = Event::new("", Id::DiscordUser(message.author.id.get()));
        if let Some(guild_id) = message.guild_id {
            self.learn_guild(guild_id).await?;
            (event.channel, event.thread) = self.locate(guild_id, message).await?;
        } else if message.channel_type == Some(ChannelType::GroupDm) {
            event.chat = Some(Chat::new(Id::DiscordGroupDms));
            event.channel = Some(Channel::new(Id::DiscordChannel(message.channel_id.get())));
        }

        let guilds = self.guilds.lock();
        let guild = message.guild_id.and_then(|id| guilds.get(&id));
        if let Some(id) = message.guild_id {
            let name = guild.map(|guild| guild.name.clone()).unwrap_or_default();
            event.chat = Some(Chat { name, ..Chat::new(Id::DiscordGuild(id.get())) });
        }
        let names = Names { bot: self.id, guild, message };
        let slash = Slash::parse(names.after_own_mention());
        let command = slash.and_then(|slash| Some((slash.command_for(&self.username)?, slash.rest)));
        let answered = message.referenced_message.as_ref().and_then(|quoted| quoted.author.as_ref());

        event.sender = sender(message);
        event.text.clone_from(&message.content);
        event.message_id = message.id.to_string();
        event.command = command.map(|(name, _)| name.to_owned());
        (event.mentions_bot, event.mentions_others) = names.mentions();
        event.replies_to_bot = answered.is_some_and(|author| author.id == self.id);
        let nick = message.member.as_ref().and_then(|member| member.nick.as_deref());
        Ok(Message {
            reply_to: None,
            attachments: Vec::new(),
            key: format!("{}:{}", self.id, message.id),
            event,
            display_name: nick.unwrap_or(message.author.shown_name()).to_owned(),
            body: command.map_or_else(|| names.body(), |(_, rest)| rest.to_owned()),
            address: ids::address(message.channel_id),
        })
    }

    /// The channel and thread. A thread is judged by its parent's rule, so the parent is never guessed.
    async fn locate(
        &self,
        guild_id: GuildId,
        message: &wire::Message,
    ) -> Result<(Option<Channel>, Option<Thread>), Failure> {
        let id = Id::DiscordChannel(message.channel_id.get());
        let Some(place) = self.channel(guild_id, message.channel_id).await? else {
            let is_channel = message.channel_type.is_some_and(|kind| !wire::is_thread(kind));
            return if is_channel { Ok((Some(Channel::new(id)), None)) } else { Err(Failure::Unreadable) };
        };
        if !wire::is_thread(place.kind) {
            return Ok((Some(Channel { id, name: place.name }), None));
        }
        let parent = place.parent.ok_or(Failure::Unreadable)?;
        let name = self.channel(guild_id, parent).await?.map(|parent| parent.name).unwrap_or_default();
        let thread = Thread { id, opened_by_bot: place.opened_by_bot };
        Ok((Some(Channel { id: Id::DiscordChannel(parent.get()), name }), Some(thread)))
    }
}

fn sender(message: &wire::Message) -> Sender {
    let is_webhook = message.webhook_id.is_some();
    let mut sender = Sender::new(Id::DiscordUser(message.author.id.get()));
    sender.bot = message.author.bot || is_webhook;
    // A webhook posts under any name it likes, so that name must match no `name:` selector.
    if !is_webhook {
        sender.name.clone_from(&message.author.username);
        if message.guild_id.is_some() {
            let roles = message.member.as_ref().and_then(|member| member.roles.as_ref());
            sender.roles = roles.map(|roles| roles.iter().map(|role| Id::DiscordRole(role.get())).collect());
        }
    }
    sender
}
