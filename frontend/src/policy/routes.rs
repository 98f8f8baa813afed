use leptos::prelude::*;
use leptos_router::any_nested_route::{AnyNestedRoute, IntoAnyNestedRoute};
use leptos_router::components::{Outlet, ParentRoute, Route};
use leptos_router::path;

use super::history::History;
use super::page::PolicyPage;
use super::simulator::Simulator;
use super::who::WhoCan;

/// A tenant's pages about its policy.
pub fn routes() -> AnyNestedRoute {
    view! {
        <ParentRoute path=path!("") view=Outlet>
            <Route path=path!("policy") view=PolicyPage />
            <Route path=path!("history") view=History />
            <Route path=path!("who") view=WhoCan />
            <Route path=path!("simulator") view=Simulator />
        </ParentRoute>
    }
    .into_inner()
    .into_any_nested_route()
}
