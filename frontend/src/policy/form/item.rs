use leptos::prelude::*;
use serde_json::{Value, json};

use super::tree::differences;
use super::{Collection, Fields, Inherit, Item, Path, Store, at, path, text, write};
use crate::policy::Drafter;
use crate::remote::Task;
use crate::ui::{Button, Failure, Form};

/// Adds an item to the collection at `home`, or changes one. A new item has no key yet.
#[component]
pub fn ItemForm(
    of: &'static Collection,
    home: Path,
    items: Memo<Vec<Item>>,
    item: Item,
    close: Callback<()>,
) -> impl IntoView {
    let (draft, task, is_new) = (Drafter::current(), Task::new(), item.key.is_empty());
    let tree = RwSignal::new(json!({ "value": item.value }));
    let save = move || {
        let (tree, items) = (tree.get(), items.get());
        let value = at(&tree, &path(&[], &["value"]));
        let edits = if is_new {
            let key = if of.name.is_empty() { items.len().to_string() } else { text(&tree, "/name").to_owned() };
            if items.iter().any(|other| other.key == key) {
                return task.fail(format!("`{key}` is there already; edit it instead"));
            }
            vec![write(path(&home, &[&key]), value.clone())]
        } else {
            // Someone else's publication may have moved it since the form opened.
            let is_same =
                |other: &&Item| if of.name.is_empty() { other.value == item.value } else { other.key == item.key };
            let Some(now) = items.iter().find(|other| **other == item).or_else(|| items.iter().find(is_same)) else {
                return task.fail("someone has changed or removed this meanwhile; close the form and look again");
            };
            differences(&path(&home, &[&now.key]), &item.value, value)
        };
        draft.add(task, edits, move || close.run(()));
    };

    let store = Store::Local(tree);
    let inherit: Option<Inherit> = Some(Callback::new(|_| (Value::Null, "Left as it is".to_owned())));
    let (below, groups) = of.overriding;
    let base = path(&["value".to_owned()], below);
    let overriding = groups.iter().map(move |specs| view! { <Fields store base=base.clone() specs inherit /> });
    view! {
        <Form on_submit=save>
            {(is_new && !of.name.is_empty()).then(|| view! { <Fields store specs=of.name /> })}
            <Fields store specs=of.fields />
            {overriding.collect_view()}
            <div class="dialog-foot">
                <div class="foot-failure"><Failure task /></div>
                <Button label="Cancel" on_press=close />
                <Button label="Save to the draft" look="primary" task />
            </div>
        </Form>
    }
}
