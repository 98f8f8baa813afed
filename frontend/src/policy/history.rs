use leptos::prelude::*;
use postern_api::{RevisionInfo, Role, WorkingDraft};

use super::Publisher;
use super::publisher::Origin;
use super::review::{Changes, Hunks};
use crate::query::Query;
use crate::remote::{Remote, Task};
use crate::tenant::Tenant;
use crate::ui::{Badge, Button, Card, Empty, Failure, Field, Form, Glyph, Loaded, Page, PageTurner, Pager, Time, Tone};
use crate::words;

/// The policy's revisions, and what changed between any two.
#[component]
pub fn History() -> impl IntoView {
    let (tenant, query, pager) = (Tenant::current(), Query::current(), Pager::new(20));
    let revisions = Remote::new(move || {
        let paging = pager.paging();
        tenant.api.call(async move |api| api.revisions(&paging).await)
    });
    let head = Memo::new(move |_| tenant.policy.with(|policy| policy.revision));
    let pair = Memo::new(move |_| {
        let to = query.get("to").or(head.get()).filter(|to: &i64| *to > 0)?;
        Some((query.get("from").unwrap_or(to - 1), to))
    });

    let row = move |RevisionInfo { revision, author, summary, at, widens }| {
        let select = move |_| query.set_all(vec![("from", String::new()), ("to", revision.to_string())]);
        let selected = move || pair.get().is_some_and(|(_, to)| to == revision).then_some("true");
        view! {
            <li>
                <button class="row" aria-current=selected on:click=select>
                    <span class="grow">
                        <span class="cluster">
                            <strong class="grow">"Revision " {revision}</strong>
                            {widens.then(|| view! { <Badge text="Opens" tone=Tone::Warn /> })}
                            <Show when=move || head.get() == Some(revision)><Badge text="In force" tone=Tone::Good /></Show>
                        </span>
                        <span class="muted line clip">{words::sentence(&summary)}</span>
                        <span class="small line clip"><Time at /> " · " {author}</span>
                    </span>
                </button>
            </li>
        }
    };
    view! {
        <Page title="History" about="Every revision is kept. Rolling back publishes an earlier one again, after the same review." wide=true>
            <div class="split lead">
                <Card title="Revisions">
                    <Loaded remote=revisions let:page>
                        {page.items.is_empty().then(|| view! {
                            <Empty glyph=Glyph::HISTORY title="Nothing published yet" text="The first change to the policy starts its history." />
                        })}
                        <ul class="rows">{page.items.into_iter().map(row).collect_view()}</ul>
                        <PageTurner pager next=page.next />
                    </Loaded>
                </Card>
                {move || pair.get().map(|(from, to)| view! { <Comparison from to head /> })}
            </div>
        </Page>
    }
}

#[component]
fn Comparison(from: i64, to: i64, head: Memo<Option<i64>>) -> impl IntoView {
    let (tenant, publisher, query, task) = (Tenant::current(), Publisher::current(), Query::current(), Task::new());
    let comparison = Remote::new(move || tenant.api.call(async move |api| api.compare(from, to).await));
    let roll_back = move || {
        task.run(tenant.api.call(async move |api| api.revision(to).await), move |revision| {
            let work = WorkingDraft { base: head.get(), text: Some(revision.text), edits: Vec::new() };
            let show_the_newest = move || query.set_all(vec![("from", String::new()), ("to", String::new())]);
            publisher.open_then(format!("Roll back to revision {to}"), Origin::RollBack(work), show_the_newest);
        });
    };
    let actions = move || {
        view! {
            <Show when=move || head.get() != Some(to) && tenant.allows(Role::Editor)>
                <Button label=format!("Roll back to revision {to}") glyph=Glyph::HISTORY task on_press=roll_back />
            </Show>
        }
    };
    let (old, new) = (RwSignal::new(from.to_string()), RwSignal::new(to.to_string()));
    view! {
        <Card title=format!("From revision {from} to {to}") actions>
            <div class="card-body stack">
                <Form class="inline-form filters" on_submit=move || query.set_all(vec![("from", old.get()), ("to", new.get())])>
                    <Field label="From" kind="number" value=old />
                    <Field label="To" kind="number" value=new />
                    <Button label="Compare" />
                </Form>
                <Failure task />
                <Loaded remote=comparison let:comparison>
                    <Changes diff=comparison.diff />
                    <Hunks hunks=comparison.hunks />
                </Loaded>
            </div>
        </Card>
    }
}
