//! The frame around a tenant's pages.

use leptos::prelude::*;
use leptos_router::components::Outlet;
use leptos_router::hooks::{use_navigate, use_params_map};
use postern_api::Role;

use crate::policy::{DraftBar, Publisher, Reviews};
use crate::session::{Session, replace};
use crate::shell::{NavLink, Shell};
use crate::tenant::Tenant;
use crate::ui::{Badge, Glyph, NotFound, Notice, Tone};

/// The pages of the tenant that the address names.
#[component]
pub fn TenantArea() -> impl IntoView {
    let (session, params) = (expect_context::<Session>(), use_params_map());
    let id = Memo::new(move |_| {
        params.read().get("tenant").filter(|id| session.has(|me| me.tenants.iter().any(|tenant| tenant.id == *id)))
    });
    // Whoever leaves or deletes the open tenant is sent on, and not told that the address is wrong.
    let navigate = use_navigate();
    Effect::new(move |was: Option<Option<String>>| {
        if id.read().is_none() && was.flatten().is_some_and(|was| params.get_untracked().get("tenant") == Some(was)) {
            navigate("/", replace());
        }
        id.get()
    });
    // Keyed, so that nothing on the page is carried from one tenant to the next.
    view! {
        <For each=move || id.get() key=Clone::clone let:id><OpenTenant id /></For>
        <Show when=move || id.read().is_none()><NotFound /></Show>
    }
}

#[component]
fn OpenTenant(id: String) -> impl IntoView {
    let tenant = Tenant::open(id);
    provide_context(tenant);
    provide_context(Publisher::new(tenant));
    view! {
        <Shell home=tenant.path("") nav=Nav>
            <Show when=move || tenant.is_suspended()>
                <div class="banner">
                    <Notice tone=Tone::Warn>
                        "This tenant is suspended: its bots are stopped and nothing can be changed. Ask the people who run this installation."
                    </Notice>
                </div>
            </Show>
            <Outlet />
            <DraftBar />
        </Shell>
        <Reviews />
    }
}

#[component]
fn Nav() -> impl IntoView {
    let (tenant, session) = (Tenant::current(), expect_context::<Session>());
    view! {
        <NavLink label="Overview" href=tenant.path("") glyph=Glyph::HOME exact=true />
        <NavLink label="Activity" href=tenant.path("/activity") glyph=Glyph::ACTIVITY />
        <Show when=move || tenant.role() == Role::Admin>
            <NavLink label="Approvals" href=tenant.path("/approvals") glyph=Glyph::APPROVAL>
                {move || tenant.pending_approvals().map(|text| view! { <Badge text tone=Tone::Warn /> })}
            </NavLink>
            <NavLink label="Tasks" href=tenant.path("/tasks") glyph=Glyph::TASK />
        </Show>
        <NavLink label="Usage" href=tenant.path("/usage") glyph=Glyph::CHART />
        <p class="nav-heading">"Connections"</p>
        <NavLink label="Bots" href=tenant.path("/bots") glyph=Glyph::BOT />
        <NavLink label="Models" href=tenant.path("/models") glyph=Glyph::MODEL />
        <NavLink label="Tools" href=tenant.path("/tools") glyph=Glyph::TOOL />
        <NavLink label="Knowledge" href=tenant.path("/knowledge") glyph=Glyph::BOOK />
        <p class="nav-heading">"Access"</p>
        <NavLink label="Policy" href=tenant.path("/policy") glyph=Glyph::SHIELD />
        <NavLink label="Simulator" href=tenant.path("/simulator") glyph=Glyph::PLAY />
        <NavLink label="Who can?" href=tenant.path("/who") glyph=Glyph::PEOPLE />
        <NavLink label="Lists" href=tenant.path("/lists") glyph=Glyph::LIST />
        <NavLink label="History" href=tenant.path("/history") glyph=Glyph::HISTORY />
        <p class="nav-heading">"More"</p>
        <NavLink label="Team" href=tenant.path("/team") glyph=Glyph::PERSON />
        <NavLink label="Audit log" href=tenant.path("/audit") glyph=Glyph::RECORD />
        <NavLink label="Settings" href=tenant.path("/settings") glyph=Glyph::SETTINGS />
        <Show when=move || session.has(|me| me.sandbox) && tenant.allows(Role::Admin)>
            <NavLink label="Sandbox" href=tenant.path("/sandbox") glyph=Glyph::FLASK />
        </Show>
        <Show when=move || session.has(|me| me.staff)>
            <NavLink label="Staff console" href="/staff" glyph=Glyph::SERVERS />
        </Show>
    }
}
