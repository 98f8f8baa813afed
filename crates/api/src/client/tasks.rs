//! Tasks and approvals.

use reqwest::Method;

use super::{Result, TenantClient};
use crate::{
    Approval, ApprovalDecision, ApprovalFilter, ApprovalStage, Page, Paging, TaskDetail, TaskFilter, TaskSummary,
};

impl TenantClient {
    /// The approvals that are pending, or else the rest, newest first.
    pub async fn approvals(&self, pending: bool, paging: &Paging) -> Result<Page<Approval>> {
        let state = if pending { ApprovalStage::Pending } else { ApprovalStage::Decided };
        self.call(Method::GET, &["approvals"]).query(&ApprovalFilter { state }).query(paging).read().await
    }

    /// Approves or denies a pending approval. A correction goes with a denial.
    pub async fn decide_approval(&self, id: &str, approve: bool, correction: Option<&str>) -> Result<Approval> {
        let decision = ApprovalDecision { approve, correction: correction.map(str::to_owned) };
        self.call(Method::POST, &["approvals", id, "decision"]).json(&decision).read().await
    }

    /// Tasks, newest first.
    pub async fn tasks(&self, filter: &TaskFilter, paging: &Paging) -> Result<Page<TaskSummary>> {
        self.call(Method::GET, &["tasks"]).query(filter).query(paging).read().await
    }

    /// A whole task, with its steps and cards.
    pub async fn task(&self, id: &str) -> Result<TaskDetail> {
        self.call(Method::GET, &["tasks", id]).read().await
    }

    /// Stops a task that has not ended, and withdraws its cards.
    pub async fn stop_task(&self, id: &str) -> Result<()> {
        self.call(Method::POST, &["tasks", id, "stop"]).done().await
    }
}
