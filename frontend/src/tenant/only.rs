use leptos::prelude::*;
use postern_api::Role;

use super::Tenant;
use crate::ui::{Empty, Glyph};

/// Renders its children for an admin, even of a suspended tenant, and tells anyone else why not.
#[component]
pub fn AdminsOnly(children: ChildrenFn) -> impl IntoView {
    let tenant = Tenant::current();
    let closed = || {
        view! { <div class="card"><Empty glyph=Glyph::SHIELD title="For admins" text="This page shows what people asked in private, so only admins see it." /></div> }
    };
    view! { <Show when=move || tenant.role() == Role::Admin fallback=closed>{children()}</Show> }
}

/// Renders its children only for someone who may make the changes that `role` may.
#[component]
pub fn Only(role: Role, children: ChildrenFn) -> impl IntoView {
    let tenant = Tenant::current();
    view! { <Show when=move || tenant.allows(role)>{children()}</Show> }
}
