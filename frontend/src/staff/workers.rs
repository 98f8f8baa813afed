use leptos::prelude::*;
use postern_api::Worker;

use super::Staff;
use crate::remote::Remote;
use crate::ui::{Badge, Button, Card, Confirmer, Empty, Glyph, Loaded, Table, Time, Tone};

/// The worker processes.
#[component]
pub fn Workers(workers: Remote<Vec<Worker>>) -> impl IntoView {
    let list = |workers: Vec<Worker>| {
        if workers.is_empty() {
            return view! { <Empty glyph=Glyph::SERVERS title="No workers" text="Every bot is offline until you start postern worker." /> }.into_any();
        }
        view! {
            <Table columns=&["Worker", "State", "Slots", "Heartbeat", "Started", "Version"] actions=true>
                {workers.into_iter().map(|worker| view! { <Row worker /> }).collect_view()}
            </Table>
        }
        .into_any()
    };
    view! { <Card title="Workers"><Loaded remote=workers children=list /></Card> }
}

#[component]
fn Row(worker: Worker) -> impl IntoView {
    let (staff, confirmer) = (expect_context::<Staff>(), expect_context::<Confirmer>());
    let Worker { id, name, version, started_at, heartbeat_at, alive, draining, slots } = worker;
    let (text, tone) = match (alive, draining) {
        (false, _) => ("Gone", Tone::Bad),
        (true, true) => ("Draining", Tone::Warn),
        (true, false) => ("Alive", Tone::Good),
    };
    let subject = name.clone();
    let drain = move || {
        let id = id.clone();
        confirmer.ask(
            "Drain",
            &subject,
            "It hands its slots to the other workers, and takes no more. Until there is another worker, it goes on serving.",
            move || {
                let id = id.clone();
                staff.call(async move |api| api.drain_worker(&id).await)
            },
        );
    };
    view! {
        <tr>
            <td><strong>{name}</strong></td>
            <td><Badge text tone dot=true /></td>
            <td>{slots}</td>
            <td><Time at=heartbeat_at /></td>
            <td><Time at=started_at /></td>
            <td>{version}</td>
            <td class="actions"><Button label="Drain" disabled={draining || !alive} on_press=drain /></td>
        </tr>
    }
}
