use leptos::prelude::*;
use postern_api::Slot;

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
    let slots = Remote::new(move || staff.call(async |api| api.slots().await)).polled(PULSE);
    let connected = |slots: &Vec<Slot>| {
        format!("{} of {}", slots.iter().filter(|slot| slot.status == "connected").count(), slots.len())
    };
    // Each of a bot's shards reports the bot's whole queue.
    let queued = |slots: &Vec<Slot>| {
        slots.iter().filter(|slot| slot.shard == 0).map(|slot| slot.inbox + slot.outbox).sum::<u64>()
    };
    view! {
        <Page title="Cluster" about="A slot is one Discord shard or one Telegram bot. Each is held by one worker at a time." wide=true>
            <dl class="stats">
                <Stat label="Workers alive">{move || workers.with(|workers| workers.iter().filter(|worker| worker.alive).count())}</Stat>
                <Stat label="Slots connected">{move || slots.with(connected)}</Stat>
                <Stat label="Slots behind their policy">{move || slots.with(|slots| slots.iter().filter(|slot| slot.revision_lag > 0).count())}</Stat>
                <Stat label="Messages queued">{move || slots.with(queued)}</Stat>
            </dl>
            <Workers workers />
            <Slots slots workers />
        </Page>
    }
}
