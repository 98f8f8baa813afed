//! The routes.

use leptos::prelude::*;
use leptos_router::components::{ParentRoute, Route, Router, Routes};
use leptos_router::path;
use postern_api::Client;

use crate::account::{Home, NewTenant, SignIn, SignedIn};
use crate::activity::Activity;
use crate::approvals::Approvals;
use crate::bots::{BotPage, Bots};
use crate::lists::Lists;
use crate::models::Models;
use crate::overview::Overview;
use crate::policy::{History, PolicyPage, WhoCan};
use crate::remote::{Api, Refresh};
use crate::sandbox::SandboxPage;
use crate::settings::Settings;
use crate::setup::SetupPage;
use crate::staff::{Budgets, Cluster, StaffArea, StaffAudit, Tenants};
use crate::tasks::Tasks;
use crate::tenant::TenantArea;
use crate::tools::Tools;
use crate::ui::{Clock, NotFound, Toaster, Toasts};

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
                <ParentRoute path=path!("") view=SignedIn>
                    <Route path=path!("") view=Home />
                    <Route path=path!("new") view=NewTenant />
                    <ParentRoute path=path!("t/:tenant") view=TenantArea>
                        <Route path=path!("") view=Overview />
                        <Route path=path!("setup") view=SetupPage />
                        <Route path=path!("sandbox") view=SandboxPage />
                        <Route path=path!("activity") view=Activity />
                        <Route path=path!("approvals") view=Approvals />
                        <Route path=path!("tasks") view=Tasks />
                        <Route path=path!("bots") view=Bots />
                        <Route path=path!("bots/:bot") view=BotPage />
                        <Route path=path!("models") view=Models />
                        <Route path=path!("tools") view=Tools />
                        <Route path=path!("policy") view=PolicyPage />
                        <Route path=path!("history") view=History />
                        <Route path=path!("who") view=WhoCan />
                        <Route path=path!("lists") view=Lists />
                        <Route path=path!("settings") view=Settings />
                    </ParentRoute>
                    <ParentRoute path=path!("staff") view=StaffArea>
                        <Route path=path!("") view=Cluster />
                        <Route path=path!("tenants") view=Tenants />
                        <Route path=path!("budgets") view=Budgets />
                        <Route path=path!("audit") view=StaffAudit />
                    </ParentRoute>
                </ParentRoute>
            </Routes>
        </Router>
        <Toasts />
    }
}
