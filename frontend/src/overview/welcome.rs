use leptos::prelude::*;
use postern_api::Role;

use crate::session::Session;
use crate::tenant::Tenant;
use crate::ui::{Empty, Glyph, Icon, LinkButton, Page};

const PROMISES: [(Glyph, &str, &str); 3] = [
    (Glyph::SHIELD, "Closed until you open it", "A bot answers only the people and chats that your policy names."),
    (Glyph::SEARCH, "Every silence has a reason", "Each message's decision is kept, with the line that made it."),
    (Glyph::HISTORY, "No surprises", "Before you publish a change, you see what it opens and what it closes."),
];

/// The first page of a tenant that has no bot.
#[component]
pub fn Welcome() -> impl IntoView {
    let (tenant, session) = (Tenant::current(), expect_context::<Session>());
    let promise = |(glyph, title, text)| {
        view! { <li class="promise"><Icon glyph /><div><h3>{title}</h3><p class="muted">{text}</p></div></li> }
    };
    let waiting = || {
        view! {
            <div class="card"><Empty glyph=Glyph::BOT title="No bots yet" text="One of this tenant's admins can connect the first." /></div>
        }
    };
    view! {
        <Page title="Welcome to Postern" about="Put an AI agent in your Discord server or Telegram group, and decide exactly who may use it.">
            <Show when=move || tenant.allows(Role::Admin) fallback=waiting>
                <div class="columns doors">
                    <section class="card door">
                        <span class="tile accent"><Icon glyph=Glyph::BOT /></span>
                        <h2>"Connect a bot"</h2>
                        <p class="muted">"Pick a model and a bot, and say who may talk to it. Four steps take you to its first answer."</p>
                        <LinkButton label="Set up a bot" look="primary" href=tenant.path("/setup") />
                    </section>
                    <Show when=move || session.has(|me| me.sandbox)>
                        <section class="card door">
                            <span class="tile hue-3"><Icon glyph=Glyph::FLASK /></span>
                            <h2>"No token or key at hand?"</h2>
                            <p class="muted">"Take the same steps with a scripted model, and chat as made-up people. It takes a minute."</p>
                            <LinkButton label="Try the sandbox" href=tenant.path("/sandbox") />
                        </section>
                    </Show>
                </div>
            </Show>
            <ul class="columns">{PROMISES.map(promise)}</ul>
        </Page>
    }
}
