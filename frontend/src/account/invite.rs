use leptos::prelude::*;
use leptos_router::hooks::{use_location, use_navigate};
use postern_api::{InvitationOffer, Me};

use super::sign_in::SignInLinks;
use crate::remote::{Api, Remote, Task};
use crate::session::{come_back_to, replace};
use crate::team::role_means;
use crate::ui::{Avatar, Button, Failure, Field, Form, Loaded, Lobby, Notice, Pending, Time, Tone, Verbatim};
use crate::{storage, words};

/// Where the token waits while its holder signs in.
const KEPT_TOKEN: &str = "invitation";

/// Says what the invitation in the address offers, and accepts it. Someone who is not signed in does that first.
#[component]
pub fn Invite() -> impl IntoView {
    let (api, hash, navigate) = (expect_context::<Api>(), use_location().hash, use_navigate());
    let token = Memo::new(move |earlier: Option<&String>| match hash.read().trim_start_matches('#') {
        "" => earlier.cloned().or_else(|| storage::recall(KEPT_TOKEN)).unwrap_or_default(),
        token => token.to_owned(),
    });
    Effect::new(move || {
        if !hash.read().is_empty() {
            storage::keep(KEPT_TOKEN, Some(token.get()));
            // The token must not stay in the address bar or the history.
            navigate("/invite", replace());
        }
    });
    let offer = Remote::new(move || {
        let token = token.get();
        api.call(async move |api| match api.invitation_offer(&token).await {
            Err(error) if error.code() == Some("invitation_invalid") => Ok(None),
            answer => answer.map(Some),
        })
    });
    let me = Remote::new(move || {
        api.call(async |api| match api.me().await {
            Err(error) if error.code() == Some("unauthenticated") => Ok(None),
            answer => answer.map(Some),
        })
    });
    let body = move |offer: Option<InvitationOffer>| {
        let Some(offer) = offer else {
            return view! {
                <Notice tone=Tone::Warn>"This link has been used, was revoked or has run out. Ask whoever sent it for a new one."</Notice>
                <a href="/">"Go to the dashboard"</a>
            }
            .into_any();
        };
        let founds = offer.tenant_name.is_none();
        let way_on = move || {
            me.get().map(|me| match me {
                Some(me) => view! { <Accept me token founds /> }.into_any(),
                None => view! { <SignInFirst /> }.into_any(),
            })
        };
        view! { <Offer offer /> <Pending remote=me /> {way_on} }.into_any()
    };
    view! {
        <Lobby title="You are invited" about="Postern puts AI agents in your chats.">
            <Loaded remote=offer children=body />
        </Lobby>
    }
}

#[component]
fn Offer(offer: InvitationOffer) -> impl IntoView {
    let InvitationOffer { tenant_name, role, made_by, expires_at } = offer;
    let text = tenant_name.unwrap_or_else(|| "A new tenant of your own".into());
    view! {
        <dl class="facts enclosure">
            <dt>"To"</dt><dd><strong><Verbatim text /></strong></dd>
            <dt>"As"</dt><dd>{words::role(role)}<p class="small">{role_means(role)}</p></dd>
            <dt>"From"</dt><dd><Verbatim text=made_by /></dd>
            <dt>"Runs out"</dt><dd><Time at=expires_at /></dd>
        </dl>
    }
}

#[component]
fn SignInFirst() -> impl IntoView {
    let api: Api = expect_context();
    let options = Remote::new(move || api.call(async |api| api.sign_in_options().await));
    come_back_to("/invite");
    view! {
        <Loaded remote=options let:options>
            {options.platforms.is_empty().then(|| view! {
                <Notice tone=Tone::Warn>
                    "This installation has no Discord or Telegram sign-in yet. Ask the people who run it to set one up."
                </Notice>
            })}
            <SignInLinks platforms=options.platforms />
        </Loaded>
    }
}

#[component]
fn Accept(me: Me, token: Memo<String>, founds: bool) -> impl IntoView {
    let (api, task, navigate) = (expect_context::<Api>(), Task::new(), use_navigate());
    let name = RwSignal::new(String::new());
    let accept = move || {
        let (token, name, navigate) = (token.get(), founds.then(|| name.read().trim().to_owned()), navigate.clone());
        task.run(api.call(async move |api| api.accept_invitation(&token, name.as_deref()).await), move |tenant| {
            storage::keep(KEPT_TOKEN, None::<String>);
            navigate(&format!("/t/{}", tenant.id), replace());
        });
    };
    view! {
        <Form on_submit=accept>
            {founds.then(|| view! { <Field label="Name" value=name placeholder="Your team or community" /> })}
            <Failure task />
            <Button label="Accept the invitation" look="primary" task />
        </Form>
        <p class="cluster small"><Avatar name=me.name.clone() />"Signed in as " <a href="/account">{me.name}</a></p>
    }
}
