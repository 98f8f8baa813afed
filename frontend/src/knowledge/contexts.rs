use leptos::prelude::*;
use postern_api::{ContextText, Role};

use crate::remote::{Remote, Task};
use crate::tenant::{Only, Tenant};
use crate::ui::{Button, Card, Confirmer, Dialog, Failure, Field, Form, Glyph, PagedTable, Pager, TextArea};

const LONGEST_SHOWN: usize = 90;

/// Each context's general text, and those of its entities.
#[component]
pub fn Contexts() -> impl IntoView {
    let (tenant, confirmer, pager) = (Tenant::current(), expect_context::<Confirmer>(), Pager::new(50));
    let contexts = Remote::new(move || {
        let paging = pager.paging();
        tenant.api.call(async move |api| api.contexts(&paging).await)
    });
    // The one that is edited, or inside it none for a new one.
    let editing = RwSignal::new(None::<Option<ContextText>>);
    let row = move |context: ContextText| {
        let (ContextText { name, key, text, .. }, own) = (context.clone(), StoredValue::new(context));
        let delete = move || {
            let ContextText { name, key, .. } = own.get_value();
            let subject = key.as_ref().map_or_else(|| name.clone(), |key| format!("{name} for {key}"));
            confirmer.ask(
                "Delete",
                &subject,
                "Agents are no longer told it, and what they have kept of it is deleted.",
                move || {
                    let (name, key) = (name.clone(), key.clone());
                    tenant.api.call(async move |api| api.delete_context(&name, key).await)
                },
            );
        };
        let start: String = text.chars().take(LONGEST_SHOWN).collect();
        view! {
            <tr>
                <td><code>{name}</code></td>
                <td>{key.map_or_else(|| view! { <span class="muted">"Every entity"</span> }.into_any(), |key| view! { <code>{key}</code> }.into_any())}</td>
                <td><bdi>{start.clone()}{(start.len() < text.len()).then_some("…")}</bdi></td>
                <td class="actions">
                    <Only role=Role::Editor>
                        <Button label="Edit" look="quiet" on_press=move || editing.set(Some(Some(own.get_value()))) />
                        <Button label="Delete" look="quiet" on_press=delete />
                    </Only>
                </td>
            </tr>
        }
        .into_any()
    };
    let close = Callback::new(move |()| editing.set(None));
    let add = move || view! { <Only role=Role::Editor><Button label="Add a context" look="primary" glyph=Glyph::PLUS on_press=move || editing.set(Some(None)) /></Only> };
    let empty = (Glyph::BOOK, "No contexts yet", "Write one, such as a client's brief, and pin it in a chat's rule.");
    view! {
        <Card title="Contexts" about="Every turn in a chat gets the contexts that its rule pins, or that an agent has bound there." actions=add>
            <PagedTable remote=contexts pager columns=&["Context", "For", "Text"] actions=true row empty />
        </Card>
        {move || editing.get().map(|saved| {
            let title = saved.as_ref().map_or("Add a context".to_owned(), |saved| format!("Edit {}", saved.name));
            view! { <Dialog title on_close=close><ContextForm saved close /></Dialog> }
        })}
    }
}

#[component]
fn ContextForm(saved: Option<ContextText>, close: Callback<()>) -> impl IntoView {
    let (tenant, task, is_new) = (Tenant::current(), Task::new(), saved.is_none());
    let texts = saved.map(|saved| [saved.name, saved.key.unwrap_or_default(), saved.text]).unwrap_or_default();
    let [name, key, text] = texts.map(RwSignal::new);
    let save = move || {
        let (name, key, text) = (name.get(), key.get(), text.get());
        task.change(tenant.api.call(async move |api| api.put_context(&name, Some(key), text).await), move |_| {
            close.run(())
        });
    };
    view! {
        <Form on_submit=save>
            {is_new.then(|| view! {
                <Field label="Name" value=name placeholder="client" />
                <Field label="Entity" value=key placeholder="acme" optional=true hint="Leave it empty for a text that holds for every entity." />
            })}
            <TextArea label="Text" value=text required=true />
            <Failure task />
            <div class="cluster end"><Button label="Save" look="primary" task /></div>
        </Form>
    }
}
