use leptos::prelude::*;

use super::{LinkButton, Lobby};

/// For an address that leads nowhere, or somewhere that is not this person's.
#[component]
pub fn NotFound() -> impl IntoView {
    view! {
        <Lobby title="There is no such page" about="The address is wrong, or it belongs to a tenant that you are not in.">
            <LinkButton label="Go to the dashboard" href="/" look="primary" />
        </Lobby>
    }
}
