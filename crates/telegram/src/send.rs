//! Sending and editing, within the budgets.

use std::slice;

use postern_chat::{Address, Button, Outgoing, SendError, Update, kit::acquire};
use postern_policy::Id;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::{account::Account, api::Failure, compose, method::Call, render::Rendered};

impl Account {
    pub(crate) async fn reserve(&self, address: &Address) {
        if let Some(chat) = self.chat_at(address) {
            acquire(self.api.cluster(), &self.budgets.send(chat)).await;
        }
    }

    /// Sends a message, and follows a group that has moved.
    pub(crate) async fn post(&self, outgoing: &Outgoing, buttons: &[Button]) -> Result<Option<String>, SendError> {
        let mut chat = self.chat_at(&outgoing.address).ok_or_else(not_ours)?;
        let rendered = Rendered::to_send(outgoing).ok_or_else(not_ours)?;
        // A supergroup numbers its messages afresh, so an id in one chat would name another message in the other.
        let is_addressed = |chat: i64| outgoing.address.place == chat.to_string();
        let message = |chat, rendered: &Rendered| {
            let reply_to = outgoing.reply_to.as_ref().filter(|_| is_addressed(chat)).and_then(|id| id.parse().ok());
            compose::with_buttons(
                compose::message(chat, compose::topic(&outgoing.address), rendered, reply_to)
                    .through(&outgoing.address),
                buttons,
            )
        };

        let mut outcome = self.write(chat, &rendered, message).await;
        if let Err(Failure::Moved(supergroup)) = outcome {
            self.moved.lock().insert(chat, supergroup);
            let (from, to) = (Id::TelegramChat(chat), Id::TelegramChat(supergroup));
            self.unreported_moves.lock().push(Update::Moved { from, to });
            chat = supergroup;
            self.reserve(&outgoing.address).await;
            outcome = self.write(chat, &rendered, message).await;
        }
        Ok(compose::message_id(&outcome?).filter(|_| is_addressed(chat)))
    }

    pub(crate) async fn edit(&self, outgoing: &Outgoing, message: &str, buttons: &[Button]) -> Result<(), SendError> {
        let message = message.parse().map_err(|_| not_ours())?;
        self.revise(outgoing, buttons, |chat, text| compose::edit(chat, message, text).through(&outgoing.address)).await
    }

    /// Makes an edit. It does not follow a group that has moved, where the id would name another message.
    pub(crate) async fn revise(
        &self,
        outgoing: &Outgoing,
        buttons: &[Button],
        edit: impl Fn(i64, &Rendered) -> Call,
    ) -> Result<(), SendError> {
        let chat = outgoing.address.place.parse().map_err(|_| not_ours())?;
        let rendered = Rendered::of(&outgoing.chunk).ok_or_else(not_ours)?;
        let edit = |chat, rendered: &Rendered| compose::with_buttons(edit(chat, rendered), buttons);
        match self.write(chat, &rendered, edit).await {
            Err(failure) if !compose::changes_nothing(&failure) => Err(failure.into()),
            _ => Ok(()),
        }
    }

    pub(crate) async fn show_typing(&self, address: &Address) {
        let Some(chat) = self.chat_at(address) else { return };
        if self.api.cluster().take(slice::from_ref(&self.budgets.typing())).await.is_ok() {
            let action = Call::in_chat("sendChatAction", chat)
                .with("action", "typing")
                .with("message_thread_id", compose::topic(address))
                .through(address);
            if let Err(failure) = self.call::<_, IgnoredAny>(chat, &action).await {
                tracing::debug!(?failure, "typing was not shown");
            }
        }
    }

    /// Makes the call, and once more in plain text if Telegram refuses the formatting.
    pub(crate) async fn write(
        &self,
        chat: i64,
        rendered: &Rendered,
        call: impl Fn(i64, &Rendered) -> Call,
    ) -> Result<Value, Failure> {
        match self.call(chat, &call(chat, rendered)).await {
            Err(failure) if failure.says(&["entit", "url"]) && !rendered.entities.is_empty() => {
                acquire(self.api.cluster(), &self.budgets.send(chat)).await;
                self.call(chat, &call(chat, &rendered.unformatted())).await
            }
            outcome => outcome,
        }
    }

    fn chat_at(&self, address: &Address) -> Option<i64> {
        let chat = address.place.parse().ok()?;
        Some(self.moved.lock().get(&chat).copied().unwrap_or(chat))
    }
}

pub(crate) fn not_ours() -> SendError {
    SendError::Refused("it was not written for Telegram".into())
}
