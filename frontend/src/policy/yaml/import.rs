use leptos::ev::DragEvent;
use leptos::html::Input;
use leptos::prelude::*;
use leptos::wasm_bindgen::{JsCast, JsValue};
use postern_api::{ClientError, ImportFile, ImportNote, ImportSource, Imported};
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, FileList};

use crate::remote::Task;
use crate::tenant::Tenant;
use crate::ui::{Button, Card, Choice, Choices, Dialog, Failure, Form, Glyph, Prose};
use crate::words;

type Dropped = RwSignal<Option<File>, LocalStorage>;

/// The first file of a drop.
pub fn dropped_file(event: &DragEvent) -> Option<File> {
    let field = |of: &JsValue, name: &str| js_sys::Reflect::get(of, &name.into()).ok();
    field(&field(event, "dataTransfer")?, "files")?.dyn_ref::<FileList>()?.get(0)
}

/// Reads a policy, or another gateway's settings, from a file that is picked or `dropped`.
#[component]
pub fn ImportButton(dropped: Dropped, on_import: Callback<Imported>) -> impl IntoView {
    let open = RwSignal::new(false);
    let close = move || {
        open.set(false);
        dropped.set(None);
    };
    let done = Callback::new(move |imported| {
        on_import.run(imported);
        close();
    });
    view! {
        <Button label="Import" glyph=Glyph::UPLOAD on_press=move || open.set(true) />
        <Show when=move || open.get() || dropped.read().is_some()>
            <Dialog title="Import from a file" on_close=close><ImportForm dropped done /></Dialog>
        </Show>
    }
}

/// Which gateway a file of this name is most likely from.
fn likely_source(file_name: &str) -> Option<ImportSource> {
    match file_name.to_lowercase() {
        name if name.starts_with("access.") => Some(ImportSource::Omnislash),
        name if name.ends_with(".yaml") || name.ends_with(".yml") => None,
        _ => Some(ImportSource::Openclaw),
    }
}

#[component]
fn ImportForm(dropped: Dropped, done: Callback<Imported>) -> impl IntoView {
    let (tenant, task, picker) = (Tenant::current(), Task::new(), NodeRef::<Input>::new());
    let dropped_name = dropped.get_untracked().map(|file| file.name());
    let source = RwSignal::new(likely_source(dropped_name.as_deref().unwrap_or_default()));
    let options = vec![
        Choice::new(Some(ImportSource::Openclaw), "OpenClaw", "openclaw.json"),
        Choice::new(Some(ImportSource::Omnislash), "omnislash", "access.yaml"),
        Choice::new(Some(ImportSource::Sophia), "Sophia", "Its settings file"),
        Choice::new(None, "Postern", "A policy in YAML"),
    ];
    let import = move || {
        let Some(file) = dropped.get().or_else(|| picker.get()?.files()?.get(0)) else { return };
        let source = source.get();
        let call = tenant.api.call(async move |api| {
            let text = JsFuture::from(file.text()).await.ok().and_then(|text| text.as_string());
            let text = text.ok_or_else(|| unreadable(&file.name()))?;
            match source {
                Some(source) => api.import(&ImportFile { source, text }).await,
                None => Ok(Imported { policy: text.replace("\r\n", "\n"), notes: Vec::new() }),
            }
        });
        task.run(call, move |imported| done.run(imported));
    };
    view! {
        <Form on_submit=import>
            <Choices label="Where it comes from" options value=source />
            <div class="field">
                {match dropped_name {
                    Some(name) => view! { <strong>{name}</strong> }.into_any(),
                    None => view! {
                        <label for="import-file">"File"</label>
                        <input id="import-file" class="drop" type="file" required node_ref=picker />
                    }
                    .into_any(),
                }}
                <p class="small">"It replaces the text in the editor. Nothing is published until you have reviewed it."</p>
            </div>
            <Failure task />
            <div class="cluster end"><Button label="Import into the editor" look="primary" task /></div>
        </Form>
    }
}

/// The error for a picked file that the browser cannot read.
pub fn unreadable(name: &str) -> ClientError {
    let detail = format!("the browser could not read `{name}`; pick it again");
    ClientError::Problem(Box::new(postern_api::ApiProblem { detail, ..Default::default() }))
}

/// What an import changed or left out.
#[component]
pub fn ImportNotes(notes: Vec<ImportNote>) -> impl IntoView {
    let note = |note: ImportNote| {
        view! { <li class="row"><div class="grow"><code>{note.key}</code><p class="muted"><Prose text=words::sentence(&note.message) /></p></div></li> }
    };
    (!notes.is_empty()).then(|| {
        view! {
            <Card title="Notes on the import" about="What was changed or left out, and why.">
                <ul class="rows scrolling" tabindex="0">{notes.into_iter().map(note).collect_view()}</ul>
            </Card>
        }
    })
}
