//! One Telegram bot.

use std::sync::Arc;

use async_trait::async_trait;
use postern_chat::{
    Address, Bot, Chunk, Connection, Delivery, Message, Outgoing, PlatformError, SendError, Shard, Update,
};
use postern_policy::{Id, LookUp};
use teloxide::{
    payloads::GetChatMember,
    types::{ChatId, UserId},
};

use crate::{account::Account, api::Failure, connection::Receiver, render, updates, wire::Member};

pub(crate) struct TelegramBot(pub Arc<Account>);

impl TelegramBot {
    /// `None` for someone whom the chat has never seen.
    async fn member(&self, chat: i64, user: u64) -> Result<Option<Member>, PlatformError> {
        match self.0.call("members", &GetChatMember::new(ChatId(chat), UserId(user))).await {
            Err(Failure::Refused { status: 400, description }) if names_no_member(&description) => Ok(None),
            outcome => Ok(Some(outcome?)),
        }
    }
}

fn names_no_member(description: &str) -> bool {
    ["user not found", "member not found", "PARTICIPANT_ID_INVALID"].iter().any(|words| description.contains(words))
}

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
        self.0.send(outgoing).await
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
        Ok(self.member(chat, user).await?.is_some_and(|member| member.is_in()))
    }

    async fn sender_status(&self, chat: Id, sender: Id) -> Result<String, PlatformError> {
        match (chat, sender) {
            (Id::TelegramChat(chat), Id::TelegramUser(user)) => {
                Ok(self.member(chat, user).await?.map_or_else(|| "left".to_owned(), |member| member.status))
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
}
