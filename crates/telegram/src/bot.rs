//! One Telegram bot.

use std::sync::Arc;

use async_trait::async_trait;
use postern_chat::{
    Address, Attachment, Bot, Button, ChatInfo, Chunk, Connection, Delivery, MenuItem, MenuScope, Message, Outgoing,
    PlatformError, Press, PressReply, Preview, SendError, Shard, Update, Whisper,
    tools::{Act, ActionError, Plan, Requester, Run},
};
use postern_policy::{Id, LookUp};
use secrecy::SecretString;
use serde_json::Value;

use crate::{account::Account, connection::Receiver, render, updates};

pub(crate) struct TelegramBot(pub Arc<Account>);

#[async_trait]
impl Bot for TelegramBot {
    fn connect(&self, _: Shard, delivery: Delivery, cursor: Option<String>) -> Box<dyn Connection> {
        Box::new(Receiver::new(self.0.clone(), delivery, cursor.as_deref()))
    }

    fn read_webhook(&self, body: &str) -> Vec<Update> {
        updates::read(&self.0, &serde_json::from_str(body).unwrap_or_default())
    }

    async fn remove_webhook(&self) -> Result<(), PlatformError> {
        Ok(self.0.remove_webhook().await?)
    }

    fn render(&self, markdown: &str) -> Vec<Chunk> {
        render::render(markdown)
    }

    async fn reserve(&self, address: &Address) {
        self.0.reserve(address).await;
    }

    async fn send(&self, outgoing: &Outgoing) -> Result<(), SendError> {
        self.0.post(outgoing, &[]).await.map(drop)
    }

    async fn show_typing(&self, address: &Address) {
        self.0.show_typing(address).await;
    }

    async fn open_thread(&self, _: &Message, _: &str) -> Result<Option<Address>, PlatformError> {
        Ok(None)
    }

    async fn look_up(&self, look_up: &LookUp, sender: Id) -> Result<bool, PlatformError> {
        let (&LookUp::MemberOf(Id::TelegramChat(chat)), Id::TelegramUser(user)) = (look_up, sender) else {
            return Ok(false);
        };
        Ok(self.0.member(chat, user).await?.is_some_and(|member| member.is_in()))
    }

    async fn sender_status(&self, chat: Id, sender: Id) -> Result<String, PlatformError> {
        match (chat, sender) {
            (Id::TelegramChat(chat), Id::TelegramUser(user)) => {
                Ok(self.0.member(chat, user).await?.map_or_else(|| "left".to_owned(), |member| member.status))
            }
            // Only an administrator can post as the chat itself.
            _ if chat == sender => Ok("administrator".to_owned()),
            _ => Ok("left".to_owned()),
        }
    }

    async fn roles(&self, _: Id, _: Id) -> Result<Vec<Id>, PlatformError> {
        Ok(Vec::new())
    }

    /// Telegram keeps updates until they are confirmed, and gives bots no history.
    async fn missed(&self, _: &Address, _: i64) -> Result<Vec<Message>, PlatformError> {
        Ok(Vec::new())
    }

    async fn post(&self, outgoing: &Outgoing, buttons: &[Button]) -> Result<Option<String>, SendError> {
        self.0.post(outgoing, buttons).await
    }

    async fn edit(&self, outgoing: &Outgoing, message: &str, buttons: &[Button]) -> Result<(), SendError> {
        self.0.edit(outgoing, message, buttons).await
    }

    async fn preview(&self, preview: &Preview) -> Option<String> {
        self.0.preview(preview).await
    }

    async fn address_of(&self, place: Id) -> Result<Address, PlatformError> {
        match place {
            // A private chat has the person's id.
            Id::TelegramUser(user) => Ok(Address { place: user.to_string(), topic: None }),
            Id::TelegramChat(chat) => Ok(Address { place: chat.to_string(), topic: None }),
            _ => Err(PlatformError::Refused(format!("`{place}` is neither a Telegram user nor a Telegram chat"))),
        }
    }

    async fn answer_press(&self, press: &Press, reply: &PressReply) -> Result<(), PlatformError> {
        self.0.answer_press(press, reply).await
    }

    async fn whisper(
        &self,
        outgoing: &Outgoing,
        to: &Whisper,
        replaces: Option<&str>,
        buttons: &[Button],
    ) -> Result<Option<String>, SendError> {
        match replaces {
            Some(name) => self.0.replace(outgoing, to, name, buttons).await.map(|()| Some(name.to_owned())),
            None => self.0.whisper(outgoing, to, buttons).await,
        }
    }

    async fn set_menu(&self, scope: MenuScope, items: &[MenuItem]) -> Result<(), PlatformError> {
        self.0.set_menu(scope, items).await
    }

    /// Telegram names the inviter only as the bot joins.
    async fn complete(&self, chat: &mut ChatInfo) {
        if let (Id::TelegramChat(id), None) = (chat.id, chat.size) {
            chat.size = self.0.size(id).await.ok();
        }
    }

    async fn leave(&self, chat: Id) -> Result<(), PlatformError> {
        match chat {
            Id::TelegramChat(chat) => Ok(self.0.leave(chat).await?),
            _ => Err(PlatformError::Refused(format!("`{chat}` is not a Telegram chat"))),
        }
    }

    async fn business_owner(&self, address: &Address) -> Result<Option<Id>, PlatformError> {
        Ok(self.0.business_owner(address).await?)
    }

    async fn managed_token(&self, bot: Id) -> Result<SecretString, PlatformError> {
        match bot {
            Id::TelegramUser(bot) => Ok(self.0.managed_token(bot).await?),
            _ => Err(PlatformError::Refused(format!("`{bot}` is not a Telegram bot"))),
        }
    }

    async fn download(&self, attachment: &Attachment, largest: usize) -> Result<Vec<u8>, PlatformError> {
        self.0.download(&attachment.source, largest).await
    }

    async fn avatar(&self, of: Id, largest: usize) -> Result<Option<Vec<u8>>, PlatformError> {
        self.0.avatar(of, largest).await
    }

    async fn plan(&self, act: &Act, requester: Requester<'_>) -> Result<Plan, ActionError> {
        self.0.plan(act, requester).await
    }

    /// Telegram has no key by which a repeat of the run could be told.
    async fn perform(&self, act: &Act, requester: Requester<'_>, run: &Run) -> Result<Value, ActionError> {
        self.0.perform(act, requester, run).await
    }

    async fn verify(&self, act: &Act, requester: Requester<'_>, run: &Run) -> Option<bool> {
        self.0.verify(act, requester, run).await
    }
}
