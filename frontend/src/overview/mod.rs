//! How the tenant is doing, at a glance.

mod attention;
mod incidents;
mod trends;
mod waiting;
mod welcome;

use leptos::prelude::*;
use postern_api::{Bot, DecisionFilter};

use self::attention::Attention;
use self::incidents::Incidents;
use self::trends::{TrendFilters, Trends};
use self::waiting::Waiting;
use self::welcome::Welcome;
use crate::activity::{DecisionDrawer, DecisionRow};
use crate::bots::BotRows;
use crate::remote::Remote;
use crate::tenant::Tenant;
use crate::ui::{Card, Empty, Glyph, LinkButton, Loaded, Page, Pending, first};

/// A welcome until there is a bot, and from then on the bots' health and what they did last.
#[component]
pub fn Overview() -> impl IntoView {
    let tenant = Tenant::current();
    let is_new = Memo::new(move |_| tenant.bots.with(Vec::is_empty));
    move || match is_new.get() {
        None => view! { <div class="page"><Pending remote=tenant.bots /></div> }.into_any(),
        Some(true) => view! { <Welcome /> }.into_any(),
        Some(false) => view! {
            <Page title="Overview" actions=TrendFilters>
                <Attention />
                <Waiting />
                <Trends />
                <Health />
                <Incidents />
                <Recent />
            </Page>
            <DecisionDrawer />
        }
        .into_any(),
    }
}

#[component]
fn Health() -> impl IntoView {
    let tenant = Tenant::current();
    let connected = move || {
        let up = |bots: &Vec<Bot>| bots.iter().filter(|bot| bot.status == "connected").count();
        tenant.bots.with(|bots| format!("{} of {} connected", up(bots), bots.len()))
    };
    let actions = move || view! { <span class="small">{connected}</span><LinkButton label="Manage" look="quiet" href=tenant.path("/bots") /> };
    view! { <Card title="Bots" actions><BotRows /></Card> }
}

#[component]
fn Recent() -> impl IntoView {
    let tenant = Tenant::current();
    let recent = Remote::new(move || {
        tenant.activity.track();
        tenant.api.call(async |api| Ok(api.decisions(&DecisionFilter::default(), &first(6)).await?.items))
    });
    view! {
        <Card title="Recent activity" actions=move || view! { <LinkButton label="See all" look="quiet" href=tenant.path("/activity") /> }>
            <Loaded remote=recent let:recent>
                {recent.is_empty().then(|| view! {
                    <Empty glyph=Glyph::ACTIVITY title="No messages yet" text="Write to one of your bots, and its decision appears here at once." />
                })}
                <ul class="rows">{recent.into_iter().map(|decision| view! { <DecisionRow decision /> }).collect_view()}</ul>
            </Loaded>
        </Card>
    }
}
