//! Model endpoints, and the agents that use them.

mod agents;
mod capabilities;
mod endpoint_form;
mod endpoints;
mod presets;
mod signing_secret;

pub use endpoint_form::EndpointForm;
use leptos::prelude::*;

use self::agents::Agents;
use self::endpoints::Endpoints;
use crate::ui::Page;

/// The tenant's endpoints and agents.
#[component]
pub fn Models() -> impl IntoView {
    view! {
        <Page title="Models" about="An endpoint serves models. An agent is one of those models, with its instructions and capabilities.">
            <Endpoints />
            <Agents />
        </Page>
    }
}
