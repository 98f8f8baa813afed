//! Tasks. An admin may read and stop one; all else is for its requester, in the chat.

use actix_web::{
    HttpResponse, get,
    http::StatusCode,
    post,
    web::{Data, Json},
};
use postern_api::{CallState, Page, Paging, TaskCall, TaskDetail, TaskFilter, TaskStep, TaskSummary};
use postern_policy::TaskMode;
use postern_store::tasks::{self, Call, Progress, Step};

use super::approvals;
use crate::{
    auth::Admin,
    error::{ApiError, Result},
    input::{Key, Params},
    state::State,
    wire,
};

/// List tasks, newest first. One that used no tool is deleted when it ends.
#[utoipa::path(tag = "tasks", params(TaskFilter, Paging), responses((status = 200, body = Page<TaskSummary>)))]
#[get("/tasks")]
pub async fn list_tasks(
    admin: Admin,
    state: Data<State>,
    Params(filter): Params<TaskFilter>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<TaskSummary>>> {
    let bot_id = match &filter.bot {
        Some(name) => Some(state.store().bot(&admin.tenant, name).await?.ok_or_else(|| ApiError::not_found("bot"))?.id),
        None => None,
    };
    let filter = tasks::Filter {
        bot_id,
        requester: filter.requester.map(|id| id.to_string()),
        open_only: filter.open,
        before: wire::id_cursor(&paging)?.map(str::to_owned),
        ..tasks::Filter::default()
    };
    let _lane = state.lanes.enter(&admin.tenant).await;
    let rows = state.store().tasks(&admin.tenant, &filter, wire::rows_for(&paging).into()).await?;
    Ok(Json(wire::page(rows.into_iter().map(summary).collect::<Result<_>>()?, &paging, |task| task.id.clone())))
}

/// Get a whole task, with its steps and cards. This is also its export.
#[utoipa::path(tag = "tasks", responses((status = 200, body = TaskDetail)))]
#[get("/tasks/{id}")]
pub async fn get_task(admin: Admin, state: Data<State>, id: Key<String>) -> Result<Json<TaskDetail>> {
    let task = saved(&admin, &state, &id.0).await?;
    let cards = state.store().cards_of(&task).await?.into_iter().map(approvals::describe).collect::<Result<_>>()?;
    let steps = wire::json::<Progress>(&task.progress)?.steps.into_iter().map(|step| match step {
        Step::Agent { text, calls } => TaskStep::Agent { text, calls: calls.into_iter().map(report).collect() },
        Step::Requester { text } => TaskStep::Requester { text },
    });
    Ok(Json(TaskDetail { task: summary(task)?, steps: steps.collect(), cards }))
}

/// Stop a task, and withdraw its cards. A call that has started may still finish.
#[utoipa::path(tag = "tasks", responses((status = 204)))]
#[post("/tasks/{id}/stop")]
pub async fn stop_task(admin: Admin, state: Data<State>, id: Key<String>) -> Result<HttpResponse> {
    if !state.gate.stop_task(&saved(&admin, &state, &id.0).await?, &admin.actor()).await? {
        return Err(ApiError::new(StatusCode::CONFLICT, "task_ended", "this task has already ended"));
    }
    Ok(HttpResponse::NoContent().finish())
}

async fn saved(admin: &Admin, state: &State, id: &str) -> Result<tasks::Model> {
    state.store().task(&admin.tenant, id).await?.ok_or_else(|| ApiError::not_found("task"))
}

fn summary(task: tasks::Model) -> Result<TaskSummary> {
    Ok(TaskSummary {
        short_id: task.short_id().to_owned(),
        id: task.id,
        bot: task.bot,
        requester: wire::word(&task.requester)?,
        requester_name: task.requester_name,
        place: task.place,
        title: task.title,
        mode: if task.asks { TaskMode::Ask } else { TaskMode::Inherit },
        state: wire::word(&task.state.name())?,
        open: task.state.is_open(),
        tokens: task.tokens,
        created_at: wire::time(task.created_at),
        updated_at: wire::time(task.updated_at),
    })
}

fn report(call: Call) -> TaskCall {
    let state = match call.state {
        tasks::CallState::Pending => CallState::Pending,
        tasks::CallState::Started => CallState::Started,
        tasks::CallState::Unknown => CallState::Unknown,
        tasks::CallState::Done => CallState::Done,
        tasks::CallState::Failed => CallState::Failed,
        tasks::CallState::Refused => CallState::Refused,
        tasks::CallState::Denied => CallState::Denied,
        tasks::CallState::Expired => CallState::Expired,
        tasks::CallState::Skipped => CallState::Skipped,
    };
    TaskCall {
        tool: call.tool,
        arguments: call.arguments,
        state,
        result: call.state.has_ended().then_some(call.result),
        card: call.card,
        started_at: call.started_at.map(wire::time),
    }
}
