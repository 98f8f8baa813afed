use leptos::prelude::*;
use postern_api::TurnReport;

use crate::ui::{Badge, Prose, Tone};
use crate::words;

/// Whether nothing more will happen to a turn and its reply.
pub fn is_settled(turn: &TurnReport) -> bool {
    turn.replies.iter().map(|reply| &reply.state).chain([&turn.state]).all(|state| tone(state) != Tone::Neutral)
}

/// What became of an admitted message.
#[component]
pub fn Turn(turn: TurnReport) -> impl IntoView {
    let parts = turn.replies.len();
    let replies = turn.replies.into_iter().enumerate().map(move |(index, reply)| {
        let name = if parts == 1 { "The reply".into() } else { format!("Part {} of the reply", index + 1) };
        stage(name, &reply.state, reply.error)
    });
    view! {
        <section class="stack tight">
            <h3>"What became of it"</h3>
            <ul class="card rows">{stage("The agent's turn".into(), &turn.state, turn.error)}{replies.collect_view()}</ul>
        </section>
    }
}

fn stage(name: String, state: &str, error: Option<String>) -> AnyView {
    let tone = if error.is_some() { Tone::Bad } else { tone(state) };
    view! {
        <li class="row">
            <div class="grow">{name}{error.map(|error| view! { <p class="small"><Prose text=words::sentence(&error) /></p> })}</div>
            <Badge text=words::label(state) tone />
        </li>
    }
    .into_any()
}

fn tone(state: &str) -> Tone {
    match state {
        "done" | "sent" => Tone::Good,
        "failed" => Tone::Bad,
        "dropped" | "unconfirmed" => Tone::Warn,
        _ => Tone::Neutral,
    }
}
