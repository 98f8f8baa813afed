use leptos::prelude::*;
use leptos_router::any_nested_route::{AnyNestedRoute, IntoAnyNestedRoute};
use leptos_router::components::{Outlet, ParentRoute, Route};
use leptos_router::path;

use super::list::Bots;
use super::page::BotPage;

/// A tenant's pages under `/bots`.
pub fn routes() -> AnyNestedRoute {
    view! {
        <ParentRoute path=path!("bots") view=Outlet>
            <Route path=path!("") view=Bots />
            <Route path=path!(":bot") view=BotPage />
        </ParentRoute>
    }
    .into_inner()
    .into_any_nested_route()
}
