use leptos::prelude::*;
use postern_api::{CallState, Card, TaskCall, TaskStep};

use crate::approvals::{CardBadge, card_kind, card_tools};
use crate::ui::{Arguments, Badge, Tone, Verbatim};

/// What the agent said and called, and what the requester added.
#[component]
pub fn Steps(steps: Vec<TaskStep>) -> impl IntoView {
    let step = |step| {
        let (by, text, calls) = match step {
            TaskStep::Agent { text, calls } => ("The agent", text, calls),
            TaskStep::Requester { text } => ("The requester", text, Vec::new()),
        };
        view! {
            <li class="stack tight">
                <p class="small">{by}</p>
                {(!text.is_empty()).then(|| view! { <p><Verbatim text /></p> })}
                {calls.into_iter().map(|call| view! { <Call call /> }).collect_view()}
            </li>
        }
    };
    (!steps.is_empty()).then(|| {
        view! { <section class="stack tight"><h3>"Steps"</h3><ol class="trace">{steps.into_iter().map(step).collect_view()}</ol></section> }
    })
}

#[component]
fn Call(call: TaskCall) -> impl IntoView {
    let TaskCall { tool, arguments, state, result, .. } = call;
    let (text, tone) = match state {
        CallState::Pending => ("Not run yet", Tone::Neutral),
        CallState::Started => ("Started", Tone::Accent),
        CallState::Unknown => ("Outcome unknown", Tone::Warn),
        CallState::Done => ("Done", Tone::Good),
        CallState::Failed => ("Failed", Tone::Bad),
        CallState::Refused => ("Refused", Tone::Bad),
        CallState::Denied => ("Denied", Tone::Bad),
        CallState::Expired => ("Expired", Tone::Neutral),
        CallState::Skipped => ("Skipped", Tone::Neutral),
    };
    view! {
        <p class="cluster"><strong><Verbatim text=tool /></strong><Badge text tone /></p>
        <Arguments arguments />
        {result.map(|text| view! { <details><summary>"Result"</summary><pre class="data"><Verbatim text /></pre></details> })}
    }
}

/// What the task asked of people, and what they said.
#[component]
pub fn Cards(cards: Vec<Card>) -> impl IntoView {
    let row = |card: Card| {
        let tools = card_tools(&card);
        let Card { kind, state, decider, correction, answer, .. } = card;
        view! {
            <li class="row">
                <div class="grow">
                    <p><Verbatim text=tools /></p>
                    <p class="small">{card_kind(kind)} {decider.map(|text| view! { " · " <Verbatim text /> })}</p>
                    {correction.or(answer).map(|text| view! { <p class="muted">"“" <Verbatim text /> "”"</p> })}
                </div>
                <CardBadge state />
            </li>
        }
    };
    (!cards.is_empty()).then(|| {
        view! { <section class="stack tight"><h3>"Cards"</h3><ul class="card rows">{cards.into_iter().map(row).collect_view()}</ul></section> }
    })
}
