//! Showing an answer while it is written, on what the finished messages leave over.

use std::time::Duration;

use postern_chat::Outgoing;
use postern_cluster::{Budget, Rate};
use serde_json::json;
use serenity::model::id::{ChannelId, MessageId};

use crate::{
    account::Account,
    ids,
    payload::new_message,
    rest::{Failure, Request},
    send::{creation, refuses_reply, revision},
};

const SPAN: Duration = Duration::from_millis(1200);
const PER_CHANNEL: Rate = Rate::Window { limit: 1, per: SPAN };
/// Well under half of the bot's global limit.
const PER_BOT: Rate = Rate::Window { limit: 20, per: SPAN };
/// Refusals count towards a ban, and the next preview would meet the same one.
const PAUSE_AFTER_REFUSAL: Duration = Duration::from_secs(10);

impl Account {
    /// Gives the message that holds the answer so far, also when this text was skipped.
    pub(crate) async fn preview(
        &self,
        channel: ChannelId,
        outgoing: &Outgoing,
        shown: Option<MessageId>,
    ) -> Option<MessageId> {
        let limiter = &self.rest.limiter;
        let pace = limiter.budget(&format!("preview:{channel}"), PER_CHANNEL);
        match self.show(channel, outgoing, shown, &pace).await {
            Ok(message) => return message,
            Err(Failure::SlowDown) => {}
            Err(failure) => {
                tracing::debug!(?failure, "a preview was not shown");
                if failure.is_final() {
                    limiter.cluster().pause(&pace.key, PAUSE_AFTER_REFUSAL).await;
                }
            }
        }
        shown
    }

    async fn show(
        &self,
        channel: ChannelId,
        outgoing: &Outgoing,
        shown: Option<MessageId>,
        pace: &Budget,
    ) -> Result<Option<MessageId>, Failure> {
        let fields = json!({"content": outgoing.chunk.0});
        if let Some(message) = shown {
            let request = revision(channel, message, fields);
            self.take_spare(channel, &request, Some(pace)).await?;
            return self.rest.attempt(&request).await.map(|_| shown);
        }
        self.take_spare(channel, &creation(channel), Some(pace)).await?;
        let reply_to = outgoing.reply_to.as_deref().and_then(ids::parse);
        match self.create(channel, new_message(fields.clone(), &outgoing.nonce, reply_to)).await {
            Err(failure) if reply_to.is_some() && refuses_reply(&failure) => {
                self.take_spare(channel, &creation(channel), None).await?;
                self.create(channel, new_message(fields, &outgoing.nonce, None)).await
            }
            outcome => outcome,
        }
    }

    /// Takes the budget for a request at once, unless the finished message would then have to wait.
    async fn take_spare(&self, channel: ChannelId, request: &Request, pace: Option<&Budget>) -> Result<(), Failure> {
        let limiter = &self.rest.limiter;
        if !limiter.cluster().wait_for(&limiter.budgets(&creation(channel))).await.is_zero() {
            return Err(Failure::SlowDown);
        }
        let mut budgets = limiter.budgets(request);
        budgets.extend([limiter.spare(request), limiter.budget("previews", PER_BOT)]);
        budgets.extend(pace.cloned());
        limiter.cluster().take(&budgets).await.map_err(|_| Failure::SlowDown)
    }
}
