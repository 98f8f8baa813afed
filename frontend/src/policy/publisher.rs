use std::sync::Arc;

use leptos::prelude::*;
use postern_api::WorkingDraft;
use postern_api::engine::edit::Edit;

use super::Drafter;
use super::review::ReviewDialog;
use crate::remote::Task;
use crate::tenant::Tenant;
use crate::ui::on_leaving_the_page;

/// What is under review.
#[derive(Clone, PartialEq)]
pub enum Origin {
    /// The person's draft.
    Draft,
    /// A step that stands alone, and leaves the draft as it is.
    Step(WorkingDraft),
    /// Such a step, which was to be published with no review, and was refused.
    Held(WorkingDraft),
    /// The text of an earlier revision.
    RollBack(WorkingDraft),
    /// An editor's, with its id.
    Proposal(WorkingDraft, String),
}

/// A change that waits to be reviewed.
#[derive(Clone)]
pub struct Request {
    pub title: String,
    pub origin: Origin,
    pub on_published: Arc<dyn Fn() + Send + Sync>,
}

/// The one way in which pages change the policy.
#[derive(Clone, Copy)]
pub struct Publisher {
    pub(super) draft: Drafter,
    tenant: Tenant,
    request: RwSignal<Option<Request>>,
}

impl Publisher {
    /// A publisher with nothing under review.
    pub fn new(tenant: Tenant) -> Self {
        Self { tenant, draft: Drafter::new(tenant), request: RwSignal::new(None) }
    }

    /// The publisher of the open tenant.
    pub fn current() -> Self {
        expect_context()
    }

    /// Opens a review.
    pub(super) fn open(self, title: String, origin: Origin) {
        self.open_then(title, origin, || ());
    }

    /// Opens a review, and calls `then` if it is published.
    pub(super) fn open_then(self, title: String, origin: Origin, then: impl Fn() + Send + Sync + 'static) {
        self.request.set(Some(Request { title, origin, on_published: Arc::new(then) }));
    }

    /// Opens the review of some edits.
    pub fn review(self, title: String, edits: Vec<Edit>) {
        self.review_then(title, edits, || ());
    }

    /// Opens the review of some edits, and calls `then` if they are published.
    pub fn review_then(self, title: String, edits: Vec<Edit>, then: impl Fn() + Send + Sync + 'static) {
        self.open_then(title, Origin::Step(WorkingDraft { edits, ..Default::default() }), then);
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
                self.open(title, Origin::Held(WorkingDraft { edits, ..Default::default() }));
            }
        });
    }
}

/// Where the [`Publisher`]'s reviews open.
#[component]
pub fn Reviews() -> impl IntoView {
    let Publisher { request, .. } = expect_context();
    let close = Callback::new(move |()| request.set(None));
    on_leaving_the_page(move || close.run(()));
    move || request.get().map(|request| view! { <ReviewDialog request close /> })
}
