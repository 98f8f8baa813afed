//! The people that a tenant's bots have seen.

use sea_orm::{ConnectionTrait, FromQueryResult};

use crate::{Result, Store};

/// Someone in the chat log, under their latest names.
#[derive(Clone, Debug, PartialEq, Eq, FromQueryResult)]
pub struct Speaker {
    /// The bot that heard them last.
    pub bot_id: String,
    pub sender: String,
    pub name: String,
    pub username: String,
}

impl Store {
    /// The event of each sender's latest decision in each chat, as JSON, newest first.
    pub async fn latest_events(&self, tenant: &str, limit: u32) -> Result<Vec<String>> {
        let select = "SELECT event FROM decisions
            WHERE id IN (SELECT MAX(id) FROM decisions WHERE tenant_id = $1 GROUP BY sender, chat)
                OR id IN (SELECT MAX(id) FROM decisions WHERE tenant_id = $1 GROUP BY chat, channel)
            ORDER BY id DESC LIMIT $2";
        let select = self.sql(select, [tenant.into(), i64::from(limit).into()]);
        self.searcher.query_all_raw(select).await?.iter().map(|row| Ok(row.try_get_by_index(0)?)).collect()
    }

    /// Those who spoke last in the chat log, newest first.
    pub async fn speakers(&self, tenant: &str, limit: u32) -> Result<Vec<Speaker>> {
        let select = "SELECT bot_id, sender, name, username FROM chat_log WHERE seq IN (SELECT MAX(seq) FROM chat_log
                WHERE bot_id IN (SELECT id FROM bots WHERE tenant_id = $1) AND tier <> 'bot' GROUP BY sender)
            ORDER BY seq DESC LIMIT $2";
        let select = self.sql(select, [tenant.into(), i64::from(limit).into()]);
        Ok(Speaker::find_by_statement(select).all(&self.searcher).await?)
    }
}
