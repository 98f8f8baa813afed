//! Who is signed in, and where someone goes who is not.

use leptos::prelude::*;
use leptos_router::NavigateOptions;
use leptos_router::components::{Outlet, Redirect};
use leptos_router::hooks::use_navigate;
use postern_api::Me;

use crate::remote::{Api, Remote};
use crate::storage;
use crate::ui::Pending;

/// The page that someone asked for before they had signed in.
const WANTED_PAGE: &str = "wanted-page";

/// Who is signed in.
#[derive(Clone, Copy)]
pub struct Session {
    pub me: Remote<Me>,
}

impl Session {
    /// Whether something holds for the person or their installation.
    pub fn has(self, quality: impl FnOnce(&Me) -> bool) -> bool {
        self.me.with(quality).unwrap_or(false)
    }
}

/// Navigation that leaves no entry in the history.
pub fn replace() -> NavigateOptions {
    NavigateOptions { replace: true, ..Default::default() }
}

/// Has the next sign-in in this tab end on `page`.
pub fn come_back_to(page: &str) {
    storage::keep(WANTED_PAGE, (page != "/").then_some(page));
}

/// What follows the end of the session: the tab forgets what it kept, and offers to sign in.
pub fn after_signing_out() -> Callback<()> {
    let navigate = use_navigate();
    Callback::new(move |()| {
        storage::clear();
        navigate("/sign-in", Default::default());
    })
}

/// Renders its routes for someone who is signed in, and sends anyone else to sign in.
#[component]
pub fn SignedIn() -> impl IntoView {
    let api: Api = expect_context();
    let me = Remote::new(move || api.call(async |api| api.me().await));
    provide_context(Session { me });

    let navigate = use_navigate();
    let signed_out = Memo::new(move |_| me.error().is_some_and(|error| error.code() == Some("unauthenticated")));
    Effect::new(move || {
        if signed_out.get() {
            let page = location().pathname().unwrap_or_default() + &location().search().unwrap_or_default();
            come_back_to(&page);
            navigate("/sign-in", replace());
        }
    });
    let waiting =
        move || view! { <main class="lobby"><Show when=move || !signed_out.get()><Pending remote=me /></Show></main> };
    view! { <Show when=move || me.with(|_| ()).is_some() fallback=waiting><Outlet /></Show> }
}

/// Sends someone on to where they were going, or to their first tenant, or to make one.
#[component]
pub fn Home() -> impl IntoView {
    let session: Session = expect_context();
    let wanted: Option<String> = storage::recall(WANTED_PAGE);
    storage::keep(WANTED_PAGE, None::<String>);
    let tenant = untrack(|| session.me.get()).and_then(|me| Some(format!("/t/{}", me.tenants.first()?.id)));
    view! { <Redirect path=wanted.or(tenant).unwrap_or_else(|| "/new".into()) options=replace() /> }
}
