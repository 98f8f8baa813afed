use leptos::prelude::*;
use postern_api::Role;
use serde_json::Value;

use super::item::ItemForm;
use super::{Path, Spec, path, write};
use crate::policy::{Drafter, Names};
use crate::remote::Task;
use crate::tenant::{Only, Tenant};
use crate::ui::{Avatar, Button, Card, Dialog, Failure, Glyph};

/// How many rows show before one has to search.
const MOST_ROWS: usize = 50;

/// Describes a list or a map of the policy.
pub struct Collection {
    /// Where it lies, with dots between the keys.
    pub key: &'static str,
    pub title: &'static str,
    pub about: &'static str,
    /// The words on the button that adds an item.
    pub add: &'static str,
    pub none: &'static str,
    /// For a map, the field `name`, which holds an item's key.
    pub name: &'static [Spec],
    /// An item's fields lie below `value`.
    pub fields: &'static [Spec],
    /// Fields that override a rule, after the key that they lie below, if they do.
    pub overriding: (&'static [&'static str], &'static [&'static [Spec]]),
    /// Whether the first item that matches wins.
    pub ordered: bool,
    /// An item's heading, and a line about it.
    pub describe: fn(Names, &Item) -> (String, String),
}

/// An item, with its key in a map or its index in a list.
#[derive(Clone, Default, PartialEq)]
pub struct Item {
    pub key: String,
    pub value: Value,
}

/// The items of the collection `of` that lies below `base`, with all that changes them.
#[component]
pub fn Items(of: &'static Collection, #[prop(optional)] base: Path) -> impl IntoView {
    let (tenant, draft, names, task) = (Tenant::current(), Drafter::current(), Names::current(), Task::new());
    let home = StoredValue::new(path(&base, &Vec::from_iter(of.key.split('.'))));
    let items = Memo::new(move |_| match draft.at(&home.read_value()) {
        Value::Object(fields) => fields.into_iter().map(|(key, value)| Item { key, value }).collect(),
        Value::Array(list) => {
            list.into_iter().zip(0..).map(|(value, at)| Item { key: at.to_string(), value }).collect()
        }
        _ => Vec::new(),
    });
    let (editing, wanted) = (RwSignal::new(None::<Item>), RwSignal::new(String::new()));
    let close = Callback::new(move |()| editing.set(None));
    let set = move |key: &str, value: Value| write(path(&home.read_value(), &[key]), value);

    let row = move |(index, item, (heading, line)): (usize, Item, (String, String))| {
        let picture = item.key.parse().ok().and_then(|id| Tenant::current().picture(id));
        let item = StoredValue::new(item);
        let remove = move || draft.add(task, vec![set(&item.read_value().key, Value::Null)], || ());
        let raise = move || {
            let (item, Some(above)) = (item.get_value(), items.read().get(index - 1).cloned()) else { return };
            draft.add(task, vec![set(&above.key, item.value), set(&item.key, above.value)], || ());
        };
        // Until a removal or a move is in, an index may name another item than the one that it shows.
        let disabled = Signal::derive(move || task.is_running());
        view! {
            <li class="row">
                {(!of.name.is_empty()).then(|| view! { <Avatar name=heading.clone() picture /> })}
                <div class="grow"><strong>{heading}</strong><p class="small">{line}</p></div>
                <Only role=Role::Editor>
                    <div class="cluster">
                        {(of.ordered && index > 0).then(|| view! { <Button label="Move up" look="quiet" disabled on_press=raise /> })}
                        <Button label="Edit" disabled on_press=move || editing.set(Some(item.get_value())) />
                        <Button label="Remove" look="quiet" disabled on_press=remove />
                    </div>
                </Only>
            </li>
        }
    };
    let rows = move || {
        let (wanted, items) = (wanted.read().trim().to_lowercase(), items.get());
        let note = if items.is_empty() { of.none } else { "Nothing matches." };
        let described = items.into_iter().enumerate().map(|(index, item)| {
            let words = (of.describe)(names, &item);
            (index, item, words)
        });
        let found = described.filter(|(_, item, (heading, line))| {
            format!("{heading} {line} {}", item.key).to_lowercase().contains(&wanted)
        });
        let found: Vec<_> = found.collect();
        let note = match found.len() {
            0 => Some(note.to_owned()),
            count => (count > MOST_ROWS).then(|| format!("The first {MOST_ROWS} of {count}. Search for the others.")),
        };
        view! {
            <ul class="rows">{found.into_iter().take(MOST_ROWS).map(row).collect_view()}</ul>
            {note.map(|note| view! { <p class="none">{note}</p> })}
        }
    };
    let actions = move || {
        view! {
            <Show when=move || tenant.allows(Role::Editor)>
                <Button label=of.add glyph=Glyph::PLUS on_press=move || editing.set(Some(Item::default())) />
            </Show>
        }
    };
    let dialog = move |item: Item| {
        let title = match item.key.as_str() {
            "" => of.add.to_owned(),
            _ if of.name.is_empty() => format!("Edit in {}", of.title),
            _ => format!("Edit {}", untrack(|| (of.describe)(names, &item).0)),
        };
        view! { <Dialog title on_close=close><ItemForm of home=home.get_value() items item close /></Dialog> }
    };
    view! {
        <Card title=of.title about=of.about actions>
            <Failure task />
            <div class="search" hidden=move || items.read().len() <= 10 && wanted.read().is_empty()>
                <input class="input" type="search" aria-label=format!("Search {}", of.title) placeholder="Search" bind:value=wanted />
            </div>
            {rows}
        </Card>
        {move || editing.get().map(dialog)}
    }
}
