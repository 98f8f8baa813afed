//! Members' turns and tokens. The cluster counts them; when it has forgotten, the database is asked.

use std::time::Duration;

use chrono::{Datelike, Utc};
use postern_cluster::{Budget, Rate};
use postern_policy::{BudgetScope, Event, Ruling};
use postern_store::{DAY, HOUR, now, usage::Spent};

use crate::{Gate, LiveBot, Result};

/// A counter is rebuilt this often, which mends one that missed a count in a crash.
const COUNTER_LIFE: Duration = Duration::from_secs(300);

/// Whose tokens: a tenant's, one of its bots', or that bot's in one chat.
type Scope<'a> = (Option<&'a str>, Option<&'a str>);

/// How much of one budget is used.
struct Standing {
    key: String,
    scope: BudgetScope,
    period: &'static str,
    used: u64,
    limit: u64,
}

impl Gate {
    pub(crate) async fn turns_this_hour(&self, bot: &LiveBot, event: &Event) -> Result<u32> {
        let (sender, chat) = (event.sender.id.to_string(), chat_of(event));
        let rebuild = self.store.turns_since(&bot.row.id, &sender, &chat, now() / HOUR * HOUR);
        let turns = self.counter(&turns_key(bot, &sender, &chat), rebuild).await?;
        Ok(u32::try_from(turns).unwrap_or(u32::MAX))
    }

    pub(crate) async fn count_turn(&self, bot: &LiveBot, sender: &str, chat: &str) {
        self.cluster.add(&turns_key(bot, sender, chat), 1).await;
    }

    pub(crate) async fn is_over_budget(&self, bot: &LiveBot, ruling: &Ruling<'_>, event: &Event) -> Result<bool> {
        Ok(self.budgets(bot, ruling, event).await?.iter().any(|budget| budget.used >= budget.limit))
    }

    /// A sentence for each budget here that has reached 80%, and of which nobody was warned in this period.
    pub async fn budget_warnings(&self, bot: &LiveBot, ruling: &Ruling<'_>, event: &Event) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        for Standing { key, scope, period, used, limit } in self.budgets(bot, ruling, event).await? {
            let once = Rate::Window { limit: 1, per: Duration::from_hours(31 * 24) };
            let once = Budget { key: format!("warned:{key}:{period}:{limit}"), rate: once };
            if used.saturating_mul(5) < limit.saturating_mul(4) || self.cluster.take(&[once]).await.is_err() {
                continue;
            }
            let whose = match scope {
                BudgetScope::Tenant => "all bots".to_owned(),
                BudgetScope::Bot => format!("`{}`", bot.row.name),
                BudgetScope::Chat => format!("`{}` in `{}`", bot.row.name, chat_of(event)),
            };
            warnings.push(format!(
                "The {period} budget for {whose} is at {used} of {limit} tokens. Once it is spent, members get no answers."
            ));
        }
        Ok(warnings)
    }

    async fn budgets(&self, bot: &LiveBot, ruling: &Ruling<'_>, event: &Event) -> Result<Vec<Standing>> {
        let (tenant, chat) = (&bot.row.tenant_id, chat_of(event));
        let [of_tenant, of_bot, of_chat] = scopes(&bot.row.name, &chat);
        let mut standings = Vec::new();
        for (scope, budget) in ruling.rule.budgets() {
            let whose = match scope {
                BudgetScope::Tenant => of_tenant,
                BudgetScope::Bot => of_bot,
                BudgetScope::Chat => of_chat,
            };
            let limits = [("daily", budget.tokens_per_day), ("monthly", budget.tokens_per_month)];
            for ((period, limit), since) in limits.into_iter().zip(periods()) {
                let Some(limit) = limit else { continue };
                let key = tokens_key(tenant, whose, since);
                let used = self.counter(&key, self.store.tokens_since(tenant, whose.0, whose.1, since)).await?;
                standings.push(Standing { key, scope, period, used, limit });
            }
        }
        Ok(standings)
    }

    /// Counts tokens that the database already has.
    pub async fn count_tokens(&self, tenant: &str, spent: &Spent) {
        let mut periods = periods().to_vec();
        periods.dedup();
        let mut keys = Vec::new();
        for scope in scopes(&spent.bot, &spent.chat) {
            keys.extend(periods.iter().map(|&since| tokens_key(tenant, scope, since)));
        }
        self.cluster.add_to_each(&keys, spent.tokens.into()).await;
        self.metrics.tokens.inc_by(spent.tokens.into());
    }

    async fn counter(&self, key: &str, rebuild: impl Future<Output = postern_store::Result<u64>>) -> Result<u64> {
        Ok(self.cached(key, COUNTER_LIFE, rebuild).await?)
    }

    /// The cluster's counter, or else what `rebuild` finds, which the cluster then keeps for `life`.
    pub(crate) async fn cached(
        &self,
        key: &str,
        life: Duration,
        rebuild: impl Future<Output = postern_store::Result<u64>>,
    ) -> postern_store::Result<u64> {
        if let Some(count) = self.cluster.count(key).await {
            return Ok(count);
        }
        let count = rebuild.await?;
        self.cluster.seed(key, count, life).await;
        Ok(count)
    }
}

/// The chat under which an event is counted; empty for a DM.
pub fn chat_of(event: &Event) -> String {
    event.chat.as_ref().map(|chat| chat.id.to_string()).unwrap_or_default()
}

fn scopes<'a>(bot: &'a str, chat: &'a str) -> [Scope<'a>; 3] {
    [(None, None), (Some(bot), None), (Some(bot), Some(chat))]
}

/// When this UTC day and this month began.
pub(crate) fn periods() -> [i64; 2] {
    let now = Utc::now();
    let today = now.timestamp_millis() / DAY * DAY;
    [today, today - i64::from(now.day0()) * DAY]
}

fn turns_key(bot: &LiveBot, sender: &str, chat: &str) -> String {
    format!("turns:{}:{chat}:{sender}:{}", bot.row.id, now() / HOUR)
}

fn tokens_key(tenant: &str, (bot, chat): Scope<'_>, since: i64) -> String {
    format!("tokens:{tenant}:{}:{}:{since}", bot.unwrap_or("*"), chat.unwrap_or("*"))
}
