//! Intents to change a guild or group. One at a time is open for a tenant and chat, whatever Redis remembers.

use std::time::Duration;

use crate::{Result, Store, new_id};

/// How a mutation ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Receipt {
    Done,
    Failed,
    /// It may have happened, so it is never repeated.
    Unknown,
}

impl Store {
    /// Opens an intent and gives its id, unless one is open. One that is past its deadline becomes unknown.
    pub async fn open_intent(
        &self,
        tenant: &str,
        chat: &str,
        action: &str,
        longest: Duration,
    ) -> Result<Option<String>> {
        let expire = "UPDATE intents SET state = 'unknown', open_chat = NULL
            WHERE tenant_id = $1 AND open_chat = $2 AND deadline < {now}";
        self.change(expire, [tenant.into(), chat.into()]).await?;
        let insert = "INSERT INTO intents (id, tenant_id, chat, open_chat, action, state, deadline)
            VALUES ($1, $2, $3, $3, $4, 'open', {now} + $5) ON CONFLICT DO NOTHING";
        let (id, longest) = (new_id(), i64::try_from(longest.as_millis()).unwrap_or(crate::HOUR));
        let opened =
            self.change(insert, [(&id).into(), tenant.into(), chat.into(), action.into(), longest.into()]).await?;
        Ok((opened > 0).then_some(id))
    }

    /// Saves an intent's receipt. False if it had already become unknown.
    pub async fn close_intent(&self, tenant: &str, id: &str, receipt: Receipt) -> Result<bool> {
        let state = match receipt {
            Receipt::Done => "done",
            Receipt::Failed => "failed",
            Receipt::Unknown => "unknown",
        };
        let update =
            "UPDATE intents SET state = $3, open_chat = NULL WHERE tenant_id = $1 AND id = $2 AND state = 'open'";
        Ok(self.change(update, [tenant.into(), id.into(), state.into()]).await? > 0)
    }
}
