use leptos::prelude::*;
use postern_api::Role;

use crate::ui::{Choice, Choices};
use crate::words;

/// What a role may do.
pub fn role_means(role: Role) -> &'static str {
    match role {
        Role::Viewer => "Reads the policy, activity and usage, and changes nothing.",
        Role::Editor => "Edits the policy. A change that opens access waits for an admin.",
        Role::Admin => "Edits the policy, opens access, and manages bots, models, approvals and the team.",
    }
}

/// Picks one of the roles up to `most`.
#[component]
pub fn RoleChoice(label: &'static str, most: Role, value: RwSignal<Role>) -> impl IntoView {
    let roles = [Role::Viewer, Role::Editor, Role::Admin].into_iter().filter(|role| *role <= most);
    let options = roles.map(|role| Choice::new(role, words::role(role), role_means(role))).collect();
    view! { <div class="one-column"><Choices label options value /></div> }
}
