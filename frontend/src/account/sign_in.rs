use leptos::prelude::*;
use leptos_router::hooks::{use_location, use_navigate};
use postern_api::engine::Platform;

use super::TripFailure;
use crate::bots::platform_glyph;
use crate::remote::{Api, Remote, Task};
use crate::session::replace;
use crate::ui::{Failure, Icon, Loaded, Lobby};
use crate::words;

/// Offers the installation's ways to sign in, and redeems a one-time link.
#[component]
pub fn SignIn() -> impl IntoView {
    let api: Api = expect_context();
    let options = Remote::new(move || api.call(async |api| api.sign_in_options().await));
    let redeeming = Task::new();

    let (hash, navigate) = (use_location().hash, use_navigate());
    Effect::new(move || {
        let token = hash.get().trim_start_matches('#').to_owned();
        if !token.is_empty() {
            // The token must not stay in the address bar or the history.
            navigate("/sign-in", replace());
            let navigate = navigate.clone();
            let redeem = api.call(async move |api| api.redeem_link(&token).await);
            redeeming.run(redeem, move |()| navigate("/", replace()));
        }
    });

    view! {
        <Lobby title="Sign in to Postern" about="The gate between your chats and your AI agents.">
            <TripFailure />
            <Failure task=redeeming />
            <Show when=move || redeeming.is_running()>
                <p class="cluster muted" role="status"><span class="spinner" />"Signing you in…"</p>
            </Show>
            <div class="stack" hidden=move || redeeming.is_running()>
                <Loaded remote=options let:options>
                    <SignInLinks platforms=options.platforms.clone() />
                    <details open=options.platforms.is_empty()>
                        <summary>"For whoever runs this installation"</summary>
                        <p class="small example">
                            "A one-time link signs you in. " <code>"postern serve"</code> " prints one as it starts, and "
                            <code>"postern admin sign-in-link"</code> " makes a new one."
                        </p>
                    </details>
                </Loaded>
            </div>
        </Lobby>
    }
}

/// A link for each platform that people sign in with.
#[component]
pub fn SignInLinks(platforms: Vec<Platform>) -> impl IntoView {
    let api: Api = expect_context();
    let link = move |&platform: &Platform| {
        view! {
            <a class="button" rel="external" href=api.client().sign_in_url(platform)>
                <Icon glyph=platform_glyph(platform) />"Continue with " {words::platform(platform)}
            </a>
        }
    };
    let links = platforms.iter().map(link).collect_view();
    view! { <div class="stack tight" hidden=platforms.is_empty()>{links}</div> }
}
