use leptos::html::Input;
use leptos::prelude::*;
use postern_api::ListImportOptions;
use postern_api::engine::Platform;
use wasm_bindgen_futures::JsFuture;

use crate::policy::unreadable;
use crate::query::Query;
use crate::remote::Task;
use crate::tenant::Tenant;
use crate::ui::{Button, Choice, Choices, Dialog, Failure, Field, Form, Glyph, Toaster};
use crate::words;

/// Puts everyone in a CSV file on a list: the `open` one, unless another is named.
#[component]
pub fn ImportCsv(open: Memo<Option<String>>) -> impl IntoView {
    let importing = RwSignal::new(false);
    let close = Callback::new(move |()| importing.set(false));
    view! {
        <Button label="Import CSV" glyph=Glyph::UPLOAD on_press=move || importing.set(true) />
        <Show when=move || importing.get()>
            <Dialog title="Import a CSV file" on_close=close><CsvForm list=open.get_untracked().unwrap_or_default() close /></Dialog>
        </Show>
    }
}

#[component]
fn CsvForm(list: String, close: Callback<()>) -> impl IntoView {
    let (tenant, query, toaster, task) =
        (Tenant::current(), Query::current(), expect_context::<Toaster>(), Task::new());
    let (list, platform, picker) = (RwSignal::new(list), RwSignal::new(Platform::Discord), NodeRef::<Input>::new());
    let import = move || {
        let Some(file) = picker.get().and_then(|picker| picker.files()?.get(0)) else { return };
        let (name, options) =
            (list.read().trim().to_owned(), ListImportOptions { platform: Some(platform.get().as_str().into()) });
        let call = tenant.api.call(async move |api| {
            let bytes = JsFuture::from(file.array_buffer()).await.map_err(|_| unreadable(&file.name()))?;
            api.import_list(&name, js_sys::Uint8Array::new(&bytes).to_vec(), &options).await.map(|done| (name, done))
        });
        task.change(call, move |(name, done)| {
            toaster.show(format!("Imported {}", words::count(done.imported as usize, "id")));
            query.set("list", name);
            close.run(());
        });
    };
    let options = [Platform::Discord, Platform::Telegram].map(|one| Choice::new(one, words::platform(one), "user ids"));
    view! {
        <Form on_submit=import>
            <Field label="List" value=list placeholder="subscribers" hint="A new name starts a new list. Those on it already stay." />
            <div class="field">
                <label for="csv-file">"File"</label>
                <input id="csv-file" class="drop" type="file" accept=".csv,.txt,text/csv" required node_ref=picker />
                <p class="small">"One person a row: their id, and the day when it ends, if it does."</p>
            </div>
            <Choices label="Bare numbers are" options=options.into() value=platform />
            <Failure task />
            <div class="cluster end"><Button label="Import" look="primary" task /></div>
        </Form>
    }
}
