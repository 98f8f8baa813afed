//! Sending, within the budgets.

use std::slice;

use postern_chat::{Address, Outgoing, REPEAT_MARK, SendError, kit::acquire};
use serde::de::IgnoredAny;
use teloxide::{
    payloads::{SendChatAction, SendMessage},
    types::{ChatAction, ChatId, MessageId, ReplyParameters, ThreadId},
};

use crate::{
    account::Account,
    api::{Failure, delivery},
    render::Rendered,
};

impl Account {
    pub(crate) async fn reserve(&self, address: &Address) {
        if let Some(chat) = self.chat_at(address) {
            acquire(self.api.cluster(), &self.budgets.send(chat)).await;
        }
    }

    /// Sends a message. Two refusals can be mended on the spot: of a group that moved, and of the formatting.
    pub(crate) async fn send(&self, outgoing: &Outgoing) -> Result<(), SendError> {
        let unreadable = || SendError::Refused("it was not written for Telegram".into());
        let mut chat = self.chat_at(&outgoing.address).ok_or_else(unreadable)?;
        let rendered: Rendered = serde_json::from_str(&outgoing.chunk.0).map_err(|_| unreadable())?;

        let mut outcome = self.post(chat, outgoing, &rendered).await;
        if let Err(Failure::Moved(supergroup)) = outcome {
            self.moved.lock().insert(chat, supergroup);
            chat = supergroup;
            self.reserve(&outgoing.address).await;
            outcome = self.post(chat, outgoing, &rendered).await;
        }
        if outcome.as_ref().is_err_and(blames_formatting) && !rendered.entities.is_empty() {
            self.reserve(&outgoing.address).await;
            outcome = self.post(chat, outgoing, &rendered.unformatted()).await;
        }
        delivery(outcome)
    }

    pub(crate) async fn show_typing(&self, address: &Address) {
        let Some(chat) = self.chat_at(address) else { return };
        if self.api.cluster().take(slice::from_ref(&self.budgets.typing())).await.is_ok() {
            let mut action = SendChatAction::new(ChatId(chat), ChatAction::Typing);
            action.message_thread_id = topic(address);
            if let Err(failure) = self.call::<_, IgnoredAny>(chat, &action).await {
                tracing::debug!(?failure, "typing was not shown");
            }
        }
    }

    async fn post(&self, chat: i64, outgoing: &Outgoing, rendered: &Rendered) -> Result<(), Failure> {
        let mut message = SendMessage::new(ChatId(chat), &rendered.text);
        if outgoing.unsure_for.is_some() {
            message.text.push_str(&format!("\n{REPEAT_MARK}"));
        }
        message.entities = Some(rendered.entities.clone()).filter(|entities| !entities.is_empty());
        message.message_thread_id = topic(&outgoing.address);
        // A supergroup numbers its messages afresh, so the old group's id would name another message.
        let answered = outgoing.reply_to.as_ref().filter(|_| outgoing.address.place == chat.to_string());
        message.reply_parameters = answered
            .and_then(|id| id.parse().ok())
            .map(|id| ReplyParameters::new(MessageId(id)).allow_sending_without_reply());
        self.call(chat, &message).await.map(|_: IgnoredAny| ())
    }

    fn chat_at(&self, address: &Address) -> Option<i64> {
        let chat = address.place.parse().ok()?;
        Some(self.moved.lock().get(&chat).copied().unwrap_or(chat))
    }
}

fn topic(address: &Address) -> Option<ThreadId> {
    Some(ThreadId(MessageId(address.topic.as_ref()?.parse().ok()?)))
}

fn blames_formatting(failure: &Failure) -> bool {
    let Failure::Refused { status: 400, description } = failure else { return false };
    ["entit", "url"].iter().any(|word| description.to_lowercase().contains(word))
}
