//! The people and programs that may use a tenant's dashboard and API.

mod invitations;
mod members;
mod roles;
mod tokens;

pub use invitations::{Invitations, Inviter};
use leptos::prelude::*;
use postern_api::Role;
pub use roles::role_means;

use self::members::Members;
use self::tokens::Tokens;
use crate::tenant::{Only, Tenant};
use crate::ui::Page;

/// The tenant's members, invitations and API tokens.
#[component]
pub fn Team() -> impl IntoView {
    let inviter = Inviter::Tenant(Tenant::current().api);
    view! {
        <Page title="Team" about="Who may use this dashboard and the API. Who may talk to your bots is the policy's to say.">
            <div class="members"><Members /></div>
            <Only role=Role::Admin><Invitations inviter /></Only>
            <Tokens />
        </Page>
    }
}
