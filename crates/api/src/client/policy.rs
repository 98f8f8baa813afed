//! The policy and its history.
//!
//! A publication that names a `base` revision fails with `policy_stale` unless that one is still in force.
//! One that widens fails with `policy_widens` unless `widen` is set.

use postern_policy::{Decision, Warning, edit::Edit, who};
use reqwest::{Method, header};

use super::{ClientError, Result, TenantClient, transport::unreadable};
use crate::{
    Comparison, Consent, Draft, Edits, ImportFile, Imported, Page, Paging, PolicyText, Published, Review, Revision,
    RevisionInfo, Simulation,
};

impl TenantClient {
    /// The policy in force.
    pub async fn policy(&self) -> Result<PolicyText> {
        let response = self.call(Method::GET, &["policy"]).send().await?;
        let etag = response.headers().get(header::ETAG).and_then(|etag| etag.to_str().ok());
        // A proxy that compresses the response marks its tag as weak.
        let revision = etag.and_then(|etag| etag.trim_start_matches("W/").trim_matches('"').parse().ok());
        let revision = revision.ok_or_else(|| ClientError::Unreadable("it names no revision".to_owned()))?;
        // `text()` would drop a byte order mark.
        let text = String::from_utf8_lossy(&response.bytes().await.map_err(unreadable)?).into_owned();
        Ok(PolicyText { revision, text })
    }

    /// Publishes a whole policy.
    pub async fn put_policy(&self, text: &str, base: Option<i64>, widen: bool) -> Result<Published> {
        self.call(Method::PUT, &["policy"]).query(&Consent { widen }).if_match(base).yaml(text).read().await
    }

    /// Publishes the policy in force with `edits` applied.
    pub async fn edit_policy(&self, edits: Vec<Edit>, base: Option<i64>, widen: bool) -> Result<Published> {
        let call = self.call(Method::POST, &["policy", "edits"]);
        call.query(&Consent { widen }).if_match(base).json(&Edits { edits }).read().await
    }

    /// Publishes an earlier revision's text as a new revision.
    pub async fn roll_back(&self, revision: i64, base: Option<i64>, widen: bool) -> Result<Published> {
        let call = self.call(Method::POST, &["policy", "revisions", &revision.to_string(), "roll-back"]);
        call.query(&Consent { widen }).if_match(base).read().await
    }

    /// Says what publishing a draft would do.
    pub async fn review(&self, draft: &Draft) -> Result<Review> {
        self.call(Method::POST, &["policy", "review"]).json(draft).read().await
    }

    /// The policy in force as JSON, with the field names of its YAML.
    pub async fn policy_document(&self) -> Result<serde_json::Value> {
        self.call(Method::GET, &["policy", "document"]).read().await
    }

    /// The doctor's warnings about the policy in force, given what is known of the bots.
    pub async fn warnings(&self) -> Result<Vec<Warning>> {
        self.call(Method::GET, &["policy", "warnings"]).items().await
    }

    /// Decides an event, and says why.
    pub async fn explain(&self, simulation: &Simulation) -> Result<Decision> {
        self.call(Method::POST, &["policy", "explain"]).json(simulation).read().await
    }

    /// Who is admitted at a place, and to what.
    pub async fn who_at(&self, place: &who::Place) -> Result<who::Admissions> {
        self.call(Method::POST, &["policy", "who", "place"]).json(place).read().await
    }

    /// Where a person is admitted, and to what.
    pub async fn where_for(&self, person: &who::Person) -> Result<who::Admissions> {
        self.call(Method::POST, &["policy", "who", "person"]).json(person).read().await
    }

    /// The policy's history, newest first.
    pub async fn revisions(&self, paging: &Paging) -> Result<Page<RevisionInfo>> {
        self.call(Method::GET, &["policy", "revisions"]).query(paging).read().await
    }

    /// One revision.
    pub async fn revision(&self, revision: i64) -> Result<Revision> {
        self.call(Method::GET, &["policy", "revisions", &revision.to_string()]).read().await
    }

    /// What changed from one revision to another. Revision 0 is the text that a tenant starts from.
    pub async fn compare(&self, from: i64, to: i64) -> Result<Comparison> {
        self.call(Method::GET, &["policy", "revisions", &from.to_string(), "diff", &to.to_string()]).read().await
    }

    /// Turns another gateway's settings into a policy, without publishing it.
    pub async fn import(&self, file: &ImportFile) -> Result<Imported> {
        self.call(Method::POST, &["policy", "import"]).json(file).read().await
    }
}
