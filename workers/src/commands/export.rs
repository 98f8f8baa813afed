//! A task as its requester gets it.

use postern_store::{cards, now, tasks};
use postern_tasks::{Request, json_block};
use serde_json::json;

/// The whole task, as a block of JSON. Its steps are left out unless all of their sources are still open.
pub(crate) fn export(task: &tasks::Model, cards: &[cards::Model], is_open: bool) -> String {
    let request: Option<Request> = serde_json::from_str(&task.request).ok();
    let cards = cards.iter().map(|card| {
        json!({
            "id": card.id, "kind": card.kind.name(), "state": card.state_at(now()).name(),
            "decided_by": card.decider(), "answer": card.answer,
        })
    });
    json_block(&json!({
        "id": task.id,
        "requester": task.requester,
        "place": task.place,
        "state": task.state.name(),
        "approval_mode": if task.asks || task.co_steered { "ask" } else { "inherit" },
        "collaborators": task.collaborators.split_whitespace().collect::<Vec<_>>(),
        "tokens": task.tokens,
        "request": request.iter().flat_map(Request::messages).map(|message| &message.body).collect::<Vec<_>>(),
        "steps": task.progress().filter(|_| is_open).map(|progress| progress.steps),
        "steps_withheld": (!is_open).then_some("Something that they used was deleted, or is no longer open to you."),
        "cards": cards.collect::<Vec<_>>(),
    }))
}
