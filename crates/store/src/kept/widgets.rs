//! Puts widgets in the outbox.

use super::{Kept, Model};
use crate::{
    Result, Store, bots,
    outbox::{Origin, Queued},
};

impl Store {
    /// Keeps a widget and queues its message for a turn, in one commit. The outbox knows it as `card`.
    pub async fn post_widget(&self, item: &Model, turn: i64, conversation: &str, card: &str) -> Result<Kept> {
        let transaction = self.begin().await?;
        let kept = self.keep_in(&transaction, item).await?;
        if kept == Kept::Yes {
            let bot = item.bot_id.as_deref().unwrap_or_default();
            let queued = Queued { conversation, card: Some(card), ..Queued::default() };
            self.queue(&transaction, Origin { tenant: &item.tenant_id, bot, shard: 0, turn }, queued).await?;
            transaction.commit().await?;
        }
        Ok(kept)
    }

    /// Queues one more message that shows a widget.
    pub async fn queue_widget(&self, bot: &bots::Model, conversation: &str, card: &str) -> Result<()> {
        let origin = Origin { tenant: &bot.tenant_id, bot: &bot.id, shard: 0, turn: 0 };
        self.queue(&self.writer, origin, Queued { conversation, card: Some(card), ..Queued::default() }).await
    }
}
