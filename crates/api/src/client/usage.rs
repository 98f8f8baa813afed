//! Statistics, usage, quotas and downloads.

use reqwest::Method;
use serde::Serialize;

use super::{Result, TenantClient};
use crate::{
    DecisionFilter, DecisionSearch, Page, Paging, Prices, QuotaReport, StatsPoint, StatsQuery, Usage, UsageQuery,
    UsageRow,
};

impl TenantClient {
    /// Turns, refusals and tokens for every hour or day, oldest first.
    pub async fn stats(&self, query: &StatsQuery) -> Result<Vec<StatsPoint>> {
        self.call(Method::GET, &["stats"]).query(query).items().await
    }

    /// Tokens and money in all, by day and by bot.
    pub async fn usage(&self, query: &UsageQuery) -> Result<Usage> {
        self.call(Method::GET, &["usage"]).query(query).read().await
    }

    /// Tokens and money by bot and chat, the largest first.
    pub async fn usage_by_chat(&self, query: &UsageQuery, paging: &Paging) -> Result<Page<UsageRow>> {
        self.call(Method::GET, &["usage", "chats"]).query(query).query(paging).read().await
    }

    /// The prices that the tenant entered.
    pub async fn prices(&self) -> Result<Prices> {
        self.call(Method::GET, &["prices"]).read().await
    }

    /// Replaces the prices.
    pub async fn put_prices(&self, prices: &Prices) -> Result<Prices> {
        self.call(Method::PUT, &["prices"]).json(prices).read().await
    }

    /// The tenant's quotas, and how much of each is used.
    pub async fn quotas(&self) -> Result<QuotaReport> {
        self.call(Method::GET, &["quotas"]).read().await
    }

    /// The address of usage by bot and chat as CSV, for a link.
    pub fn usage_csv_url(&self, query: &UsageQuery) -> String {
        self.download("usage.csv", query)
    }

    /// The address of decisions as CSV, for a link.
    pub fn decisions_csv_url(&self, filter: &DecisionFilter, search: &DecisionSearch) -> String {
        self.call(Method::GET, &["decisions.csv"]).query(filter).query(search).address()
    }

    /// The address of the audit log as CSV, for a link.
    pub fn audit_csv_url(&self) -> String {
        self.download("audit.csv", &())
    }

    /// The address of all of the tenant's data as JSON lines, for an admin's link.
    pub fn export_url(&self) -> String {
        self.download("export", &())
    }

    fn download(&self, file: &str, query: &impl Serialize) -> String {
        self.call(Method::GET, &[file]).query(query).address()
    }
}
