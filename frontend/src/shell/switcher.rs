use leptos::prelude::*;
use leptos_router::hooks::use_navigate;

use crate::session::Session;
use crate::ui::Select;

/// Moves between the person's tenants, the staff console and their account.
#[component]
pub fn Switcher(home: String) -> impl IntoView {
    let session: Session = expect_context();
    let options = Signal::derive(move || {
        let Some(me) = session.me.get() else { return Vec::new() };
        let tenants = me.tenants.into_iter().map(|tenant| (format!("/t/{}", tenant.id), tenant.name));
        let staff = me.staff.then(|| ("/staff".into(), "Staff console".into()));
        let new = me.may_create_tenant.then(|| ("/new".into(), "New tenant…".into()));
        tenants.chain(staff).chain([("/account".into(), "Your account".into())]).chain(new).collect()
    });
    let navigate = use_navigate();
    let go = move |path: String| navigate(&path, Default::default());
    view! { <Select label="Tenant" compact=true options value=home on_pick=go /> }
}
