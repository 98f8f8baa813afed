//! Decisions, incidents and the audit log.

use reqwest::Method;

use super::{Result, TenantClient};
use crate::{
    AuditEntry, DecisionDetail, DecisionFilter, DecisionSearch, DirectoryEntry, DirectoryFilter, Incident,
    LoggedDecision, Page, Paging, Remedies,
};

impl TenantClient {
    /// Decisions, newest first.
    pub async fn decisions(&self, filter: &DecisionFilter, paging: &Paging) -> Result<Page<LoggedDecision>> {
        self.search_decisions(filter, &DecisionSearch::default(), paging).await
    }

    /// Decisions in a channel, or on the message that a link leads to.
    pub async fn search_decisions(
        &self,
        filter: &DecisionFilter,
        search: &DecisionSearch,
        paging: &Paging,
    ) -> Result<Page<LoggedDecision>> {
        self.call(Method::GET, &["decisions"]).query(filter).query(search).query(paging).read().await
    }

    /// One decision, with its trace and what came of it.
    pub async fn decision(&self, id: &str) -> Result<DecisionDetail> {
        self.call(Method::GET, &["decisions", id]).read().await
    }

    /// The edits that would change a decision's outcome, each checked by deciding again.
    pub async fn remedies(&self, id: &str) -> Result<Remedies> {
        self.call(Method::GET, &["decisions", id, "remedies"]).read().await
    }

    /// The people and places that the bots have seen, by name.
    pub async fn directory(&self, filter: &DirectoryFilter, paging: &Paging) -> Result<Page<DirectoryEntry>> {
        self.call(Method::GET, &["directory"]).query(filter).query(paging).read().await
    }

    /// Where the picture of a person or chat in the directory is, for a browser to load.
    pub fn avatar_url(&self, id: postern_policy::Id) -> String {
        self.call(Method::GET, &["directory", &id.to_string(), "avatar"]).address()
    }

    /// The latest incidents, newest first.
    pub async fn incidents(&self) -> Result<Vec<Incident>> {
        self.call(Method::GET, &["incidents"]).items().await
    }

    /// Changes, newest first.
    pub async fn audit(&self, paging: &Paging) -> Result<Page<AuditEntry>> {
        self.call(Method::GET, &["audit"]).query(paging).read().await
    }

    /// The stream of [`LiveEvent`](crate::LiveEvent)s, for an `EventSource`.
    pub fn events_url(&self) -> String {
        self.client.url(&["tenants", self.id(), "events"]).into()
    }
}
