use std::time::Duration;

use leptos::prelude::*;
use postern_api::{Pairing, Role};

use crate::remote::{Remote, Task};
use crate::tenant::{Only, Tenant};
use crate::ui::{
    Avatar, Badge, Button, Dialog, Empty, Failure, Glyph, Loaded, Notice, PageTurner, Pager, Time, Toaster, Tone,
    Verbatim,
};

/// The strangers who wait to be admitted.
#[component]
pub fn Pairings() -> impl IntoView {
    let (tenant, pager, open) = (Tenant::current(), Pager::new(50), RwSignal::new(None));
    // One runs out with no event.
    let page = Remote::new(move || {
        tenant.activity.track();
        let paging = pager.paging();
        tenant.api.call(async move |api| api.pairings(&paging).await)
    })
    .polled(Duration::from_secs(15));
    view! {
        <Loaded remote=page let:page>
            {page.items.is_empty().then(|| view! {
                <Empty glyph=Glyph::PERSON title="Nobody is waiting" text="Where a bot's direct messages offer pairing, a stranger gets a code and appears here." />
            })}
            <ul class="rows" aria-label="Pairings">{page.items.into_iter().map(|pairing| view! { <PairingRow pairing open /> }).collect_view()}</ul>
            <PageTurner pager next=page.next />
        </Loaded>
        <PairingDialog open />
    }
}

/// One pairing in a list. Pressing it makes it the `open` one.
#[component]
pub fn PairingRow(pairing: Pairing, open: RwSignal<Option<Pairing>>) -> impl IntoView {
    let Pairing { bot, name, code, expires_at, marked_stranger, .. } = pairing.clone();
    let picture = Tenant::current().picture(pairing.person);
    view! {
        <li>
            <button class="row" on:click=move |_| open.set(Some(pairing.clone()))>
                <Avatar name=name.clone() picture />
                <span class="grow">
                    <strong class="line clip"><Verbatim text=name /></strong>
                    <span class="line clip small">"asks to talk to " {bot} " · runs out " <Time at=expires_at /></span>
                </span>
                {marked_stranger.then(|| view! { <Badge text="Marked a stranger" tone=Tone::Warn /> })}
                <code class="quoted">{code}</code>
                <Badge text="Pairing" tone=Tone::Accent />
            </button>
        </li>
    }
}

/// Decides the pairing that is `open`. A list moves as pairings come and go, so one is decided only here.
#[component]
pub fn PairingDialog(open: RwSignal<Option<Pairing>>) -> impl IntoView {
    let (tenant, toaster) = (Tenant::current(), expect_context::<Toaster>());
    move || {
        let Pairing { id, bot, person, name, code, expires_at, marked_stranger } = open.get()?;
        let (id, task) = (StoredValue::new(id), Task::new());
        let decide = move |approve: bool| {
            let id = id.get_value();
            task.change(tenant.api.call(async move |api| api.decide_pairing(&id, approve).await), move |()| {
                toaster.show(if approve { "Approved" } else { "Denied" });
                open.set(None);
            });
        };
        Some(view! {
            <Dialog title="Pairing" on_close=move || open.set(None)>
                <p class="muted">"People choose their own names. Approve only if the person you expect has told you this code."</p>
                <p class="enclosure pairing-code"><code>{code}</code></p>
                <dl class="facts">
                    <dt>"Who"</dt><dd><Verbatim text=name /><p class="small"><code>{person.to_string()}</code></p></dd>
                    <dt>"Bot"</dt><dd>{bot}</dd>
                    <dt>"Runs out"</dt><dd><Time at=expires_at /></dd>
                </dl>
                {marked_stranger.then(|| view! {
                    <Notice tone=Tone::Warn>
                        "The policy marks them a " <code>"stranger"</code> ". Approving removes that entry, so they are also admitted wherever else the rules let them in."
                    </Notice>
                })}
                <Failure task />
                <Only role=Role::Admin>
                    <div class="cluster end">
                        <Button label="Deny" look="danger" task on_press=move || decide(false) />
                        <Button label="Approve" look="primary" task on_press=move || decide(true) />
                    </div>
                </Only>
            </Dialog>
        })
    }
}
