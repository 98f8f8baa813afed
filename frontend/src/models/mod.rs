//! Model endpoints, and the agents that use them.

mod endpoint_form;
mod endpoints;
mod presets;
mod signing_secret;

pub use endpoint_form::EndpointForm;
use leptos::prelude::*;

use self::endpoints::Endpoints;
use crate::policy::Drafted;
use crate::policy::form::Items;
use crate::policy::parts::agents::AGENTS;
use crate::ui::Page;

/// The tenant's endpoints and agents.
#[component]
pub fn Models() -> impl IntoView {
    view! {
        <Page title="Models" about="Where your models are served, and the agents that use them.">
            <Endpoints />
            <Drafted><Items of=&AGENTS /></Drafted>
        </Page>
    }
}
