use leptos::prelude::*;
use postern_api::ListTerm;
use serde_json::Value;

use crate::policy::Names;
use crate::policy::form::{Fields, Kind, Source, Spec, Store, text};
use crate::query::Query;
use crate::remote::Task;
use crate::tenant::Tenant;
use crate::ui::{Button, Dialog, Failure, Field, Form, Glyph, Term, TermSelect};

const PERSON: &[Spec] = &[Spec::new("id", "Person", Kind::One(Source::PEOPLE)).required()];

/// Puts someone on a list: the `open` one, unless another is named.
#[component]
pub fn AddEntry(open: Memo<Option<String>>) -> impl IntoView {
    let adding = RwSignal::new(false);
    let close = Callback::new(move |()| adding.set(false));
    view! {
        <Button label="Add someone" look="primary" glyph=Glyph::PLUS on_press=move || adding.set(true) />
        <Show when=move || adding.get()>
            <Dialog title="Add someone to a list" on_close=close>
                <EntryForm list=open.get_untracked().unwrap_or_default() close />
            </Dialog>
        </Show>
    }
}

#[component]
fn EntryForm(list: String, close: Callback<()>) -> impl IntoView {
    let (tenant, query, task) = (Tenant::current(), Query::current(), Task::new());
    let (list, person, term) = (RwSignal::new(list), RwSignal::new(Value::Null), Term::default());
    Names::provide();
    let add = move || {
        let id = match text(&person.read(), "/id").parse() {
            Ok(id) => id,
            Err(error) => return task.fail(error),
        };
        let (name, term) = (list.read().trim().to_owned(), ListTerm { expires_at: term.end() });
        let call = tenant.api.call(async move |api| api.put_list_entry(&name, id, &term).await.map(|_| name));
        task.change(call, move |name| {
            query.set("list", name);
            close.run(());
        });
    };
    view! {
        <Form on_submit=add>
            <Field label="List" value=list placeholder="subscribers" hint="A new name starts a new list." />
            <Fields store=Store::Local(person) specs=PERSON />
            <TermSelect term />
            <Failure task />
            <div class="cluster end"><Button label="Add" look="primary" task /></div>
        </Form>
    }
}
