//! Tokens spent, by day, bot and chat.

use sea_orm::ConnectionTrait;

use crate::{DAY, HOUR, Result, Store, now};

/// The tokens that one turn took.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spent {
    /// The bot's name.
    pub bot: String,
    /// Empty for a DM.
    pub chat: String,
    pub tokens: u32,
}

impl Store {
    /// The tokens spent since the start of the UTC day that holds `since`: by a tenant, or by one bot, or in one chat.
    pub async fn tokens_since(&self, tenant: &str, bot: Option<&str>, chat: Option<&str>, since: i64) -> Result<u64> {
        let select = "SELECT CAST(SUM(tokens) AS BIGINT) FROM token_usage
            WHERE tenant_id = $1 AND day >= $2 AND bot = COALESCE($3, bot) AND chat = COALESCE($4, chat)";
        let (bot, chat) = (bot.map(str::to_owned), chat.map(str::to_owned));
        self.total(select, [tenant.into(), (since / DAY).into(), bot.into(), chat.into()]).await
    }

    /// Records what a turn spent before it lost its claim, and so could commit nothing else.
    pub async fn record_usage(&self, tenant: &str, spent: &Spent) -> Result<()> {
        self.add_usage(&self.writer, tenant, spent).await
    }

    pub(crate) async fn add_usage(&self, db: &impl ConnectionTrait, tenant: &str, spent: &Spent) -> Result<()> {
        let upsert = "INSERT INTO token_usage (tenant_id, day, bot, chat, tokens) VALUES ($1, $2, $3, $4, $5)
            ON CONFLICT (tenant_id, day, bot, chat) DO UPDATE SET tokens = token_usage.tokens + $5";
        let Spent { bot, chat, tokens } = spent.clone();
        let values = [tenant.into(), (now() / DAY).into(), (&bot).into(), chat.into(), i64::from(tokens).into()];
        db.execute_raw(self.sql(upsert, values)).await?;
        let upsert = "INSERT INTO hourly_tokens (tenant_id, hour, bot, tokens) VALUES ($1, $2, $3, $4)
            ON CONFLICT (tenant_id, hour, bot) DO UPDATE SET tokens = hourly_tokens.tokens + $4";
        let values = [tenant.into(), (now() / HOUR).into(), bot.into(), i64::from(tokens).into()];
        db.execute_raw(self.sql(upsert, values)).await?;
        Ok(())
    }
}
