//! Who is admitted at a place, and where a person is.

mod admitted;
mod matrix;
mod person;
mod place;

use leptos::prelude::*;

use self::matrix::Matrix;
use self::person::ForPerson;
use self::place::AtPlace;
use crate::query::Query;
use crate::ui::{Page, Tabs};

/// Asks the policy about every place, one place, or one person.
#[component]
pub fn WhoCan() -> impl IntoView {
    let about = Query::current().text("about");
    view! {
        <Page title="Who can?" about="Who may talk where, and what the agent may do for them.">
            <Tabs key="about" tabs=&[("", "Access matrix"), ("place", "In a place"), ("person", "For a person")] />
            {move || match about.read().as_str() {
                "place" => view! { <AtPlace /> }.into_any(),
                "person" => view! { <ForPerson /> }.into_any(),
                _ => view! { <Matrix /> }.into_any(),
            }}
        </Page>
    }
}
