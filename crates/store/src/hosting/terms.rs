//! Who may sign up, and how much each tenant may use.

use sea_orm::{FromQueryResult, Statement, Value};

use crate::{Actor, DAY, Result, Store, now};

const SET_QUOTAS: &str = "bots = $2, turns_per_day = $3, tokens_per_month = $4, storage_bytes = $5";

/// Limits on a tenant. `None` sets none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, FromQueryResult)]
pub struct Quotas {
    pub bots: Option<i64>,
    pub turns_per_day: Option<i64>,
    pub tokens_per_month: Option<i64>,
    pub storage_bytes: Option<i64>,
}

/// What staff chose for the installation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, FromQueryResult)]
pub struct Terms {
    pub by_invitation: bool,
    #[sea_orm(nested)]
    pub quotas: Quotas,
}

impl Quotas {
    fn all(self) -> [Option<i64>; 4] {
        [self.bots, self.turns_per_day, self.tokens_per_month, self.storage_bytes]
    }

    fn values(self, key: &str) -> impl Iterator<Item = Value> {
        [key.into()].into_iter().chain(self.all().map(Value::from))
    }

    fn in_words(self) -> String {
        let named = ["bots", "turns a day", "tokens a month", "bytes"].into_iter().zip(self.all());
        named.filter_map(|(what, limit)| Some(format!("{} {what}", limit?))).collect::<Vec<_>>().join(", ")
    }
}

impl Store {
    /// The installation's terms: open and unlimited until staff set them.
    pub async fn terms(&self) -> Result<Terms> {
        Ok(Terms::find_by_statement(self.sql("SELECT * FROM terms", [])).one(&self.reader).await?.unwrap_or_default())
    }

    /// Replaces the installation's terms.
    pub async fn set_terms(&self, terms: Terms, actor: &Actor) -> Result<()> {
        let upsert = format!(
            "INSERT INTO terms (id, bots, turns_per_day, tokens_per_month, storage_bytes, by_invitation)
            VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (id) DO UPDATE SET {SET_QUOTAS}, by_invitation = $6"
        );
        let upsert = self.sql(&upsert, terms.quotas.values("installation").chain([terms.by_invitation.into()]));
        let sign_up = if terms.by_invitation { "sign-up by invitation" } else { "open sign-up" };
        self.audited(upsert, actor.did(None, "terms.set", sign_up, &terms.quotas.in_words())).await.map(drop)
    }

    /// What staff set for one tenant alone.
    pub async fn quota_overrides(&self, tenant: &str) -> Result<Quotas> {
        let select = self.sql("SELECT * FROM tenant_quotas WHERE tenant_id = $1", [tenant.into()]);
        Ok(Quotas::find_by_statement(select).one(&self.reader).await?.unwrap_or_default())
    }

    /// Replaces a tenant's overrides. False if there is no such tenant.
    pub async fn set_quota_overrides(&self, tenant: &str, quotas: Quotas, actor: &Actor) -> Result<bool> {
        let upsert = format!(
            "INSERT INTO tenant_quotas (tenant_id, bots, turns_per_day, tokens_per_month, storage_bytes)
            SELECT id, $2, $3, $4, $5 FROM tenants WHERE id = $1 ON CONFLICT (tenant_id) DO UPDATE SET {SET_QUOTAS}"
        );
        let entry = actor.did(Some(tenant), "quotas.set", tenant, &quotas.in_words());
        self.audited(self.sql(&upsert, quotas.values(tenant)), entry).await
    }

    /// The quotas that hold for a tenant.
    pub async fn quotas(&self, tenant: &str) -> Result<Quotas> {
        let (own, default) = (self.quota_overrides(tenant).await?, self.terms().await?.quotas);
        Ok(Quotas {
            bots: own.bots.or(default.bots),
            turns_per_day: own.turns_per_day.or(default.turns_per_day),
            tokens_per_month: own.tokens_per_month.or(default.tokens_per_month),
            storage_bytes: own.storage_bytes.or(default.storage_bytes),
        })
    }

    /// The turns that have ended since the start of the UTC day that holds `since`.
    pub async fn turns_ended_since(&self, tenant: &str, since: i64) -> Result<u64> {
        let sum = "SELECT CAST(SUM(turns) AS BIGINT) FROM daily_turns WHERE tenant_id = $1 AND day >= $2";
        self.total(sum, [tenant.into(), (since / DAY).into()]).await
    }

    /// Counts a turn that has just ended. The count is the tenant's, so it outlasts the bot and its messages.
    pub(crate) fn counting_turn(&self, turn: i64) -> Statement {
        let upsert = "INSERT INTO daily_turns (tenant_id, day, turns)
            SELECT tenant_id, $2, 1 FROM inbox WHERE seq = $1 AND access IS NOT NULL AND state IN ('done', 'failed')
            ON CONFLICT (tenant_id, day) DO UPDATE SET turns = daily_turns.turns + 1";
        self.sql(upsert, [turn.into(), (now() / DAY).into()])
    }

    /// The bytes of a tenant's texts. Decisions are left out, since strangers can add to them.
    pub async fn stored_bytes(&self, tenant: &str) -> Result<u64> {
        const OWN: &str = "tenant_id = $1";
        const OF_ITS_BOTS: &str = "bot_id IN (SELECT id FROM bots WHERE tenant_id = $1)";
        let mut bytes = 0;
        for (table, text, whose) in [
            ("revisions", "text", OWN),
            ("proposals", "draft", OWN),
            ("list_entries", "list || member", OWN),
            ("tasks", "request || progress", OWN),
            ("kept", "text", OWN),
            ("lines", "text", OF_ITS_BOTS),
            ("chat_log", "text", OF_ITS_BOTS),
        ] {
            let sum = format!("SELECT CAST(SUM(OCTET_LENGTH({text})) AS BIGINT) FROM {table} WHERE {whose}");
            bytes += self.total(&sum, [tenant.into()]).await?;
        }
        Ok(bytes)
    }
}
