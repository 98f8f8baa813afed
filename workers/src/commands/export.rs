//! A task as its requester gets it.

use postern_store::{cards, now, tasks};
use postern_tasks::{Request, json_block};
use serde_json::json;

/// The whole task, as a block of JSON.
pub(crate) fn export(task: &tasks::Model, cards: &[cards::Model]) -> String {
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
        "approval_mode": if task.asks { "ask" } else { "inherit" },
        "tokens": task.tokens,
        "request": request.iter().flat_map(Request::messages).map(|message| &message.body).collect::<Vec<_>>(),
        "steps": task.progress().map(|progress| progress.steps),
        "cards": cards.collect::<Vec<_>>(),
    }))
}
