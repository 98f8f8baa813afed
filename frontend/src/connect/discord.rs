use leptos::prelude::*;
use postern_api::BoundGuild;
use postern_api::engine::Platform;

use crate::account::depart;
use crate::bots::PlatformTile;
use crate::remote::{Remote, Task};
use crate::tenant::Tenant;
use crate::ui::{Avatar, Button, Confirmer, Failure, Outage, PageTurner, Pager, Time, Verbatim};

/// Installs the shared bot in a server, and lists those in which it already serves the tenant.
#[component]
pub fn AddToDiscord(username: String) -> impl IntoView {
    let (tenant, confirmer, task) = (Tenant::current(), expect_context::<Confirmer>(), Task::new());
    let pager = Pager::new(20);
    let guilds = Remote::new(move || {
        let paging = pager.paging();
        tenant.api.call(async move |api| api.bound_guilds_page(&paging).await)
    });
    let add = move || {
        let page = tenant.path("/setup");
        depart(task, tenant.api.call(async move |api| api.add_to_discord(&page).await));
    };
    let row = move |BoundGuild { id, name, bound_at }| {
        let (subject, call) = (name.clone(), move || tenant.api.call(async move |api| api.unbind_guild(id).await));
        let consequence = "The bot stops answering there, and its pending work there is cancelled. Adding it again takes a new install.";
        view! {
            <li class="row">
                <Avatar name=name.clone() picture=tenant.picture(id) />
                <div class="grow"><Verbatim text=name /><p class="small">"Added " <Time at=bound_at /></p></div>
                <Button label="Remove" look="quiet" on_press=move || confirmer.ask("Remove", &subject, consequence, call) />
            </li>
        }
    };
    view! {
        <div class="way">
            <div class="row">
                <PlatformTile platform=Platform::Discord />
                <div class="grow">
                    <strong>"Use the shared bot"</strong>
                    <p class="small">"Add @" {username} " to a server that you manage. There it follows your policy alone."</p>
                </div>
                <Button label="Add to Discord" look="primary" task on_press=add />
            </div>
            <Failure task />
            <Outage progress=guilds.progress() />
            <ul class="rows bound" aria-label="Servers with the shared bot">{move || guilds.get().into_iter().flat_map(|page| page.items).map(row).collect_view()}</ul>
            {move || guilds.get().map(|page| view! { <PageTurner pager next=page.next /> })}
        </div>
    }
}
