use leptos::prelude::*;
use postern_api::{Approval, Card, CardState, ShownCall};

use super::{CardBadge, Requester, card_kind};
use crate::remote::Task;
use crate::tenant::Tenant;
use crate::ui::{Arguments, Button, Failure, Notice, TextArea, Time, Toaster, Tone, Verbatim};

/// Exactly what an approval lets run, who asked for it, and the buttons that decide it.
#[component]
pub fn Detail(approval: Approval, decidable: bool, close: Callback<()>) -> impl IntoView {
    let Approval { card, task, bot, requester, requester_name, place } = approval;
    let Card { id, kind, state, calls, undelivered, decider, correction, created_at, expires_at, .. } = card;
    let (task_address, several) = (Tenant::current().path(&format!("/tasks?task={task}")), calls.len() > 1);
    view! {
        <div class="cluster"><CardBadge state /><h2>{card_kind(kind)}</h2></div>
        {undelivered.map(|cause| view! { <Notice tone=Tone::Warn>"No chat shows this card: " <Verbatim text=cause /></Notice> })}
        <ol class="stack">{calls.into_iter().map(|call| view! { <Call call /> }).collect_view()}</ol>
        <dl class="facts">
            <Requester id=requester name=requester_name place bot />
            <dt>"Raised"</dt><dd><Time at=created_at /> " · " <a href=task_address>"See its task"</a></dd>
            {(state == CardState::Pending).then(|| view! { <dt>"Expires"</dt><dd><Time at=expires_at /></dd> })}
            {decider.map(|text| view! { <dt>"Decided by"</dt><dd><Verbatim text /></dd> })}
            {correction.map(|text| view! { <dt>"Correction"</dt><dd><Verbatim text /></dd> })}
        </dl>
        {decidable.then(|| view! { <Decide id several close /> })}
    }
}

#[component]
fn Call(call: ShownCall) -> impl IntoView {
    let ShownCall { tool, capability, arguments, subject } = call;
    view! {
        <li class="stack tight">
            <p class="cluster"><strong><Verbatim text=tool /></strong><code><Verbatim text=capability /></code></p>
            {subject.into_iter().map(|text| view! { <p class="muted"><Verbatim text /></p> }).collect_view()}
            <Arguments arguments />
        </li>
    }
}

#[component]
fn Decide(id: String, several: bool, close: Callback<()>) -> impl IntoView {
    let (tenant, toaster, task) = (Tenant::current(), expect_context::<Toaster>(), Task::new());
    let (id, correction) = (StoredValue::new(id), RwSignal::new(String::new()));
    let corrects = Signal::derive(move || !correction.read().trim().is_empty());
    let decide = move |approve: bool| {
        let (id, correction) = (id.get_value(), corrects.get().then(|| correction.get()));
        let call = tenant.api.call(async move |api| api.decide_approval(&id, approve, correction.as_deref()).await);
        task.change(call, move |_| {
            toaster.show(if approve { "Approved" } else { "Denied" }.to_owned());
            close.run(());
        });
    };
    let (approve, deny) = if several { ("Approve all", "Deny all") } else { ("Approve", "Deny") };
    // The buttons are not pinned, so that nobody reaches them without passing every argument.
    view! {
        <TextArea label="To deny with a correction, say what should be done instead" value=correction />
        <Failure task />
        <div class="cluster end">
            <Button label=deny look="danger" task on_press=move || decide(false) />
            <Button label=approve look="primary" task disabled=corrects on_press=move || decide(true) />
        </div>
    }
}
