use leptos::prelude::*;
use postern_api::engine::edit::Edit;
use postern_api::{Bot, Role};

use super::places::Places;
use crate::policy::Drafter;
use crate::policy::form::{Fields, Items, OfPlatform, path};
use crate::policy::parts::{BUDGET, bot, hooks};
use crate::remote::Task;
use crate::tenant::Only;
use crate::ui::{Button, Card, Empty, Failure, Glyph};

/// The part of a bot's entry in the draft that `tab` names.
#[component]
pub fn Entry(name: String, live: Signal<Option<Bot>>, tab: Memo<String>) -> impl IntoView {
    let (draft, task, name) = (Drafter::current(), Task::new(), StoredValue::new(name));
    provide_context(OfPlatform::of_bot(move || name.get_value()));
    let base = move || path(&[], &["bots", &name.read_value()]);
    let add = move || {
        let edits = live.get().map(|Bot { name, platform, .. }| Edit::AddBot { name, platform, agent: None });
        draft.add(task, Vec::from_iter(edits), || ());
    };
    let unnamed = move || {
        view! {
            <div class="card">
                <Empty glyph=Glyph::SHIELD title="The policy does not name this bot" text="Until it does, the bot answers nobody.">
                    <Show when=move || live.read().is_some()>
                        <Only role=Role::Editor><Button label="Add it to the policy" look="primary" task on_press=add /></Only>
                    </Show>
                </Empty>
            </div>
        }
    };
    let forget = move || {
        let remove = move || draft.add(task, vec![Edit::Unset { path: base() }], || ());
        view! { <Only role=Role::Editor><Button label="Take it out" look="danger" task on_press=remove /></Only> }
    };
    let part = move || {
        match tab.read().as_str() {
        "routing" => [&bot::ROUTES, &hooks::CHAT, &hooks::SENDER, &hooks::ENGAGE]
            .map(|of| view! { <Items of base=base() /> })
            .into_any(),
        "settings" => view! {
            <Card title="Settings"><Fields base=base() specs=bot::SETTINGS /></Card>
            <Card title="Gates" about="A family of tools that is off here is off for every agent and every person.">
                <div class="gates"><Fields base=base() specs=bot::GATES /></div>
            </Card>
            <Card title="Budget" about="For all of this bot's chats together."><Fields base=base() specs=BUDGET /></Card>
            <Card title="Take it out of the policy" about="Its chats, routes and hooks go with it, and it answers nobody." actions=forget />
        }
        .into_any(),
        _ => view! { <Places bot=name.get_value() /> }.into_any(),
    }
    };
    view! {
        <Show when=move || !draft.keys(&base()).is_empty() fallback=unnamed>{part}</Show>
        <Failure task />
    }
}
