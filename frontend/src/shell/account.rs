use leptos::prelude::*;
use leptos_router::hooks::use_navigate;

use crate::account::Session;
use crate::remote::{Api, Task};
use crate::storage;
use crate::ui::{Avatar, Button, Failure, Glyph};

/// Who is signed in, and the way out.
#[component]
pub fn Account() -> impl IntoView {
    let api: Api = expect_context();
    let session: Session = expect_context();
    let (task, navigate) = (Task::new(), use_navigate());
    let sign_out = move || {
        let navigate = navigate.clone();
        task.run(api.call(async |api| api.sign_out().await), move |()| {
            storage::clear();
            navigate("/sign-in", Default::default());
        });
    };
    let name = move || session.me.with(|me| me.name.clone());
    view! {
        <Failure task />
        <div class="account">
            {move || name().map(|name| view! { <Avatar name /> })}
            <strong class="grow clip">{name}</strong>
            <Button label="Sign out" look="quiet" glyph=Glyph::SIGN_OUT compact=true task on_press=sign_out />
        </div>
    }
}
