//! Decisions, incidents and the audit log.

use reqwest::Method;

use super::{Result, TenantClient};
use crate::{AuditEntry, DecisionDetail, DecisionFilter, Incident, LoggedDecision, Page, Paging};

impl TenantClient {
    /// Decisions, newest first.
    pub async fn decisions(&self, filter: &DecisionFilter, paging: &Paging) -> Result<Page<LoggedDecision>> {
        self.call(Method::GET, &["decisions"]).query(filter).query(paging).read().await
    }

    /// One decision, with its trace and what came of it.
    pub async fn decision(&self, id: &str) -> Result<DecisionDetail> {
        self.call(Method::GET, &["decisions", id]).read().await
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
