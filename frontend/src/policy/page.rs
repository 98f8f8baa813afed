use std::sync::Arc;
use std::time::Duration;

use leptos::prelude::*;
use postern_api::{Draft, ImportNote, Imported, PolicyText, Role};

use super::Publisher;
use super::checks::{Checks, all_clear};
use super::editor::{Editor, select_line};
use super::import::{ImportButton, ImportNotes};
use super::publisher::{Origin, Proposal};
use crate::query::Query;
use crate::remote::Remote;
use crate::storage;
use crate::tenant::{Only, Tenant};
use crate::ui::{Badge, Button, Card, Confirmer, Empty, Glyph, Loaded, Notice, Page, Pending, Tone};

/// The policy as text, checked as one types.
#[component]
pub fn PolicyPage() -> impl IntoView {
    let (tenant, publisher, confirmer) = (Tenant::current(), Publisher::current(), expect_context::<Confirmer>());

    // What was typed and not published, with the revision that it began as. It outlives a reload.
    let key = tenant.path("/policy");
    let typed = RwSignal::new(storage::recall(&key).map(|(revision, text)| PolicyText { revision, text }));
    Effect::new(move || storage::keep(&key, typed.read().as_ref().map(|typed| (typed.revision, &typed.text))));
    let shown = move || typed.get().or_else(|| tenant.policy.get());
    let text = Memo::new(move |_| shown().map(|policy| policy.text.replace("\r\n", "\n")).unwrap_or_default());
    let edit = Callback::new(move |text: String| {
        let (Some(PolicyText { revision, .. }), Some(head)) = (shown(), tenant.policy.get()) else { return };
        // A text area knows only line feeds, and the policy keeps the line ends that it was saved with.
        let text = if head.text.contains("\r\n") { text.replace('\n', "\r\n") } else { text };
        typed.set((text != head.text).then_some(PolicyText { revision, text }));
    });

    let notes = RwSignal::new(None::<Vec<ImportNote>>);
    let import = Callback::new(move |imported: Imported| {
        edit.run(imported.policy);
        notes.set(Some(imported.notes));
    });
    let forget = move || {
        typed.set(None);
        notes.set(None);
    };
    let discard = move || {
        let consequence = "The editor goes back to the policy in force, and what you typed is lost.";
        confirmer.ask("Discard", "your changes", consequence, move || async move {
            forget();
            Ok(())
        });
    };
    let review = move || {
        let Some(PolicyText { revision, text }) = typed.get() else { return };
        publisher.propose(Proposal {
            title: "Review your changes".into(),
            draft: Draft { text: Some(text), edits: Vec::new() },
            origin: Origin::Editor { base: revision },
            on_published: Arc::new(forget),
        });
    };

    let untouched = Signal::derive(move || typed.read().is_none());
    let overtaken =
        move || tenant.policy.with(|head| typed.read().as_ref().is_some_and(|typed| typed.revision != head.revision));
    let actions = move || {
        view! {
            <Only role=Role::Editor>
                <ImportButton on_import=import />
                <Button label="Discard" disabled=untouched on_press=discard />
                <Button label="Review and publish" look="primary" disabled=untouched on_press=review />
            </Only>
        }
    };
    view! {
        <Page title="Policy" about="Who may talk to which bot, where, and which agent answers." wide=true actions>
            <Pending remote=tenant.policy />
            <Show when=move || overtaken() == Some(true)>
                <Notice tone=Tone::Warn>
                    "A newer revision was published while you were editing. Your text is safe, and its review shows what it would undo."
                </Notice>
            </Show>
            {move || notes.get().map(|notes| view! { <ImportNotes notes /> })}
            <Show when=move || tenant.policy.with(|_| ()).is_some()><Workbench text untouched edit /></Show>
        </Page>
    }
}

/// The editor, and beside it what the server finds in its text.
#[component]
fn Workbench(text: Memo<String>, untouched: Signal<bool>, edit: Callback<String>) -> impl IntoView {
    let (tenant, query, area) = (Tenant::current(), Query::current(), NodeRef::new());
    let settled = RwSignal::new(text.get_untracked());
    let mut settle = debounce(Duration::from_millis(400), move |text| drop(settled.try_set(text)));
    Effect::watch(move || text.get(), move |text, _, _| settle(text.clone()), false);
    let review = Remote::new(move || {
        let draft = Draft { text: Some(settled.get()), edits: Vec::new() };
        tenant.api.call(async move |api| api.review(&draft).await)
    });
    let faulty = Memo::new(move |_| {
        review.with(|review| review.problems.iter().map(|problem| problem.line).collect()).unwrap_or_default()
    });

    let go_to = Callback::new(move |line| select_line(area, line));
    Effect::new(move || {
        if let Some(line) = query.get("line") {
            request_animation_frame(move || _ = go_to.try_run(line));
        }
    });
    let state = move || match tenant.policy.with(|policy| policy.revision) {
        Some(revision) if untouched.get() => {
            view! { <Badge text=format!("Revision {revision}, in force") tone=Tone::Good /> }
        }
        _ => view! { <Badge text="Not published" tone=Tone::Warn /> },
    };
    let read_only = Signal::derive(move || !tenant.allows(Role::Editor));
    view! {
        <div class="split aside">
            <Card title="policy.yaml" actions=move || state><Editor area text faulty read_only on_input=edit /></Card>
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
