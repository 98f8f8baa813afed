//! A message that is being read. Its place may have to be fetched, and the shard's other messages wait for it.

use std::sync::Arc;

use futures_util::{FutureExt, future::BoxFuture};
use postern_chat::{Message, PlatformError, Update, kit::back_off};
use serenity::model::id::MessageId;

use crate::{account::Account, rest::Failure, wire};

/// With growing pauses, these take about a minute.
const MOST_ATTEMPTS: u32 = 8;

pub(super) struct Reading {
    pub update: BoxFuture<'static, Update>,
    pub sequence: Option<u64>,
    /// The message, if it is a new one, for the cursor to move past.
    pub passes: Option<MessageId>,
}

impl Reading {
    /// An edit has a key of its own.
    pub(super) fn new(
        bot: Arc<Account>,
        message: Box<wire::Message>,
        edit_key: Option<String>,
        sequence: Option<u64>,
    ) -> Self {
        let passes = edit_key.is_none().then_some(message.id);
        let update = async move {
            match (patiently(&bot, &message).await, edit_key) {
                (Ok(message), None) => Update::Message(Box::new(message)),
                (Ok(message), Some(key)) => Update::Edited(Box::new(Message { key, ..message })),
                (Err(failure), edit_key) => {
                    let event = if edit_key.is_some() { "MESSAGE_UPDATE" } else { "MESSAGE_CREATE" };
                    let cause = PlatformError::from(failure);
                    tracing::warn!(event, %cause, "an event's place could not be learned");
                    Update::Unreadable(event.to_owned())
                }
            }
        };
        Self { update: update.boxed(), sequence, passes }
    }
}

async fn patiently(bot: &Account, message: &wire::Message) -> Result<Message, Failure> {
    for attempts in 1..=MOST_ATTEMPTS {
        match bot.read(message).await {
            Err(failure) if !failure.is_final() => tokio::time::sleep(back_off(attempts)).await,
            outcome => return outcome,
        }
    }
    bot.read(message).await
}
