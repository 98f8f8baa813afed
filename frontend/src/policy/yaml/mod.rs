//! The draft as text.

mod editor;
mod import;

use std::time::Duration;

pub use import::unreadable;
use leptos::prelude::*;
use postern_api::{Draft, ImportNote, Imported, Role};

use self::editor::{Editor, select_line};
use self::import::{ImportButton, ImportNotes, dropped_file};
use super::Drafter;
use super::review::{Checks, all_clear};
use crate::query::Query;
use crate::remote::Remote;
use crate::tenant::{Only, Tenant};
use crate::ui::{Badge, Card, Empty, Glyph, Loaded, Pending, Tone};

/// The draft's text, checked as one types.
#[component]
pub fn YamlEditor() -> impl IntoView {
    let (tenant, draft) = (Tenant::current(), Drafter::current());
    // Only the server can say what text the forms' edits make.
    let edited = Memo::new(move |_| Some(draft.work()).filter(|work| !work.edits.is_empty()));
    let applied = Remote::new(move || {
        let work = edited.get();
        tenant.api.call(async move |api| match work {
            Some(work) => api.view_draft(&work).await.map(|view| Some(view.text)),
            None => Ok(None),
        })
    });
    let source = Memo::new(move |_| match edited.read().is_some() {
        true => applied.get().flatten(),
        false => draft.work().text.or_else(|| tenant.policy.with(|head| head.text.clone())),
    });
    let text = Memo::new(move |_| source.get().unwrap_or_default().replace("\r\n", "\n"));
    let edit = Callback::new(move |text: String| {
        // A text area knows only line feeds, and the policy keeps the line ends that it was saved with.
        let has_returns = tenant.policy.with(|head| head.text.contains("\r\n")) == Some(true);
        draft.write(if has_returns { text.replace('\n', "\r\n") } else { text });
    });
    let notes = RwSignal::new(Vec::<ImportNote>::new());
    let import = Callback::new(move |imported: Imported| {
        edit.run(imported.policy);
        notes.set(imported.notes);
    });
    view! {
        <Pending remote=tenant.policy />
        <Pending remote=applied />
        <Show when=move || !draft.is_empty()>{move || view! { <ImportNotes notes=notes.get() /> }}</Show>
        <Show when=move || source.read().is_some()><Workbench text edit import /></Show>
    }
}

/// The editor, and beside it what the server finds in its text.
#[component]
fn Workbench(text: Memo<String>, edit: Callback<String>, import: Callback<Imported>) -> impl IntoView {
    let (tenant, draft, query, area) = (Tenant::current(), Drafter::current(), Query::current(), NodeRef::new());
    let settled = RwSignal::new(text.get_untracked());
    let mut settle = debounce(Duration::from_millis(400), move |text| drop(settled.try_set(text)));
    Effect::watch(move || text.get(), move |text, _, _| settle(text.clone()), false);
    let review = Remote::new(move || {
        let draft = Draft { text: Some(settled.get()), edits: Vec::new() };
        tenant.api.call(async move |api| api.review(&draft).await)
    });
    let problems = Memo::new(move |_| review.with(|review| review.problems.clone()).unwrap_or_default());

    let go_to = Callback::new(move |line| select_line(area, line));
    Effect::new(move || {
        if let Some(line) = query.get("line") {
            request_animation_frame(move || _ = go_to.try_run(line));
        }
    });
    let read_only = Signal::derive(move || !tenant.allows(Role::Editor));
    let dropped = RwSignal::new_local(None);
    let on_drop = move |event: leptos::ev::DragEvent| {
        if let Some(file) = dropped_file(&event).filter(|_| !read_only.get()) {
            event.prevent_default();
            dropped.set(Some(file));
        }
    };
    let state = move || match tenant.policy.with(|policy| policy.revision) {
        Some(revision) if draft.is_empty() => {
            view! { <Badge text=format!("Revision {revision}, in force") tone=Tone::Good /> }
        }
        _ => view! { <Badge text="Not published" tone=Tone::Warn /> },
    };
    let actions = move || view! { {state}<Only role=Role::Editor><ImportButton dropped on_import=import /></Only> };
    view! {
        <div class="split aside" on:dragover=|event| event.prevent_default() on:drop=on_drop>
            <Card title="policy.yaml" about="Drop a file here to import it." actions><Editor area text problems read_only on_input=edit /></Card>
            <Card title="Checks">
                <Loaded remote=review let:review>
                    {all_clear(&review).then(|| view! {
                        <Empty glyph=Glyph::CHECK title="All clear" text="No errors, no failing tests and no warnings." />
                    })}
                    <Checks review go_to />
                </Loaded>
            </Card>
        </div>
    }
}
