use leptos::prelude::*;
use postern_api::Role;
use serde_json::Value;

use super::controls::{Slot, control};
use super::{Path, Spec, at, path, put, write};
use crate::policy::Drafter;
use crate::remote::Task;
use crate::tenant::Tenant;
use crate::ui::{Failure, fresh_id};

/// Where a form keeps its values.
#[derive(Clone, Copy)]
pub enum Store {
    /// In the draft, field by field, as they change.
    Draft,
    /// In a tree of its own, until it is submitted.
    Local(RwSignal<Value>),
}

/// Gives the value that a field has while this level does not set it, and words for where that comes from.
pub type Inherit = Callback<&'static Spec, (Value, String)>;

/// The fields `specs` of whatever lies at `base`.
#[component]
pub fn Fields(
    #[prop(default = Store::Draft)] store: Store,
    #[prop(optional)] base: Path,
    specs: &'static [Spec],
    #[prop(optional_no_strip)] inherit: Option<Inherit>,
) -> impl IntoView {
    let (tenant, in_draft) = (Tenant::current(), matches!(store, Store::Draft));
    view! {
        <fieldset class=if in_draft { "settings" } else { "stack" } disabled=move || in_draft && !tenant.allows(Role::Editor)>
            {specs.iter().map(|spec| row(store, &base, spec, inherit)).collect_view()}
        </fieldset>
    }
}

fn row(store: Store, base: &[String], spec: &'static Spec, inherit: Option<Inherit>) -> AnyView {
    let (draft, task, id) = (Drafter::current(), Task::new(), fresh_id());
    // A level replaces a block whole, so it is the block that is inherited, and not each field in it.
    let mut unit = path(base, &Vec::from_iter(spec.key.split('.')));
    let within = StoredValue::new(if inherit.is_some() { unit.split_off(base.len() + 1) } else { Vec::new() });
    let unit = StoredValue::new(unit);

    let saved = Memo::new(move |_| match store {
        Store::Draft => draft.at(&unit.read_value()),
        Store::Local(tree) => at(&tree.read(), &unit.read_value()).clone(),
    });
    // What was entered and is not in the draft: it is on its way, or was refused.
    let entered = RwSignal::new(None::<Value>);
    let own = Memo::new(move |_| entered.get().unwrap_or_else(|| saved.get()));
    let fallback = move || inherit.map_or_else(|| (spec.usual(), String::new()), |inherit| inherit.run(spec));
    let whole = move || Some(own.get()).filter(|own| !own.is_null()).unwrap_or_else(|| fallback().0);
    let value = Memo::new(move |_| at(&whole(), &within.read_value()).clone());

    let keep = move |value: Value| match store {
        Store::Local(tree) => put(&mut tree.write(), &unit.read_value(), value),
        Store::Draft => {
            entered.set(Some(value.clone()));
            draft.add(task, vec![write(unit.get_value(), value.clone())], move || {
                entered.update(|entered| drop(entered.take_if(|entered| *entered == value)));
            });
        }
    };
    let set = Callback::new(move |new: Value| {
        // An empty value is worth writing only where it takes back an inherited one.
        let says_nothing = match inherit {
            Some(_) => new == "" && fallback().0.is_null(),
            None => new == "" || new.as_array().is_some_and(Vec::is_empty),
        };
        let mut block = if new.is_null() { Value::Null } else { whole() };
        put(&mut block, &within.read_value(), if says_nothing { Value::Null } else { new });
        keep(block);
    });

    let level = move || {
        inherit?;
        if own.read().is_null() {
            return Some(view! { <span class="level">{fallback().1}</span> }.into_any());
        }
        let reset = (!spec.required).then(|| {
            view! { <button type="button" class="reset" aria-label=format!("Reset {}", spec.label) on:click=move |_| keep(Value::Null)>"Reset"</button> }
        });
        Some(view! { <span class="level own">"Set here"</span> {reset} }.into_any())
    };
    let slot = Slot { spec, id: StoredValue::new(id.clone()), value, set };
    view! {
        <div class="setting">
            <div class="setting-name">
                <label id=format!("{id}-label") for=id.clone()>{spec.label}</label>
                {level}
                <p id=format!("{id}-hint") class="small" hidden=spec.hint.is_empty()>{spec.hint}</p>
            </div>
            <div class="stack tight">{control(slot)}<Failure task /></div>
        </div>
    }
    .into_any()
}
