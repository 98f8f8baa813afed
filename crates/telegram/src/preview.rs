//! Unfinished answers: a draft in a private chat, and in a group a message that is edited.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    time::Duration,
};

use postern_chat::{Preview, kit::Undelivered};
use serde_json::Value;

use crate::{account::Account, api::Failure, business, compose, render::Rendered};

/// Longer than an answer takes to write.
const ANSWER_LIFETIME: Duration = Duration::from_secs(15 * 60);

impl Account {
    /// Gives the message that holds the answer's previews, also if this one was dropped.
    pub(crate) async fn preview(&self, preview: &Preview) -> Option<String> {
        let posted = self.show(preview).await;
        preview.message.clone().or(posted)
    }

    async fn show(&self, Preview { outgoing, message }: &Preview) -> Option<String> {
        // A business chat takes no drafts.
        if business::connection(&outgoing.address).is_some() {
            return None;
        }
        let chat: i64 = outgoing.address.place.parse().ok()?;
        let (topic, rendered) = (compose::topic(&outgoing.address), Rendered::of(&outgoing.chunk)?);
        let reply_to = outgoing.reply_to.as_ref().and_then(|id| id.parse().ok());
        let (call, posts) = match message {
            Some(message) => (compose::edit(chat, message.parse().ok()?, &rendered), false),
            None if chat > 0 => (compose::draft(chat, topic, draft_id(&outgoing.nonce), &rendered), false),
            None => (compose::message(chat, topic, &rendered, reply_to), true),
        };

        let answer = self.budgets.pause(format_args!("answer:{}", outgoing.nonce));
        let mut budgets = self.budgets.preview(chat);
        budgets.extend(posts.then(|| answer.clone()));
        self.api.cluster().take(&budgets).await.ok()?;

        let outcome = self.call::<_, Value>(chat, &call).await;
        let outcome = outcome.inspect_err(|failure| tracing::debug!(?failure, "a preview was not shown"));
        let posted = match outcome {
            Ok(sent) => compose::message_id(&sent),
            Err(Failure::Undelivered(Undelivered::Unanswered(_) | Undelivered::ServerError(_))) => None,
            Err(_) => return None,
        };
        if posts && posted.is_none() {
            // It may be in the chat, with no id to edit it by. Each further preview would leave one more behind.
            self.api.cluster().pause(&answer.key, ANSWER_LIFETIME).await;
        }
        posted
    }
}

/// Never zero, which Telegram refuses, and small enough for a signed 32-bit integer.
fn draft_id(nonce: &str) -> u32 {
    let mut hasher = DefaultHasher::new();
    nonce.hash(&mut hasher);
    ((hasher.finish() >> 33) as u32).max(1)
}
