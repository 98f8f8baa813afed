//! Intents to change a guild or group. One at a time is open for a tenant and chat, whatever Redis remembers.

use std::time::Duration;

use sea_orm::{ConnectionTrait, FromQueryResult};

use crate::{Result, Store, audit, new_id, storable};

/// How a mutation ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Receipt {
    Done,
    Failed,
    /// It may have happened, so it is never repeated.
    Unknown,
}

impl Receipt {
    /// The state in which it leaves its intent.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::Failed => "failed",
            Self::Unknown => "unknown",
        }
    }
}

/// A mutation that is about to run.
#[derive(Clone, Copy, Debug)]
pub struct Intent<'a> {
    /// No second intent can have it, so whatever it names runs once.
    pub id: &'a str,
    pub tenant: &'a str,
    pub chat: &'a str,
    pub action: &'a str,
    pub longest: Duration,
}

/// What is known of an intent.
#[derive(Clone, Debug, PartialEq, Eq, FromQueryResult)]
pub struct Progress {
    state: String,
    in_time: bool,
    pub result: Option<String>,
}

impl Progress {
    /// `None` while whoever opened it may still be at work.
    pub fn receipt(&self) -> Option<Receipt> {
        let known = [Receipt::Done, Receipt::Failed].into_iter().find(|receipt| receipt.as_str() == self.state);
        (self.state != "open" || !self.in_time).then_some(known.unwrap_or(Receipt::Unknown))
    }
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
        let id = new_id();
        let opened = self.insert_intent(&self.writer, Intent { id: &id, tenant, chat, action, longest }).await?;
        Ok(opened.then_some(id))
    }

    /// Saves an intent's receipt. False if it had already become unknown.
    pub async fn close_intent(&self, tenant: &str, id: &str, receipt: Receipt) -> Result<bool> {
        Ok(self.writer.execute_raw(self.closing(tenant, id, receipt, None)).await?.rows_affected() > 0)
    }

    /// As [`Store::close_intent`], with what the mutation gave and its audit row in the same commit.
    pub async fn save_receipt(&self, id: &str, receipt: Receipt, result: &str, entry: audit::Model) -> Result<bool> {
        let closing = self.closing(entry.tenant_id.as_deref().unwrap_or_default(), id, receipt, Some(result));
        self.audited(closing, entry).await
    }

    /// One of a tenant's intents.
    pub async fn intent(&self, tenant: &str, id: &str) -> Result<Option<Progress>> {
        let select = "SELECT state, deadline >= {now} AS in_time, result FROM intents WHERE tenant_id = $1 AND id = $2";
        Ok(Progress::find_by_statement(self.sql(select, [tenant.into(), id.into()])).one(&self.reader).await?)
    }

    pub(crate) async fn insert_intent(&self, db: &impl ConnectionTrait, intent: Intent<'_>) -> Result<bool> {
        let Intent { id, tenant, chat, action, longest } = intent;
        let expire = "UPDATE intents SET state = 'unknown', open_chat = NULL
            WHERE tenant_id = $1 AND open_chat = $2 AND deadline < {now}";
        db.execute_raw(self.sql(expire, [tenant.into(), chat.into()])).await?;
        let insert = "INSERT INTO intents (id, tenant_id, chat, open_chat, action, state, deadline)
            VALUES ($1, $2, $3, $3, $4, 'open', {now} + $5) ON CONFLICT DO NOTHING";
        let longest = i64::try_from(longest.as_millis()).unwrap_or(crate::HOUR);
        let values = [id.into(), tenant.into(), chat.into(), action.into(), longest.into()];
        Ok(db.execute_raw(self.sql(insert, values)).await?.rows_affected() > 0)
    }

    fn closing(&self, tenant: &str, id: &str, receipt: Receipt, result: Option<&str>) -> sea_orm::Statement {
        let update = "UPDATE intents SET state = $3, result = $4, open_chat = NULL
            WHERE tenant_id = $1 AND id = $2 AND state = 'open'";
        self.sql(update, [tenant.into(), id.into(), receipt.as_str().into(), result.map(storable).into()])
    }
}
