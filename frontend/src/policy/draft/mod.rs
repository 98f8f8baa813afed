//! The changes that someone has made and not published. They outlive a reload.

mod bar;
mod basis;
mod drafted;

pub use bar::DraftBar;
pub use basis::{BasisSelect, basis};
pub use drafted::Drafted;
use js_sys::Promise;
use leptos::prelude::*;
use leptos::wasm_bindgen::JsValue;
use postern_api::engine::edit::Edit;
use postern_api::{DraftView, WorkingDraft};
use serde_json::Value;
use wasm_bindgen_futures::JsFuture;

use super::Publisher;
use super::form::at;
use crate::remote::{Answer, Task};
use crate::storage;
use crate::tenant::Tenant;

/// As many as the server takes at once.
const MOST_EDITS: usize = 100;

/// Adds edits to the open tenant's draft. The draft's bar says so, or says why not.
pub fn add_to_draft(edits: Vec<Edit>) {
    let draft = Drafter::current();
    if draft.is_empty() {
        // The edits are meant for the policy in force, which may be newer than what forms last showed.
        draft.view.set(None);
    }
    draft.add(draft.task, edits, || ());
}

/// Keeps the open tenant's draft.
#[derive(Clone, Copy)]
pub struct Drafter {
    tenant: Tenant,
    work: RwSignal<WorkingDraft>,
    view: RwSignal<Option<DraftView>>,
    /// Settles when the latest change is in. Each waits for the one before, so that none is lost.
    last_change: StoredValue<Promise, LocalStorage>,
    /// For changes that no form reports on.
    task: Task,
}

impl Drafter {
    /// Picks up the draft that this tab had.
    pub fn new(tenant: Tenant) -> Self {
        let key = tenant.path("/draft");
        let work = RwSignal::new(storage::recall(&key).unwrap_or_default());
        let last_change = StoredValue::new_local(Promise::resolve(&JsValue::NULL));
        let draft = Self { tenant, work, view: RwSignal::new(None), last_change, task: Task::new() };
        Effect::new(move || storage::keep(&key, (!draft.is_empty()).then(|| work.get())));
        draft
    }

    /// The open tenant's.
    pub fn current() -> Self {
        Publisher::current().draft
    }

    /// The draft, as the server takes it.
    pub fn work(self) -> WorkingDraft {
        self.work.get()
    }

    /// Whether it is just the policy in force.
    pub fn is_empty(self) -> bool {
        self.work.read().base.is_none()
    }

    /// What the draft holds at `path`. Only below [`Drafted`] is that up to date.
    pub fn at(self, path: &[String]) -> Value {
        self.view.with(|view| Some(at(view.as_ref()?.document.as_ref()?, path).clone())).unwrap_or_default()
    }

    /// The keys of the map at `path`.
    pub fn keys(self, path: &[String]) -> Vec<String> {
        self.view
            .with(|view| Some(at(view.as_ref()?.document.as_ref()?, path).as_object()?.keys().cloned().collect()))
            .unwrap_or_default()
    }

    /// Goes back to the policy in force.
    pub fn clear(self) {
        self.work.set(WorkingDraft::default());
    }

    /// Replaces the whole text.
    pub fn write(self, text: String) {
        let Some(head) = self.tenant.policy.get() else { return };
        let base = self.work.read().base.or(Some(head.revision));
        self.view.set(None);
        self.work.set(match text == head.text {
            true => WorkingDraft::default(),
            false => WorkingDraft { base, text: Some(text), edits: Vec::new() },
        });
    }

    /// Adds edits and calls `then`, unless they would make the policy invalid, which `task` then reports.
    pub fn add(self, task: Task, edits: Vec<Edit>, then: impl FnOnce() + 'static) {
        let only_removes = edits.iter().all(|edit| matches!(edit, Edit::Unset { .. }));
        let lead = if only_removes { "the policy can't do without this: " } else { "" };
        let extend = move |work: &mut WorkingDraft, shown: Option<DraftView>| {
            work.base = work.base.or(shown.as_ref().map(|shown| shown.base));
            if let Some(shown) = shown.filter(|_| work.edits.len() + edits.len() > MOST_EDITS) {
                (work.text, work.edits) = (Some(shown.text), Vec::new());
            }
            work.edits.extend(edits);
        };
        self.change(task, lead, Box::new(extend), Box::new(then));
    }

    /// Stands the draft on the revision in force, so that where both changed something, the draft wins.
    pub fn overrule(self, task: Task) {
        self.change(task, "", Box::new(|work, _| work.base = None), Box::new(|| ()));
    }

    fn change(self, task: Task, lead: &'static str, change: Change, then: Box<dyn FnOnce()>) {
        let (previous, mut release) = (self.last_change.get_value(), None);
        self.last_change.set_value(Promise::new(&mut |resolve, _| release = Some(resolve)));
        let call = async move {
            JsFuture::from(previous).await.ok();
            let refusal = self.attempt(change).await;
            release.and_then(|release| release.call0(&JsValue::NULL).ok());
            refusal
        };
        task.run(call, move |refusal| refusal.map_or_else(then, |cause| task.fail(format!("{lead}{cause}"))));
    }

    /// Keeps a change if the policy stays valid, and otherwise says why it would not.
    async fn attempt(self, change: Change) -> Answer<Option<String>> {
        let Some(before) = self.work.try_get_untracked() else { return Ok(None) };
        let mut work = before.clone();
        change(&mut work, self.view.get_untracked());
        let view = self.tenant.api.client().view_draft(&work).await?;
        if let Some(problem) = view.problems.first() {
            let help = problem.help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
            return Ok(Some(format!("{}{help}", problem.message)));
        }
        if self.work.try_get_untracked() != Some(before) {
            return Ok(Some("the draft was changed meanwhile; try again".into()));
        }
        let is_in_force =
            untrack(|| self.tenant.policy.with(|head| head.revision == view.base && head.text == view.text));
        let is_in_force = is_in_force == Some(true);
        self.work.set(if is_in_force {
            WorkingDraft::default()
        } else {
            WorkingDraft { base: Some(view.base), ..work }
        });
        self.view.set(Some(view));
        Ok(None)
    }
}

/// Changes a draft, given how it was last shown.
type Change = Box<dyn FnOnce(&mut WorkingDraft, Option<DraftView>)>;
