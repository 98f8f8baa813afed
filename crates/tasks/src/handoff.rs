//! Moves an inactive task to the place where its requester now is.

use postern_chat::{Message, tools::Requester};
use postern_gate::{Admitted, Options, Result, Route, Viewers, actor_of, origin_of, to_json};
use postern_policy::{Event, TaskMode};
use postern_store::{
    cards,
    tasks::{self, CallState, Handoff, Progress, State},
};

use crate::{Request, Standing, Turn, request::place_of};

/// Moves its requester's `task` to where they `asked`, or says why it stays. From then on it is private.
pub async fn hand_off(turn: Turn<'_>, task: &tasks::Model, asked: &Admitted) -> Result<Result<(), &'static str>> {
    let (gate, bot) = (turn.gate, turn.bot);
    let (Ok(old), Some(mut progress)) = (serde_json::from_str::<Request>(&task.request), task.progress()) else {
        return Ok(Err("I can't read it."));
    };
    if let Some(obstacle) = obstacle(task, &progress, &gate.store.cards_of(task).await?) {
        return Ok(Err(obstacle));
    }
    let event = Event { command: None, at: None, ..asked.message.event.clone() };
    let standing = Standing::of(turn, &event).await?;
    if standing.ruling()?.agent.is_none() {
        return Ok(Err("I don't answer you here."));
    }
    progress.sources.insert(origin_of(&old.last.message));
    let reader = Requester { event: &standing.event, address: &asked.message.address };
    if !gate.audience(bot, standing.policy()?, reader, Viewers::Reader).bars(&progress.sources).await?.is_empty() {
        return Ok(Err("Something that it has used was deleted, or is no longer open to you."));
    }
    let route = match asked.aside.clone().filter(|aside| aside.private && event.chat.is_some()) {
        Some(aside) => Route::Aside { aside },
        None => match bot.private_address(&asked.message).await {
            Ok(address) => Route::Open(address),
            Err(_) => return Ok(Err("I can't reach your DM, where it would answer.")),
        },
    };
    let last = Admitted {
        message: Message { event, body: "(I have moved this task here.)".to_owned(), ..asked.message.clone() },
        options: Options { ephemeral: true, ..Options::default() },
        aside: if let Route::Aside { aside } = &route { Some(aside.clone()) } else { None },
        ..asked.clone()
    };
    let text = asked.message.body.trim();
    let to = Handoff {
        shard: turn.hold.claimant.fence.shard,
        queue: to_json(&asked.message.address),
        conversation: to_json(&route),
        place: place_of(&last.message.event),
        request: to_json(&Request { earlier: old.messages().cloned().collect(), last, seqs: old.seqs }),
        progress,
        instruction: if text.is_empty() { "Go on." } else { text }.to_owned(),
        asks: asked.options.approval_mode.map_or(task.asks, |mode| mode == TaskMode::Ask),
    };
    let moved = gate.store.hand_off(task, &to, &actor_of(&standing.event, &asked.message.display_name)).await?;
    gate.task_changed(task).await;
    Ok(moved.then_some(()).ok_or("It is still busy. Please try again in a moment."))
}

fn obstacle(task: &tasks::Model, progress: &Progress, cards: &[cards::Model]) -> Option<&'static str> {
    if progress.calls().any(|call| matches!(call.state, CallState::Started | CallState::Unknown)) {
        Some("The outcome of one of its calls is unknown. Settle that first.")
    } else if cards.iter().any(|card| card.state == cards::State::Pending) {
        Some("One of its cards waits for a decision.")
    } else {
        match task.state {
            State::Running | State::Waiting => Some("It is running. Pause it first."),
            State::Stopped => Some("It was stopped."),
            State::Paused | State::Done | State::Failed => None,
        }
    }
}
