//! The guided way from nothing to a bot that answers. Its progress is read from the tenant, so it resumes anywhere.

mod bot_step;
mod chat_step;
mod model_step;
mod step;
mod steps;

use leptos::prelude::*;
pub use steps::{Steps, Track};

use crate::account::TripFailure;
use crate::query::Query;
use crate::tenant::Tenant;
use crate::ui::{Glyph, LinkButton, Page};

/// Sets up the real bot that the address names, or a new one.
#[component]
pub fn SetupPage() -> impl IntoView {
    let (tenant, query) = (Tenant::current(), Query::current());
    // "Add to Discord" comes back with the bot's name in `done`.
    let name = move || query.get::<String>("bot").or_else(|| query.get("done"));
    let bot = Signal::derive(move || name().and_then(|name| tenant.find_bot(|bot| !bot.sandbox && bot.name == name)));
    view! {
        <Page title="Set up a bot" about="Four steps, and no YAML. The bot stays silent to everyone whom you do not name.">
            <div class="narrow stack">
                <TripFailure />
                <Steps track=Track::Real bot>
                    <LinkButton label="Watch the activity" look="primary" glyph=Glyph::ACTIVITY href=tenant.path("/activity") />
                    <LinkButton label="Connect another bot" href=tenant.path("/setup") />
                </Steps>
            </div>
        </Page>
    }
}
