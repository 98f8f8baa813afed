use std::sync::Arc;

use leptos::prelude::*;
use postern_api::Draft;
use postern_api::engine::edit::Edit;

use super::review::ReviewDialog;
use crate::remote::Task;
use crate::tenant::Tenant;
use crate::ui::on_leaving_the_page;

/// Where a proposal comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// Edits, which apply to whichever revision is in force.
    Form,
    /// Such edits, which were to be published with no review, and were refused.
    Held,
    /// A whole text, which began as this revision.
    Editor { base: i64 },
    /// The text of an earlier revision.
    RollBack { revision: i64 },
}

/// A change that waits to be reviewed.
#[derive(Clone)]
pub struct Proposal {
    pub title: String,
    pub draft: Draft,
    pub origin: Origin,
    pub on_published: Arc<dyn Fn() + Send + Sync>,
}

/// The one way in which pages change the policy.
#[derive(Clone, Copy)]
pub struct Publisher {
    tenant: Tenant,
    proposal: RwSignal<Option<Proposal>>,
}

impl Publisher {
    /// A publisher with nothing under review.
    pub fn new(tenant: Tenant) -> Self {
        Self { tenant, proposal: RwSignal::new(None) }
    }

    /// The publisher of the open tenant.
    pub fn current() -> Self {
        expect_context()
    }

    /// Opens the review of a proposal.
    pub fn propose(self, proposal: Proposal) {
        self.proposal.set(Some(proposal));
    }

    /// Opens the review of some edits.
    pub fn review(self, title: String, edits: Vec<Edit>) {
        self.review_then(title, edits, || ());
    }

    /// Opens the review of some edits, and calls `then` if they are published.
    pub fn review_then(self, title: String, edits: Vec<Edit>, then: impl Fn() + Send + Sync + 'static) {
        self.propose_edits(title, edits, Origin::Form, then);
    }

    fn propose_edits(self, title: String, edits: Vec<Edit>, origin: Origin, then: impl Fn() + Send + Sync + 'static) {
        let draft = Draft { text: None, edits };
        self.propose(Proposal { title, draft, origin, on_published: Arc::new(then) });
    }

    /// Publishes edits at once if nothing stands in their way, and otherwise opens their review, which says what does.
    pub fn apply(self, task: Task, title: String, edits: Vec<Edit>) {
        let attempt = edits.clone();
        let call = self.tenant.api.call(async move |api| match api.edit_policy(attempt, None, false).await {
            Err(error) if error.problem().is_some() => Ok(false),
            answer => answer.map(|_| true),
        });
        task.change(call, move |published| {
            if !published {
                self.propose_edits(title, edits, Origin::Held, || ());
            }
        });
    }
}

/// Where the [`Publisher`]'s reviews open.
#[component]
pub fn Reviews() -> impl IntoView {
    let Publisher { proposal, .. } = expect_context();
    let close = Callback::new(move |()| proposal.set(None));
    on_leaving_the_page(move || close.run(()));
    move || proposal.get().map(|proposal| view! { <ReviewDialog proposal close /> })
}
