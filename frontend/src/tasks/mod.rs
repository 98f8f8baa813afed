//! What people have asked of agents, and how far each task has come.

mod detail;
mod steps;

use std::time::Duration;

use leptos::prelude::*;
use postern_api::{TaskFilter, TaskState, TaskSummary};

use self::detail::TaskDrawer;
use crate::approvals::Headline;
use crate::query::Query;
use crate::remote::Remote;
use crate::tenant::{AdminsOnly, Tenant};
use crate::ui::{Badge, Empty, Filter, Glyph, Loaded, Page, PageTurner, Pager, PinnedFilter, Time, Tone};

/// The tenant's tasks, live.
#[component]
pub fn Tasks() -> impl IntoView {
    let (tenant, query) = (Tenant::current(), Query::current());
    let filter = Memo::new(move |_| TaskFilter {
        bot: query.get("bot"),
        requester: query.get("requester"),
        open: query.get("open").unwrap_or_default(),
    });
    view! {
        <Page title="Tasks" about="Each request for which an agent used tools. You can stop a task; only its requester can steer, pause or forget it.">
            <AdminsOnly>
                <div class="inline-form filters" role="search">
                    <Filter label="Bot" key="bot" all="All bots" options=tenant.bot_options() />
                    <Filter label="State" key="open" all="Open or ended" options=vec![("true".to_owned(), "Only open".to_owned())] />
                    <PinnedFilter key="requester" />
                </div>
                <div class="card">{move || view! { <List filter=filter.get() /> }}</div>
                <TaskDrawer />
            </AdminsOnly>
        </Page>
    }
}

#[component]
fn List(filter: TaskFilter) -> impl IntoView {
    let (tenant, pager) = (Tenant::current(), Pager::new(50));
    let (title, text) = match filter == TaskFilter::default() {
        true => ("No tasks yet", "A request is kept here once an agent uses a tool for it."),
        false => ("Nothing matches", "No task fits all of these filters."),
    };
    // A task starts, and one that only talked ends, with no event.
    let page = Remote::new(move || {
        tenant.tasks.track();
        let (filter, paging) = (filter.clone(), pager.paging());
        tenant.api.call(async move |api| api.tasks(&filter, &paging).await)
    })
    .polled(Duration::from_secs(5));
    view! {
        <ul class="rows" aria-label="Tasks">
            <For each=move || page.get().map(|page| page.items).unwrap_or_default() key=|task| (task.id.clone(), task.state as u8) let:task>
                <Row task />
            </For>
        </ul>
        <Loaded remote=page let:page>
            {page.items.is_empty().then(|| view! { <Empty glyph=Glyph::TASK title text /> })}
            <PageTurner pager next=page.next />
        </Loaded>
    }
}

#[component]
fn Row(task: TaskSummary) -> impl IntoView {
    let query = Query::current();
    let TaskSummary { id, bot, requester, requester_name, place, title, state, created_at, .. } = task;
    view! {
        <li>
            <button class="row" on:click=move |_| query.set("task", &id)>
                <Headline title name=requester_name picture=Tenant::current().picture(requester) place bot />
                <StateBadge state />
                <span class="small roomy-only when"><Time at=created_at /></span>
            </button>
        </li>
    }
}

#[component]
fn StateBadge(state: TaskState) -> impl IntoView {
    let (text, tone) = match state {
        TaskState::Running => ("Running", Tone::Accent),
        TaskState::Waiting => ("Waiting", Tone::Warn),
        TaskState::Paused => ("Paused", Tone::Warn),
        TaskState::Done => ("Done", Tone::Good),
        TaskState::Failed => ("Failed", Tone::Bad),
        TaskState::Stopped => ("Stopped", Tone::Neutral),
    };
    view! { <Badge text tone dot={state == TaskState::Running} /> }
}
