use leptos::html::Input;
use leptos::prelude::*;
use postern_api::{DocumentInfo, Role};
use wasm_bindgen_futures::JsFuture;

use crate::policy::unreadable;
use crate::remote::{Remote, Task};
use crate::tenant::{Only, Tenant};
use crate::ui::{
    Button, Card, Confirmer, Dialog, Failure, Field, Form, Glyph, Loaded, PagedTable, Pager, Time, Toaster, Verbatim,
};
use crate::words;

/// The documents of all collections.
#[component]
pub fn Documents() -> impl IntoView {
    let (tenant, confirmer, pager) = (Tenant::current(), expect_context::<Confirmer>(), Pager::new(50));
    let documents = Remote::new(move || {
        let paging = pager.paging();
        tenant.api.call(async move |api| api.documents(&paging).await)
    });
    let (uploading, open) = (RwSignal::new(false), RwSignal::new(None::<(String, String)>));
    let collections = Signal::derive(move || {
        let mut names: Vec<_> =
            documents.get().into_iter().flat_map(|page| page.items).map(|it| it.collection).collect();
        names.dedup();
        names
    });
    let row = move |DocumentInfo { collection, name, bytes, updated_at }| {
        let named = StoredValue::new((collection.clone(), name.clone()));
        let delete = move || {
            let (collection, name) = named.get_value();
            confirmer.ask("Delete", &name.clone(), "Whatever agents have kept of it is deleted too.", move || {
                let (collection, name) = (collection.clone(), name.clone());
                tenant.api.call(async move |api| api.delete_document(&collection, &name).await)
            });
        };
        view! {
            <tr>
                <td><strong><bdi>{name}</bdi></strong></td>
                <td><code>{collection}</code></td>
                <td>{words::bytes(bytes)}</td>
                <td><Time at=updated_at /></td>
                <td class="actions">
                    <Only role=Role::Editor>
                        <Button label="Read" look="quiet" on_press=move || open.set(Some(named.get_value())) />
                        <Button label="Delete" look="quiet" on_press=delete />
                    </Only>
                </td>
            </tr>
        }
        .into_any()
    };
    let close = Callback::new(move |()| uploading.set(false));
    let upload = move || view! { <Only role=Role::Editor><Button label="Upload" look="primary" glyph=Glyph::UPLOAD on_press=move || uploading.set(true) /></Only> };
    let empty = (
        Glyph::BOOK,
        "No documents yet",
        "Upload text or Markdown files into a collection, and name it in an agent's memory.",
    );
    view! {
        <Card title="Documents" about="An agent searches and cites the collections that its memory names." actions=upload>
            <PagedTable remote=documents pager columns=&["Document", "Collection", "Size", "Changed"] actions=true row empty />
        </Card>
        <Show when=move || uploading.get()>
            <Dialog title="Upload documents" on_close=close><UploadForm collections close /></Dialog>
        </Show>
        {move || open.get().map(|(collection, name)| view! {
            <Dialog title=name.clone() look="wide" on_close=move || open.set(None)><Reader collection name /></Dialog>
        })}
    }
}

#[component]
fn Reader(collection: String, name: String) -> impl IntoView {
    let tenant = Tenant::current();
    let document = Remote::new(move || {
        let (collection, name) = (collection.clone(), name.clone());
        tenant.api.call(async move |api| api.document(&collection, &name).await)
    });
    view! { <Loaded remote=document let:document><pre class="data"><Verbatim text=document.text /></pre></Loaded> }
}

#[component]
fn UploadForm(collections: Signal<Vec<String>>, close: Callback<()>) -> impl IntoView {
    let (tenant, toaster, task) = (Tenant::current(), expect_context::<Toaster>(), Task::new());
    let (collection, picker) = (RwSignal::new(String::new()), NodeRef::<Input>::new());
    let upload = move || {
        let Some(picked) = picker.get().and_then(|picker| picker.files()) else { return };
        let files: Vec<_> = (0..picked.length()).filter_map(|index| picked.get(index)).collect();
        let (collection, count) = (collection.read().trim().to_owned(), files.len());
        let call = tenant.api.call(async move |api| {
            for file in files {
                let bytes = JsFuture::from(file.array_buffer()).await.map_err(|_| unreadable(&file.name()))?;
                let put = api.put_document(&collection, &file.name(), js_sys::Uint8Array::new(&bytes).to_vec()).await;
                if let Err(mut error) = put {
                    if let postern_api::ClientError::Problem(problem) = &mut error {
                        problem.detail = format!("`{}`: {}", file.name(), problem.detail);
                    }
                    return Err(error);
                }
            }
            Ok(())
        });
        task.change(call, move |()| {
            toaster.show(format!("Uploaded {}", words::count(count, "document")));
            close.run(());
        });
    };
    view! {
        <Form on_submit=upload>
            <Field label="Collection" value=collection placeholder="faq" suggestions=collections hint="A new name starts a new collection." />
            <div class="field">
                <label for="documents">"Files"</label>
                <input id="documents" class="drop" type="file" accept=".md,.markdown,.txt,text/*" multiple required node_ref=picker />
                <p class="small">"Text or Markdown, up to 512 KB each. A file replaces the one of the same name."</p>
            </div>
            <Failure task />
            <div class="cluster end"><Button label="Upload" look="primary" task /></div>
        </Form>
    }
}
