use leptos::prelude::*;
use postern_api::engine::IdError;
use postern_api::engine::who::Person;

use super::admitted::Admitted;
use crate::query::Query;
use crate::remote::Remote;
use crate::tenant::Tenant;
use crate::ui::{Button, Empty, Field, Form, Glyph, Loaded, Notice, Prose, Tone};

/// Where the person that the address names is admitted.
#[component]
pub fn ForPerson() -> impl IntoView {
    let (tenant, query) = (Tenant::current(), Query::current());
    let asked = (query.text("person"), query.text("roles"));
    let (id, roles) = (RwSignal::new(asked.0.get_untracked()), RwSignal::new(asked.1.get_untracked()));
    let listed = Signal::derive(move || {
        tenant.outline.with(|outline| outline.people.keys().map(ToString::to_string).collect()).unwrap_or_default()
    });
    let answer = move || {
        match read_person(&asked.0.get(), &asked.1.get()) {
        _ if asked.0.read().is_empty() => view! {
            <Empty glyph=Glyph::SEARCH title="Name someone" text="Every decision under Activity shows the id of its sender." />
        }
        .into_any(),
        Err(error) => view! { <Notice tone=Tone::Bad><Prose text=error.to_string() /></Notice> }.into_any(),
        Ok(person) => view! { <Places person /> }.into_any(),
    }
    };
    view! {
        <Form class="inline-form" on_submit=move || query.set_all(vec![("person", id.get()), ("roles", roles.get())])>
            <Field label="Person" value=id placeholder="discord:user:… or tg:user:…" suggestions=listed />
            <Field label="Their Discord roles, if any" value=roles placeholder="discord:role:…, discord:role:…" optional=true />
            <Button label="Ask" look="primary" />
        </Form>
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
