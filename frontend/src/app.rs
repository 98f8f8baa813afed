//! The routes.

use leptos::prelude::*;
use leptos_router::components::{ParentRoute, Route, Router, Routes};
use leptos_router::{MatchNestedRoutes, path};
use postern_api::Client;

use crate::account::{AccountPage, Invite, NewTenant, SignIn};
use crate::activity::Activity;
use crate::approvals::Approvals;
use crate::audit::Audit;
use crate::knowledge::Knowledge;
use crate::lists::Lists;
use crate::models::Models;
use crate::overview::Overview;
use crate::remote::{Api, Refresh};
use crate::sandbox::SandboxPage;
use crate::session::{Home, SignedIn};
use crate::settings::Settings;
use crate::setup::SetupPage;
use crate::staff::{Budgets, Cluster, StaffArea, StaffAudit, Tenants, Terms};
use crate::tasks::Tasks;
use crate::team::Team;
use crate::tenant_area::TenantArea;
use crate::tools::Tools;
use crate::ui::{Clock, NotFound, Toaster, Toasts};
use crate::usage::UsagePage;
use crate::{bots, policy};

/// The whole dashboard.
#[component]
pub fn App(client: Client) -> impl IntoView {
    provide_context(Api::new(client));
    provide_context(Refresh::default());
    provide_context(Toaster::default());
    Clock::provide();
    view! {
        <Router>
            <Routes fallback=NotFound>
                <Route path=path!("/sign-in") view=SignIn />
                <Route path=path!("/invite") view=Invite />
                <ParentRoute path=path!("") view=SignedIn>
                    <Route path=path!("") view=Home />
                    <Route path=path!("new") view=NewTenant />
                    <Route path=path!("account") view=AccountPage />
                    <ParentRoute path=path!("t/:tenant") view=TenantArea>
                        <Route path=path!("") view=Overview />
                        <Route path=path!("setup") view=SetupPage />
                        <Route path=path!("sandbox") view=SandboxPage />
                        <Route path=path!("activity") view=Activity />
                        <Route path=path!("approvals") view=Approvals />
                        <Route path=path!("tasks") view=Tasks />
                        <Route path=path!("usage") view=UsagePage />
                        <BotRoutes />
                        <Route path=path!("models") view=Models />
                        <Route path=path!("tools") view=Tools />
                        <Route path=path!("knowledge") view=Knowledge />
                        <PolicyRoutes />
                        <Route path=path!("lists") view=Lists />
                        <Route path=path!("team") view=Team />
                        <Route path=path!("audit") view=Audit />
                        <Route path=path!("settings") view=Settings />
                    </ParentRoute>
                    <ParentRoute path=path!("staff") view=StaffArea>
                        <Route path=path!("") view=Cluster />
                        <Route path=path!("tenants") view=Tenants />
                        <Route path=path!("hosting") view=Terms />
                        <Route path=path!("budgets") view=Budgets />
                        <Route path=path!("audit") view=StaffAudit />
                    </ParentRoute>
                </ParentRoute>
            </Routes>
        </Router>
        <Toasts />
    }
}

#[component(transparent)]
fn BotRoutes() -> impl MatchNestedRoutes + Clone + Send {
    bots::routes()
}

#[component(transparent)]
fn PolicyRoutes() -> impl MatchNestedRoutes + Clone + Send {
    policy::routes()
}
