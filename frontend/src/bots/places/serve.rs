use leptos::prelude::*;
use postern_api::Role;
use serde_json::{Value, json};

use super::{NEW, Survey};
use crate::policy::form::{Fields, Kind, Source, Spec, Store, at, path, put, text, texts, write};
use crate::policy::parts::{AGENT, SELECTORS};
use crate::query::Query;
use crate::remote::Task;
use crate::tenant::Only;
use crate::ui::{Button, Card, Failure, Form};

const CHAT: &[Spec] =
    &[Spec::new("chat", "Chat", Kind::One(Source::words(&[("*", "Every other chat")]).or(Source::CHATS))).required()];

const ENTRY: &[Spec] = &[
    Spec::new("entry.members", "Who may talk", SELECTORS).blank("As the default says").hint("Owners always may."),
    Spec::new("entry.agent", "Agent", AGENT).required(),
    Spec::new("channels", "Only in these channels", Kind::Many(Source::CHANNELS)).blank("Every channel"),
    Spec::new("entry.budget.tokens_per_day", "Tokens a day", Kind::Number)
        .blank("No limit")
        .hint("The most that this chat may spend on your model."),
];

/// Gives a chat its entry.
#[component]
pub fn Serve(survey: Survey, chat: String) -> impl IntoView {
    let (query, task, is_named) = (Query::current(), Task::new(), chat != NEW);
    let entry = json!({ "budget": { "tokens_per_day": 200_000 } });
    let tree = RwSignal::new(json!({ "chat": is_named.then_some(chat), "entry": entry }));
    let serve = move || {
        let tree = tree.get();
        let (chat, mut entry) = (text(&tree, "/chat").to_owned(), at(&tree, &path(&[], &["entry"])).clone());
        if survey.has_entry(&chat, "") {
            return task.fail("this chat is served already");
        }
        for channel in tree.get("channels").map(texts).unwrap_or_default() {
            put(&mut entry, &path(&[], &["channels", &channel]), json!({}));
        }
        put(&mut entry, &path(&[], &["title"]), Value::from(survey.seen(&chat).map(|seen| seen.name)));
        survey.draft.add(task, vec![write(survey.ladder(&chat, "").path, entry)], move || query.set("chat", chat));
    };
    let store = Store::Local(tree);
    let actions = move || view! { <Only role=Role::Editor><Button label="Serve" look="primary" task /></Only> };
    view! {
        <Form on_submit=serve>
            <Card title="Serve this chat" about="A chat needs an agent before the bot answers there." actions>
                <Failure task />
                <Only role=Role::Editor>
                    <div class="card-body stack">
                        {(!is_named).then(|| view! { <Fields store specs=CHAT /> })}
                        <Fields store specs=ENTRY />
                    </div>
                </Only>
            </Card>
        </Form>
    }
}
