use leptos::prelude::*;

use super::slots::Slots;
use super::workers::Workers;
use super::{PULSE, Staff};
use crate::remote::Remote;
use crate::ui::{Page, Stat};

/// The workers, and the slots that they hold.
#[component]
pub fn Cluster() -> impl IntoView {
    let staff: Staff = expect_context();
    let workers = Remote::new(move || staff.call(async |api| api.workers().await)).polled(PULSE);
    let totals = Remote::new(move || staff.call(async |api| api.slot_totals().await)).polled(PULSE);
    view! {
        <Page title="Cluster" about="A slot is one Discord shard or one Telegram bot. Each is held by one worker at a time." wide=true>
            <dl class="stats">
                <Stat label="Workers alive">{move || workers.with(|workers| workers.iter().filter(|worker| worker.alive).count())}</Stat>
                <Stat label="Slots connected">{move || totals.with(|totals| format!("{} of {}", totals.connected, totals.slots))}</Stat>
                <Stat label="Slots behind their policy">{move || totals.with(|totals| totals.behind)}</Stat>
                <Stat label="Messages queued">{move || totals.with(|totals| totals.queued)}</Stat>
            </dl>
            <Workers workers />
            <Slots workers />
        </Page>
    }
}
