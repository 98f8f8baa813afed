use std::time::Duration;

use leptos::prelude::*;
use postern_api::engine::TaskMode;
use postern_api::{Role, TaskDetail, TaskState, TaskSummary};

use super::StateBadge;
use super::steps::{Cards, Steps};
use crate::approvals::Requester;
use crate::query::Query;
use crate::remote::{Remote, every};
use crate::tenant::{Only, Tenant};
use crate::ui::{Button, Confirmer, Dialog, Download, LinkButton, Loaded, Time, Verbatim};

/// Shows the task that the address names, if it names one.
#[component]
pub fn TaskDrawer() -> impl IntoView {
    let (tenant, query) = (Tenant::current(), Query::current());
    let id = Memo::new(move |_| query.get::<String>("task"));
    move || {
        let id = id.get()?;
        let detail = Remote::new(move || {
            tenant.tasks.track();
            let id = id.clone();
            tenant.api.call(async move |api| api.task(&id).await)
        });
        // No event tells of each step.
        every(Duration::from_secs(2), move || {
            if untrack(|| detail.with(|detail| detail.task.state)) == Some(TaskState::Running) {
                detail.reload();
            }
        });
        Some(view! {
            <Dialog title="Task" look="drawer" on_close=move || query.set("task", "")>
                <Loaded remote=detail let:detail><Detail detail /></Loaded>
            </Dialog>
        })
    }
}

#[component]
fn Detail(detail: TaskDetail) -> impl IntoView {
    let (tenant, confirmer) = (Tenant::current(), expect_context::<Confirmer>());
    let export = serde_json::to_string_pretty(&detail).unwrap_or_default();
    let TaskDetail { task, steps, cards } = detail;
    let TaskSummary { id, short_id, bot, requester, requester_name, place, title, mode, state, open, .. } = task;
    let (heading, file_name) = (format!("Task {short_id}"), format!("task-{id}.json"));
    let stop = Callback::new(move |()| {
        let id = id.clone();
        let consequence = "Its cards are withdrawn, and it can't be resumed. A call that has started may still finish.";
        confirmer.ask("Stop", &format!("task {short_id}"), consequence, move || {
            let id = id.clone();
            tenant.api.call(async move |api| api.stop_task(&id).await)
        });
    });
    let mode = match mode {
        TaskMode::Ask => "Asks before every change",
        TaskMode::Inherit => "Asks as the policy says",
    };
    view! {
        <div class="stack loose">
            <div class="stack tight">
                <div class="cluster"><StateBadge state /><h2>{heading}</h2></div>
                <blockquote class="said"><Verbatim text=title /></blockquote>
            </div>
            <dl class="facts">
                <Requester id=requester name=requester_name place bot />
                <dt>"Started"</dt><dd><Time at=task.created_at /></dd>
                <dt>"Mode"</dt><dd>{mode}</dd>
                <dt>"Tokens"</dt><dd>{task.tokens}</dd>
            </dl>
            <Steps steps />
            <Cards cards />
            <div class="cluster">
                {open.then(|| view! { <Only role=Role::Admin><Button label="Stop" look="danger" on_press=stop /></Only> })}
                <Download label="Download JSON" file_name text=export />
                <LinkButton label="All from this person" href=tenant.path(&format!("/tasks?requester={requester}")) />
            </div>
        </div>
    }
}
