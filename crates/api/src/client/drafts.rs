//! Drafts and proposals. Pass the default [`WorkingDraft`] to ask about the policy in force.

use postern_policy::Event;
use reqwest::Method;

use super::{Call, Result, TenantClient};
use crate::{
    AgentReach, DraftView, MatrixPlace, MatrixQuery, Page, Paging, PlaceRule, Proposal, ProposalDecision,
    ProposalDetail, ProposalFilter, Replay, Review, RulePlace, RuleQuery, Submission, Submitted, Trial, TrialResult,
    WorkingDraft,
};

impl TenantClient {
    /// A draft's text and JSON, with its problems.
    pub async fn view_draft(&self, draft: &WorkingDraft) -> Result<DraftView> {
        self.of_draft("view").json(draft).read().await
    }

    /// The rule of each place, in their order, with the level that each field's value comes from.
    pub async fn rules(&self, draft: &WorkingDraft, places: Vec<RulePlace>) -> Result<Vec<PlaceRule>> {
        self.of_draft("rules").json(&RuleQuery { draft: draft.clone(), places }).items().await
    }

    /// Each agent's capabilities and memory reach.
    pub async fn agent_reach(&self, draft: &WorkingDraft) -> Result<Vec<AgentReach>> {
        self.of_draft("agents").json(draft).items().await
    }

    /// Who can do what, place by place.
    pub async fn matrix(&self, query: &MatrixQuery, paging: &Paging) -> Result<Page<MatrixPlace>> {
        self.of_draft("matrix").query(paging).json(query).read().await
    }

    /// Decides an event, and says why.
    pub async fn simulate(&self, draft: &WorkingDraft, event: Event) -> Result<TrialResult> {
        self.of_draft("simulate").json(&Trial { draft: draft.clone(), event }).read().await
    }

    /// Merges a draft with the revision in force, and says what publishing it would do.
    pub async fn review_draft(&self, draft: &WorkingDraft) -> Result<Review> {
        self.of_draft("review").json(draft).read().await
    }

    /// Decides the last seven days' messages again under a draft.
    pub async fn replay(&self, draft: &WorkingDraft) -> Result<Replay> {
        self.of_draft("replay").json(draft).read().await
    }

    /// Publishes a draft or, if it is an editor's and widens, proposes it.
    pub async fn submit_draft(&self, submission: &Submission) -> Result<Submitted> {
        self.of_draft("submit").json(submission).read().await
    }

    /// The proposals that wait for an admin, or all, newest first.
    pub async fn proposals(&self, pending: bool, paging: &Paging) -> Result<Page<Proposal>> {
        self.call(Method::GET, &["policy", "proposals"]).query(&ProposalFilter { pending }).query(paging).read().await
    }

    /// One proposal, with its draft.
    pub async fn proposal(&self, id: &str) -> Result<ProposalDetail> {
        self.call(Method::GET, &["policy", "proposals", id]).read().await
    }

    /// Publishes or rejects a pending proposal.
    pub async fn decide_proposal(&self, id: &str, decision: &ProposalDecision) -> Result<Proposal> {
        self.call(Method::POST, &["policy", "proposals", id, "decision"]).json(decision).read().await
    }

    /// Takes back one of the caller's own pending proposals.
    pub async fn withdraw_proposal(&self, id: &str) -> Result<()> {
        self.call(Method::DELETE, &["policy", "proposals", id]).done().await
    }

    fn of_draft(&self, question: &str) -> Call<'_> {
        self.call(Method::POST, &["policy", "draft", question])
    }
}
