use leptos::prelude::*;

use crate::remote::{Api, Task};
use crate::session::{Session, after_signing_out};
use crate::ui::{Avatar, Button, Failure, Glyph};

/// Who is signed in, and the way out.
#[component]
pub fn Account() -> impl IntoView {
    let api: Api = expect_context();
    let session: Session = expect_context();
    let (task, signed_out) = (Task::new(), after_signing_out());
    let sign_out = move || task.run(api.call(async |api| api.sign_out().await), move |()| signed_out.run(()));
    let name = move || session.me.with(|me| me.name.clone());
    view! {
        <Failure task />
        <div class="account">
            <a class="grow" href="/account" title="Your account">
                {move || name().map(|name| view! { <Avatar name /> })}
                <strong class="clip">{name}</strong>
            </a>
            <Button label="Sign out" look="quiet" glyph=Glyph::SIGN_OUT compact=true task on_press=sign_out />
        </div>
    }
}
