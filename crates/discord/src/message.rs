//! Who said what, and where.

use postern_chat::{Attachment, Extras, Message, kit::Slash};
use serenity::model::channel::MessageType;

use crate::{account::Account, body::Names, ids, origin::Origin, rest::Failure, wire};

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
            described: None,
            author: &message.author,
            member: message.member.as_ref(),
            webhook: message.webhook_id,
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
            extras: Extras { aimed_at: names.aimed_at(), ..Extras::default() },
        })
    }
}

fn attachment(file: &wire::Attachment) -> Option<Attachment> {
    let media_type = file.content_type.clone().unwrap_or_default();
    Some(Attachment { name: file.filename.clone(), media_type, source: file.url.clone()? })
}
