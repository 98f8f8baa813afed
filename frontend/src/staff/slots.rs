use leptos::prelude::*;
use postern_api::{Slot, StaffFilter, Worker};

use super::slot_dialog::SlotDialog;
use super::{PULSE, Staff};
use crate::bots::Status;
use crate::remote::Remote;
use crate::ui::{Badge, Button, Card, Pager, SearchTable, Tone};
use crate::words;

/// Every bot's slots.
#[component]
pub fn Slots(workers: Remote<Vec<Worker>>) -> impl IntoView {
    let staff: Staff = expect_context();
    let (pager, wanted) = (Pager::new(50), RwSignal::new(None));
    let slots = Remote::new(move || {
        let (filter, paging) = (StaffFilter { q: wanted.get() }, pager.paging());
        staff.call(async move |api| api.find_slots(&filter, &paging).await)
    })
    .polled(PULSE);
    let managing = RwSignal::new(None::<Slot>);
    let row = move |slot: Slot| {
        let Slot {
            tenant_name,
            bot,
            platform,
            shard,
            shards,
            holder,
            pinned_to,
            epoch,
            status,
            revision,
            revision_lag,
            ..
        } = slot.clone();
        let name_of = |id: String| {
            workers.get().into_iter().flatten().find(|worker| worker.id == id).map_or(id, |worker| worker.name)
        };
        let (latency, queues) = (words::latency(slot.latency_ms), format!("{} / {}", slot.inbox, slot.outbox));
        view! {
            <tr>
                <td class="roomy">
                    <strong>{bot}</strong>
                    <p class="small">{tenant_name} " · " {words::platform(platform)} {(shards > 1).then(|| format!(" · shard {shard} of {shards}"))}</p>
                </td>
                <td><Status name=status /></td>
                <td>
                    {holder.map_or_else(|| "None".into(), name_of)}
                    <p class="small">"Epoch " {epoch} {pinned_to.map(|_| " · pinned")}</p>
                </td>
                <td>{latency}</td>
                <td>{revision} " " {(revision_lag > 0).then(|| view! { <Badge text=format!("{revision_lag} behind") tone=Tone::Warn /> })}</td>
                <td>{queues}</td>
                <td class="actions"><Button label="Manage" on_press=move || managing.set(Some(slot.clone())) /></td>
            </tr>
        }
        .into_any()
    };
    view! {
        <Card title="Slots">
            <SearchTable
                remote=slots
                columns=&["Bot", "Status", "Worker", "Latency", "Revision", "Inbox / outbox"]
                pager
                wanted
                row
                hint="Find by bot, tenant or status"
            />
        </Card>
        {move || managing.get().map(|slot| view! { <SlotDialog managed=slot workers close=Callback::new(move |()| managing.set(None)) /> })}
    }
}
