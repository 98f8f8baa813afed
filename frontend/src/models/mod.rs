//! Model endpoints, and the agents that use them.

mod agents;
mod endpoint_form;
mod endpoints;
mod presets;

pub use endpoint_form::EndpointForm;
use leptos::prelude::*;

use self::agents::Agents;
use self::endpoints::Endpoints;
use crate::ui::Page;

/// The tenant's endpoints and agents.
#[component]
pub fn Models() -> impl IntoView {
    view! {
        <Page title="Models" about="An endpoint serves models. An agent is one of those models, with its instructions.">
            <Endpoints />
            <Agents />
        </Page>
    }
}
