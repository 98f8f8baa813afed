use leptos::prelude::*;
use postern_api::engine::IdError;
use postern_api::engine::who::Person;
use serde_json::{Value, json};

use super::admitted::Admitted;
use crate::policy::Drafted;
use crate::policy::form::{Fields, Kind, Source, Spec, Store, text, texts};
use crate::query::Query;
use crate::remote::Remote;
use crate::tenant::Tenant;
use crate::ui::{Empty, Glyph, Loaded, Notice, Prose, Tone};

const WHO: &[Spec] = &[
    Spec::new("id", "Person", Kind::One(Source::PEOPLE)),
    Spec::new("roles", "Their Discord roles", Kind::Many(Source::ROLES)).blank("None"),
];

/// Where the person that the address names is admitted.
#[component]
pub fn ForPerson() -> impl IntoView {
    let query = Query::current();
    let asked = (query.text("person"), query.text("roles"));
    let roles = asked.1.get_untracked();
    let roles = Vec::from_iter(roles.split(',').filter(|role| !role.is_empty()));
    let tree =
        RwSignal::new(json!({ "id": Some(asked.0.get_untracked()).filter(|id| !id.is_empty()), "roles": roles }));
    let ask = move |tree: &Value| {
        let roles = tree.get("roles").map(texts).unwrap_or_default().join(",");
        query.set_all(vec![("person", text(tree, "/id").to_owned()), ("roles", roles)]);
    };
    Effect::watch(move || tree.get(), move |tree, _, _| ask(tree), false);
    let answer = move || {
        match read_person(&asked.0.get(), &asked.1.get()) {
        _ if asked.0.read().is_empty() => view! {
            <Empty glyph=Glyph::SEARCH title="Name someone" text="Search for anyone who has written to a bot, or paste an id." />
        }
        .into_any(),
        Err(error) => view! { <Notice tone=Tone::Bad><Prose text=error.to_string() /></Notice> }.into_any(),
        Ok(person) => view! { <Places person /> }.into_any(),
    }
    };
    view! {
        <div class="side-by-side"><Drafted><Fields store=Store::Local(tree) specs=WHO /></Drafted></div>
        <div class="card">{answer}</div>
    }
}

#[component]
fn Places(person: Person) -> impl IntoView {
    let tenant = Tenant::current();
    let admissions = Remote::new(move || {
        let person = person.clone();
        tenant.api.call(async move |api| api.where_for(&person).await)
    });
    view! {
        <Loaded remote=admissions let:admissions>
            <Admitted admissions heading=|access| &access.place nobody="They are admitted nowhere" />
        </Loaded>
    }
}

fn read_person(id: &str, roles: &str) -> Result<Person, IdError> {
    let roles = roles.split([',', ' ']).filter(|role| !role.is_empty()).map(str::parse).collect::<Result<_, _>>()?;
    Ok(Person { id: id.trim().parse()?, name: String::new(), roles, facts: Default::default() })
}
