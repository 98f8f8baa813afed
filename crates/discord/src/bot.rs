//! One Discord bot.

use std::sync::Arc;

use async_trait::async_trait;
use postern_chat::{
    Acknowledgement, Address, Attachment, Bot, Button, ChatInfo, Chunk, Connection, Delivery, Handle, MenuItem,
    MenuScope, Message, Outgoing, PlatformError, Press, PressReply, Preview, SendError, Shard, Update, Whisper,
    tools::{Act, ActionError, Plan, Requester, Run},
};
use postern_policy::{Id, LookUp};
use serde_json::Value;
use serenity::model::id::{ChannelId, GuildId, UserId};

use crate::{
    account::Account,
    download::download,
    gateway::Receiver,
    ids::{self, Typed},
    render,
    tools::Call,
};

const FOREIGN_ADDRESS: &str = "the address is not a Discord channel";

pub(crate) struct DiscordBot(pub Arc<Account>);

fn destination(outgoing: &Outgoing) -> Result<ChannelId, SendError> {
    ids::parse(&outgoing.address.place).ok_or_else(|| SendError::Refused(FOREIGN_ADDRESS.into()))
}

fn guild(chat: Id) -> Result<GuildId, PlatformError> {
    GuildId::from_typed(chat).ok_or_else(|| PlatformError::Refused(format!("`{chat}` is not a Discord server")))
}

#[async_trait]
impl Bot for DiscordBot {
    /// Discord delivers messages over its socket alone.
    fn connect(&self, shard: Shard, _: Delivery, cursor: Option<String>) -> Box<dyn Connection> {
        Box::new(Receiver::new(self.0.clone(), shard, cursor.as_deref()))
    }

    fn read_webhook(&self, _: &str) -> Vec<Update> {
        Vec::new()
    }

    async fn remove_webhook(&self) -> Result<(), PlatformError> {
        Ok(())
    }

    fn render(&self, markdown: &str) -> Vec<Chunk> {
        render::render(markdown)
    }

    async fn reserve(&self, address: &Address) {
        if let Some(channel) = ids::parse(&address.place) {
            self.0.reserve(channel).await;
        }
    }

    async fn send(&self, outgoing: &Outgoing) -> Result<(), SendError> {
        self.post(outgoing, &[]).await.map(drop)
    }

    async fn show_typing(&self, address: &Address) {
        if let Some(channel) = ids::parse(&address.place) {
            self.0.show_typing(channel).await;
        }
    }

    async fn open_thread(&self, message: &Message, title: &str) -> Result<Option<Address>, PlatformError> {
        let event = &message.event;
        if event.thread.is_some() {
            return Ok(Some(message.address.clone()));
        }
        match (
            event.chat.as_ref().map(|chat| chat.id),
            ids::parse(&message.address.place),
            ids::parse(&event.message_id),
        ) {
            (Some(Id::DiscordGuild(_)), Some(channel), Some(id)) => {
                Ok(self.0.open_thread(channel, id, title).await?.map(ids::address))
            }
            _ => Ok(None),
        }
    }

    async fn look_up(&self, look_up: &LookUp, sender: Id) -> Result<bool, PlatformError> {
        let Some(user) = UserId::from_typed(sender) else { return Ok(false) };
        Ok(self.0.look_up(look_up, user).await?)
    }

    async fn sender_status(&self, chat: Id, sender: Id) -> Result<String, PlatformError> {
        let (guild, user) = GuildId::from_typed(chat)
            .zip(UserId::from_typed(sender))
            .ok_or_else(|| PlatformError::Refused("only a member of a guild has a standing".into()))?;
        Ok(self.0.standing(guild, user).await?.to_owned())
    }

    async fn roles(&self, chat: Id, sender: Id) -> Result<Vec<Id>, PlatformError> {
        let Some((guild, user)) = GuildId::from_typed(chat).zip(UserId::from_typed(sender)) else {
            return Ok(Vec::new());
        };
        let roles = self.0.member(guild, user).await?.and_then(|member| member.roles).unwrap_or_default();
        Ok(roles.into_iter().map(|role| Id::DiscordRole(role.get())).collect())
    }

    async fn missed(&self, address: &Address, since: i64) -> Result<Vec<Message>, PlatformError> {
        let channel = ids::parse(&address.place).ok_or_else(|| PlatformError::Refused(FOREIGN_ADDRESS.into()))?;
        Ok(self.0.missed(channel, since).await?)
    }

    async fn past(&self, channel: Id, most: usize) -> Result<Vec<Message>, PlatformError> {
        let channel = ChannelId::from_typed(channel).ok_or_else(|| PlatformError::Refused(FOREIGN_ADDRESS.into()))?;
        Ok(self.0.past(channel, most).await?)
    }

    async fn post(&self, outgoing: &Outgoing, buttons: &[Button]) -> Result<Option<String>, SendError> {
        Ok(self.0.post(destination(outgoing)?, outgoing, buttons).await?.map(|id| id.to_string()))
    }

    async fn edit(&self, outgoing: &Outgoing, message: &str, buttons: &[Button]) -> Result<(), SendError> {
        let message = ids::parse(message).ok_or_else(|| SendError::Refused("that is not a message's id".into()))?;
        Ok(self.0.edit(destination(outgoing)?, message, &outgoing.chunk.0, buttons).await?)
    }

    async fn preview(&self, preview: &Preview) -> Option<String> {
        let (channel, shown) = (destination(&preview.outgoing).ok()?, preview.message.as_deref().and_then(ids::parse));
        self.0.preview(channel, &preview.outgoing, shown).await.map(|id| id.to_string())
    }

    async fn address_of(&self, place: Id) -> Result<Address, PlatformError> {
        match place {
            _ if let Some(channel) = ChannelId::from_typed(place) => Ok(ids::address(channel)),
            _ if let Some(user) = UserId::from_typed(place) => Ok(ids::address(self.0.open_dm(user).await?)),
            _ => Err(PlatformError::Refused(format!("`{place}` is neither a Discord user nor a channel"))),
        }
    }

    async fn answer_press(&self, press: &Press, reply: &PressReply) -> Result<(), PlatformError> {
        Ok(self.0.answer_press(press, reply).await?)
    }

    async fn acknowledge(&self, handle: &Handle, answer: &Acknowledgement) -> Result<(), PlatformError> {
        Ok(self.0.acknowledge(handle, answer).await?)
    }

    async fn whisper(
        &self,
        outgoing: &Outgoing,
        to: &Whisper,
        replaces: Option<&str>,
        buttons: &[Button],
    ) -> Result<Option<String>, SendError> {
        Ok(self.0.whisper(destination(outgoing)?, outgoing, to, replaces, buttons).await?)
    }

    async fn set_menu(&self, scope: MenuScope, items: &[MenuItem]) -> Result<(), PlatformError> {
        match scope {
            MenuScope::Everywhere => Ok(self.0.set_menu(items).await?),
            _ => Err(PlatformError::Refused("Discord has one menu for everyone".into())),
        }
    }

    async fn complete(&self, chat: &mut ChatInfo) {
        if let Some(guild) = GuildId::from_typed(chat.id)
            && let Err(failure) = self.0.complete(guild, chat).await
        {
            tracing::debug!(?failure, "a server's size or inviter stays unknown");
        }
    }

    async fn leave(&self, chat: Id) -> Result<(), PlatformError> {
        Ok(self.0.leave(guild(chat)?).await?)
    }

    async fn members_named(&self, chat: Id, start: &str) -> Result<Vec<(Id, String)>, PlatformError> {
        Ok(self.0.members_named(guild(chat)?, start).await?)
    }

    async fn role_names(&self, chat: Id) -> Result<Vec<(Id, String)>, PlatformError> {
        Ok(self.0.role_names(guild(chat)?).await?)
    }

    async fn download(&self, attachment: &Attachment, largest: usize) -> Result<Vec<u8>, PlatformError> {
        download(&self.0.rest.shared.transport, &attachment.source, largest).await
    }

    async fn avatar(&self, of: Id, largest: usize) -> Result<Option<Vec<u8>>, PlatformError> {
        self.0.avatar(of, largest).await
    }

    async fn plan(&self, act: &Act, requester: Requester<'_>) -> Result<Plan, ActionError> {
        let never_run = Run::default();
        Ok(Call::new(&self.0, act, requester, &never_run)?.check().await?.plan)
    }

    async fn perform(&self, act: &Act, requester: Requester<'_>, run: &Run) -> Result<Value, ActionError> {
        Call::new(&self.0, act, requester, run)?.check().await?.work.await
    }

    async fn verify(&self, act: &Act, requester: Requester<'_>, run: &Run) -> Option<bool> {
        Call::new(&self.0, act, requester, run).ok()?.verify().await
    }
}
