//! Sums over a tenant's decisions and tokens, and the prices that it entered.

use sea_orm::{ConnectionTrait, FromQueryResult};

use crate::{Actor, DAY, HOUR, Result, Store, storable};

/// What happened in one hour.
#[derive(Clone, Debug, PartialEq, Eq, FromQueryResult)]
pub struct Tally {
    /// In hours since 1970.
    pub hour: i64,
    pub turns: i64,
    pub refusals: i64,
    pub tokens: i64,
}

/// The tokens of one bot in one chat.
#[derive(Clone, Debug, PartialEq, Eq, FromQueryResult)]
pub struct ChatTokens {
    pub bot: String,
    /// Empty for DMs.
    pub chat: String,
    pub chat_name: Option<String>,
    pub tokens: i64,
}

const IN_SCOPE: &str = "tenant_id = $1 AND bot = COALESCE($2, bot)";

impl Store {
    /// The hours since then in which something happened, in no order. An hour may come twice, to be added up.
    pub async fn tallies(&self, tenant: &str, bot: Option<&str>, since: i64) -> Result<Vec<Tally>> {
        let select = format!(
            "SELECT at / {HOUR} AS hour, COUNT(*) FILTER (WHERE outcome = 'answer') AS turns,
                COUNT(*) FILTER (WHERE outcome NOT IN ('answer', 'command')
                    AND reason NOT IN ('not_engaged', 'other_mention', 'bot_sender')) AS refusals,
                CAST(0 AS BIGINT) AS tokens
            FROM decisions WHERE {IN_SCOPE} AND at >= $3 GROUP BY 1
            UNION ALL SELECT hour, 0, 0, CAST(SUM(tokens) AS BIGINT)
            FROM hourly_tokens WHERE {IN_SCOPE} AND hour >= $3 / {HOUR} GROUP BY hour"
        );
        let select = self.sql(&select, [tenant.into(), bot.map(storable).into(), since.into()]);
        Ok(Tally::find_by_statement(select).all(&self.searcher).await?)
    }

    /// When each day since then began, and its tokens.
    pub async fn tokens_by_day(&self, tenant: &str, bot: Option<&str>, since: i64) -> Result<Vec<(i64, i64)>> {
        let select = format!(
            "SELECT day * {DAY}, CAST(SUM(tokens) AS BIGINT) FROM token_usage WHERE {IN_SCOPE} AND day >= $3 GROUP BY day"
        );
        let select = self.sql(&select, [tenant.into(), bot.map(storable).into(), (since / DAY).into()]);
        self.searcher.query_all_raw(select).await?.iter().map(|row| Ok(row.try_get_many_by_index()?)).collect()
    }

    /// The tokens since then by bot and chat, the most first.
    pub async fn tokens_by_chat(&self, tenant: &str, bot: Option<&str>, since: i64) -> Result<Vec<ChatTokens>> {
        let select = format!(
            "SELECT bot, chat, CAST(SUM(tokens) AS BIGINT) AS tokens,
                (SELECT MAX(name) FROM chats WHERE chats.chat = token_usage.chat AND chats.tenant_id = $1) AS chat_name
            FROM token_usage WHERE {IN_SCOPE} AND day >= $3 GROUP BY bot, chat ORDER BY 3 DESC, bot, chat"
        );
        let select = self.sql(&select, [tenant.into(), bot.map(storable).into(), (since / DAY).into()]);
        Ok(ChatTokens::find_by_statement(select).all(&self.searcher).await?)
    }

    /// A tenant's prices, as JSON.
    pub async fn prices(&self, tenant: &str) -> Result<Option<String>> {
        let select = self.sql("SELECT prices FROM prices WHERE tenant_id = $1", [tenant.into()]);
        Ok(self.reader.query_one_raw(select).await?.map(|row| row.try_get_by_index(0)).transpose()?)
    }

    /// Replaces a tenant's prices.
    pub async fn set_prices(&self, tenant: &str, prices: &str, actor: &Actor) -> Result<()> {
        let upsert =
            "INSERT INTO prices (tenant_id, prices) VALUES ($1, $2) ON CONFLICT (tenant_id) DO UPDATE SET prices = $2";
        let entry = actor.did(Some(tenant), "prices.set", "", "");
        self.audited(self.sql(upsert, [tenant.into(), prices.into()]), entry).await.map(drop)
    }
}
