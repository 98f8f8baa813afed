use leptos::prelude::*;
use leptos_router::hooks::{use_location, use_navigate};

use super::replace;
use crate::bots::platform_glyph;
use crate::query::Query;
use crate::remote::{Api, Remote, Task};
use crate::ui::{Failure, Icon, Loaded, Lobby, Notice, Tone};
use crate::words;

/// Offers the installation's ways to sign in, and redeems a one-time link.
#[component]
pub fn SignIn() -> impl IntoView {
    let api: Api = expect_context();
    let options = Remote::new(move || api.call(async |api| api.sign_in_options().await));
    let query = Query::current();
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

    let provider = move |platform| {
        view! {
            <a class="button" rel="external" href=api.client().sign_in_url(platform)>
                <Icon glyph=platform_glyph(platform) />"Continue with " {words::platform(platform)}
            </a>
        }
    };
    let refusal = move || query.get("error").map(|code: String| explain(&code));
    view! {
        <Lobby title="Sign in to Postern" about="The gate between your chats and your AI agents.">
            {move || refusal().map(|text| view! { <Notice tone=Tone::Bad>{text}</Notice> })}
            <Failure task=redeeming />
            <Show when=move || redeeming.is_running()>
                <p class="cluster muted" role="status"><span class="spinner" />"Signing you in…"</p>
            </Show>
            <div class="stack" hidden=move || redeeming.is_running()>
                <Loaded remote=options let:options>
                    <div class="stack tight" hidden=options.platforms.is_empty()>
                        {options.platforms.iter().copied().map(provider).collect_view()}
                    </div>
                    <p class="small">
                        "A one-time link signs you in. " <code>"postern serve"</code> " prints one as it starts, and "
                        <code>"postern admin sign-in-link"</code> " makes a new one."
                    </p>
                </Loaded>
            </div>
        </Lobby>
    }
}

fn explain(code: &str) -> &'static str {
    match code {
        "denied" => "You cancelled the sign-in.",
        "state_mismatch" => "That sign-in took too long, or began in another browser. Try again.",
        "made_up_id" => "The sandbox's made-up people cannot sign in.",
        "not_offered" => "This installation does not offer that way to sign in.",
        _ => "The platform did not confirm who you are. Try again in a moment.",
    }
}
