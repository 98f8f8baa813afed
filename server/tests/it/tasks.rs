//! Tasks, as an admin reads and stops them.

use postern_api::{CallState, CardState, Paging, TaskFilter, TaskState, TaskStep};
use postern_store::cards::Kind;
use serde_json::json;

use crate::support::{App, MEMBER, OWNER, page, refund, refusal, typed};

#[tokio::test]
async fn tasks_are_filtered_and_paged() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    tenant.api.put_bot("discord", &tenant.settings("discord")).await.unwrap();
    let older = app.waiting_task(&tenant, 1, OWNER, Kind::Ask).await.task;
    let newer = app.waiting_task(&tenant, 2, MEMBER, Kind::Review).await.task;
    tenant.api.stop_task(&newer).await.unwrap();
    for (filter, expected) in [
        (json!({ "bot": "telegram" }), vec![&newer, &older]),
        (json!({ "bot": "discord" }), vec![]),
        (json!({ "requester": format!("tg:user:{MEMBER}") }), vec![&newer]),
        (json!({ "open": true }), vec![&older]),
    ] {
        let tasks = tenant.api.tasks(&typed(filter), &Paging::default()).await.unwrap().items;
        assert_eq!(Vec::from_iter(tasks.iter().map(|task| &task.id)), expected);
    }
    let next = tenant.api.tasks(&TaskFilter::default(), &page(1, None)).await.unwrap().next;
    assert_eq!(tenant.api.tasks(&TaskFilter::default(), &page(1, next)).await.unwrap().items[0].id, older);
    tenant.raw.get(&tenant.path("/tasks?requester=kim")).await.refused(400, "bad_request");
    tenant.raw.get(&tenant.path("/tasks?bot=missing")).await.refused(404, "not_found");
}

#[tokio::test]
async fn a_task_shows_each_call_and_card() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    let waiting = app.waiting_task(&tenant, 1, OWNER, Kind::Ask).await;
    let detail = tenant.api.task(&waiting.task).await.unwrap();
    assert_eq!(
        (detail.task.title.as_str(), detail.task.state, detail.task.tokens),
        ("refund Kim", TaskState::Waiting, 42)
    );
    let [TaskStep::Agent { calls, .. }] = detail.steps.as_slice() else { panic!("{detail:?}") };
    let ends = Vec::from_iter(calls.iter().map(|call| (call.state, call.result.as_deref())));
    assert_eq!(ends, [(CallState::Done, Some("gold")), (CallState::Pending, None)]);
    assert_eq!((&calls[1].arguments, calls[1].card.as_ref()), (&refund(), Some(&detail.cards[0].id)));
}

#[tokio::test]
async fn stopping_a_task_withdraws_its_card_and_works_once() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    let waiting = app.waiting_task(&tenant, 1, MEMBER, Kind::Review).await;
    tenant.api.stop_task(&waiting.task).await.unwrap();
    assert_eq!(tenant.audited().await.last().unwrap(), "task.stop");
    let detail = tenant.api.task(&waiting.task).await.unwrap();
    assert_eq!(
        (detail.task.state, detail.task.open, detail.cards[0].state),
        (TaskState::Stopped, false, CardState::Withdrawn)
    );

    let again = refusal(tenant.api.stop_task(&waiting.task).await);
    assert_eq!((again.status, again.code.as_str()), (409, "task_ended"));
    assert_eq!(refusal(tenant.api.decide_approval(&waiting.card, true, None).await).code, "not_pending");
}

#[tokio::test]
async fn another_tenant_can_neither_see_nor_end_a_task_or_its_approval() {
    let app = App::start().await;
    let (ours, theirs) = (app.tenant("ours").await, app.tenant("theirs").await.with_bot().await);
    let waiting = app.waiting_task(&theirs, 1, OWNER, Kind::Ask).await;
    for problem in [
        refusal(ours.api.task(&waiting.task).await),
        refusal(ours.api.stop_task(&waiting.task).await),
        refusal(ours.api.decide_approval(&waiting.card, true, None).await),
    ] {
        assert_eq!(problem.status, 404);
    }
    for path in ["/tasks", "/approvals", "/approvals?state=decided"] {
        assert_eq!(ours.raw.get(&ours.path(path)).await.json()["items"], json!([]), "{path}");
    }
    assert_eq!(theirs.api.task(&waiting.task).await.unwrap().cards[0].state, CardState::Pending);
}
