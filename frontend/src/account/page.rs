use leptos::prelude::*;
use postern_api::Me;
use postern_api::engine::{Id, Platform};

use super::{TripFailure, depart};
use crate::bots::PlatformTile;
use crate::query::Query;
use crate::remote::{Api, Remote, Task};
use crate::session::{Session, after_signing_out};
use crate::shell::{NavLink, Shell};
use crate::ui::{Avatar, Badge, Button, Card, Confirmer, Empty, Failure, Glyph, Loaded, Notice, Page, Tone};
use crate::words;

/// The person's own sign-ins, tenants and sessions.
#[component]
pub fn AccountPage() -> impl IntoView {
    let (session, query) = (expect_context::<Session>(), Query::current());
    let nav = || {
        view! {
            <NavLink label="Your account" href="/account" glyph=Glyph::PERSON />
            <NavLink label="Back to the dashboard" href="/" glyph=Glyph::HOME exact=true />
        }
    };
    view! {
        <Shell home="/account".into() nav>
            <Page title="Your account" about="It is the same in every tenant that you belong to.">
                <TripFailure />
                {move || query.get::<String>("done").map(|_| view! { <Notice tone=Tone::Good>"Linked. You can now sign in with either account."</Notice> })}
                <Identities />
                <Card title="Tenants">{move || session.me.get().map(memberships)}</Card>
                <Sessions />
            </Page>
        </Shell>
    }
}

#[component]
fn Identities() -> impl IntoView {
    let (api, session, task) = (expect_context::<Api>(), expect_context::<Session>(), Task::new());
    let options = Remote::new(move || api.call(async |api| api.sign_in_options().await));
    let rows = move |offered: Vec<Platform>| {
        let linked = session.me.with(|me| me.identities.clone()).unwrap_or_default();
        if linked.is_empty() {
            return view! { <p class="card-body muted">"This account signs in by one-time link alone, and cannot be linked to a platform."</p> }.into_any();
        }
        let row = |platform| {
            let identity = linked.iter().copied().find(|id| id.platform() == platform);
            view! { <Identity platform identity offered=offered.contains(&platform) last={linked.len() == 1} task /> }
        };
        view! { <ul class="rows">{[Platform::Discord, Platform::Telegram].map(row)}</ul> }.into_any()
    };
    view! {
        <Card title="Ways to sign in" about="Link both platforms, and either one opens this account. If the other has tenants of its own, they come along.">
            <Loaded remote=options let:options>{rows(options.platforms)}</Loaded>
            <Failure task />
        </Card>
    }
}

#[component]
fn Identity(platform: Platform, identity: Option<Id>, offered: bool, last: bool, task: Task) -> impl IntoView {
    let (api, confirmer, name) = (expect_context::<Api>(), expect_context::<Confirmer>(), words::platform(platform));
    let link = move || depart(task, api.call(async move |api| api.link_identity(platform, "/account").await));
    let unlink = move |id| {
        let call = move || api.call(async move |api| api.unlink_identity(id).await);
        let ask = move || confirmer.ask("Unlink", name, "Signing in with it then opens a new, empty account.", call);
        view! { <Badge text="Linked" tone=Tone::Good /> {(!last).then(|| view! { <Button label="Unlink" look="quiet" on_press=ask /> })} }
    };
    let about = match identity {
        Some(id) => id.to_string(),
        None if offered => "Not linked".into(),
        None => "This installation does not offer it".into(),
    };
    view! {
        <li class="row">
            <PlatformTile platform />
            <div class="grow"><strong>{name}</strong><p class="small">{about}</p></div>
            {identity.map(unlink)}
            {(identity.is_none() && offered).then(|| view! { <Button label=format!("Link {name}") task on_press=link /> })}
        </li>
    }
}

fn memberships(me: Me) -> AnyView {
    if me.tenants.is_empty() {
        return view! { <Empty glyph=Glyph::HOME title="None yet" text="Create one, or open an invitation to someone else's." /> }.into_any();
    }
    let row = |postern_api::Tenant { id, name, role, .. }| {
        view! {
            <a class="row" href=format!("/t/{id}")>
                <Avatar name=name.clone() /><strong class="grow">{name}</strong><Badge text=words::role(role) />
            </a>
        }
    };
    view! { <div class="rows">{me.tenants.into_iter().map(row).collect_view()}</div> }.into_any()
}

#[component]
fn Sessions() -> impl IntoView {
    let (api, confirmer, signed_out) = (expect_context::<Api>(), expect_context::<Confirmer>(), after_signing_out());
    let call = move || {
        api.call(async move |api| api.sign_out_everywhere().await.map(|()| signed_out.try_run(()).unwrap_or(())))
    };
    let ask =
        move || confirmer.ask("Sign out", "everywhere", "Every browser is signed out at once, this one too.", call);
    view! {
        <Card
            title="Sessions"
            about="If a device is lost, end every session. API tokens keep working until you revoke them."
            actions=move || view! { <Button label="Sign out everywhere" look="danger" on_press=ask /> }
        />
    }
}
