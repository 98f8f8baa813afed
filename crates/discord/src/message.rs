//! Who said what, and where.

use postern_chat::{Attachment, Message, kit::Slash};
use postern_policy::{Channel, Chat, Event, Id, Sender, Thread};
use serenity::model::{
    channel::{ChannelType, MessageType},
    id::{ChannelId, GuildId},
};

use crate::{account::Account, body::Names, ids, rest::Failure, wire};

/// Whom a message or a press came from, and where.
pub(crate) struct Origin<'a> {
    pub guild: Option<GuildId>,
    pub channel: ChannelId,
    pub channel_kind: Option<ChannelType>,
    pub author: &'a wire::User,
    pub member: Option<&'a wire::Member>,
    pub is_webhook: bool,
}

impl Account {
    /// Whether someone other than the bot, and other than Discord itself, wrote this.
    pub(crate) fn hears(&self, message: &wire::Message) -> bool {
        matches!(message.kind, MessageType::Regular | MessageType::InlineReply)
            && !message.author.system
            && message.author.id != self.id
    }

    /// Reads a message that the bot [hears](Self::hears).
    pub(crate) async fn read(&self, message: &wire::Message) -> Result<Message, Failure> {
        let origin = Origin {
            guild: message.guild_id,
            channel: message.channel_id,
            channel_kind: message.channel_type,
            author: &message.author,
            member: message.member.as_ref(),
            is_webhook: message.webhook_id.is_some(),
        };
        let mut event = self.event_from(&origin).await?;

        let guilds = self.guilds.lock();
        let names = Names { bot: self.id, guild: message.guild_id.and_then(|id| guilds.get(&id)), message };
        let slash = Slash::parse(names.after_own_mention());
        let command = slash.and_then(|slash| Some((slash.command_for(&self.username)?, slash.rest)));
        let answered = message.referenced_message.as_ref().and_then(|quoted| quoted.author.as_ref());

        event.text.clone_from(&message.content);
        event.message_id = message.id.to_string();
        event.command = command.map(|(name, _)| name.to_owned());
        (event.mentions_bot, event.mentions_others) = names.mentions();
        event.replies_to_bot = answered.is_some_and(|author| author.id == self.id);
        Ok(Message {
            key: format!("{}:{}", self.id, message.id),
            event,
            display_name: origin.display_name(),
            body: command.map_or_else(|| names.body(), |(_, rest)| rest.to_owned()),
            address: ids::address(message.channel_id),
            reply_to: message.reply_to().map(|id| id.to_string()),
            attachments: message.attachments.iter().flatten().filter_map(attachment).collect(),
            extras: Default::default(),
        })
    }

    /// An event with just its sender and place, for which it fetches what it does not know.
    pub(crate) async fn event_from(&self, origin: &Origin<'_>) -> Result<Event, Failure> {
        let sender = origin.sender();
        let mut event = Event::new("", sender.id);
        event.sender = sender;
        if let Some(guild_id) = origin.guild {
            self.learn_guild(guild_id).await?;
            (event.channel, event.thread) = self.locate(guild_id, origin).await?;
            let name = self.guilds.lock().get(&guild_id).map(|guild| guild.name.clone()).unwrap_or_default();
            event.chat = Some(Chat { name, ..Chat::new(Id::DiscordGuild(guild_id.get())) });
        } else if origin.channel_kind == Some(ChannelType::GroupDm) {
            event.chat = Some(Chat::new(Id::DiscordGroupDms));
            event.channel = Some(Channel::new(Id::DiscordChannel(origin.channel.get())));
        }
        Ok(event)
    }

    /// The channel and thread. A thread is judged by its parent's rule, so the parent is never guessed.
    async fn locate(
        &self,
        guild_id: GuildId,
        origin: &Origin<'_>,
    ) -> Result<(Option<Channel>, Option<Thread>), Failure> {
        let id = Id::DiscordChannel(origin.channel.get());
        let Some(place) = self.channel(guild_id, origin.channel).await? else {
            let is_channel = origin.channel_kind.is_some_and(|kind| !wire::is_thread(kind));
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

impl Origin<'_> {
    pub(crate) fn display_name(&self) -> String {
        self.member.and_then(|member| member.nick.as_deref()).unwrap_or(self.author.shown_name()).to_owned()
    }

    fn sender(&self) -> Sender {
        let mut sender = Sender::new(Id::DiscordUser(self.author.id.get()));
        sender.bot = self.author.bot || self.is_webhook;
        // A webhook posts under any name it likes, so that name must match no `name:` selector.
        if !self.is_webhook {
            sender.name.clone_from(&self.author.username);
            if self.guild.is_some() {
                let roles = self.member.and_then(|member| member.roles.as_ref());
                sender.roles = roles.map(|roles| roles.iter().map(|role| Id::DiscordRole(role.get())).collect());
            }
        }
        sender
    }
}

fn attachment(file: &wire::Attachment) -> Option<Attachment> {
    let media_type = file.content_type.clone().unwrap_or_default();
    Some(Attachment { name: file.filename.clone(), media_type, source: file.url.clone()? })
}
