//! Tokens spent, by day, bot and chat.

use sea_orm::{ConnectionTrait, Statement};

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
        let transaction = self.begin().await?;
        transaction.execute_raw(self.together(self.adding_usage(tenant, spent))).await?;
        Ok(transaction.commit().await?)
    }

    /// Run them [together](Store::together), so that all who do lock their rows in one order.
    pub(crate) fn adding_usage(&self, tenant: &str, Spent { bot, chat, tokens }: &Spent) -> [Statement; 2] {
        let daily = "INSERT INTO token_usage (tenant_id, day, bot, chat, tokens) VALUES ($1, $2, $3, $4, $5)
            ON CONFLICT (tenant_id, day, bot, chat) DO UPDATE SET tokens = token_usage.tokens + $5";
        let hourly = "INSERT INTO hourly_tokens (tenant_id, hour, bot, tokens) VALUES ($1, $2, $3, $4)
            ON CONFLICT (tenant_id, hour, bot) DO UPDATE SET tokens = hourly_tokens.tokens + $4";
        let tokens = i64::from(*tokens);
        [
            self.sql(hourly, [tenant.into(), (now() / HOUR).into(), bot.into(), tokens.into()]),
            self.sql(daily, [tenant.into(), (now() / DAY).into(), bot.into(), chat.into(), tokens.into()]),
        ]
    }
}
