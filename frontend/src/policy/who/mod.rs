//! Who is admitted at a place, and where a person is.

mod admitted;
mod person;
mod place;

use leptos::prelude::*;

use self::person::ForPerson;
use self::place::AtPlace;
use crate::query::Query;
use crate::ui::{Page, Tabs};

/// Asks the policy in force about a place or a person.
#[component]
pub fn WhoCan() -> impl IntoView {
    let about = Query::current().text("about");
    view! {
        <Page title="Who can?" about="Ask the policy in force who may talk where, and what the agent may do for them.">
            <Tabs key="about" tabs=&[("", "In a place"), ("person", "For a person")] />
            <Show when=move || about.get() == "person" fallback=AtPlace><ForPerson /></Show>
        </Page>
    }
}
