use leptos::prelude::*;
use postern_api::Role;
use serde_json::{Value, json};

use super::backfill::Backfill;
use super::serve::Serve;
use super::{ANY, DEFAULT, Survey};
use crate::policy::form::write;
use crate::policy::rule::RuleForm;
use crate::remote::Task;
use crate::tenant::Only;
use crate::ui::{Button, Empty, Failure, Glyph, Notice};

/// One place: its rule if it has an entry, and otherwise the ways to give it one.
pub fn pane(survey: Survey, chat: String, channel: String, has_entry: bool) -> AnyView {
    let (task, ladder) = (Task::new(), survey.ladder(&chat, &channel));
    let entry = StoredValue::new(ladder.path.clone());
    let removal = match (chat.as_str(), channel.as_str()) {
        ("" | DEFAULT, _) => None,
        (_, "") => Some("Stop serving"),
        _ => Some("Remove its rule"),
    };
    let remove = move || survey.draft.add(task, vec![write(entry.get_value(), Value::Null)], || ());
    let about = match chat.as_str() {
        "" => Some("Owners get the agent under Settings. This rule is for everyone else."),
        DEFAULT => Some("This bot's chats and direct messages start from these values."),
        _ => None,
    };
    let body = match (has_entry, channel.is_empty()) {
        (true, _) => view! { <RuleForm ladder /> }.into_any(),
        (false, true) => view! { <Serve survey chat=chat.clone() /> }.into_any(),
        (false, false) => unlisted_channel(survey, chat.clone(), channel.clone(), task),
    };
    let past = channel.parse().ok().filter(|id| matches!(id, postern_api::engine::Id::DiscordChannel(_)));
    let words = Memo::new(move |_| (survey.title(&chat, &channel), survey.audience(&chat, &channel)));
    view! {
        <header class="cluster place-head">
            <div class="grow"><h2><bdi>{move || words.get().0}</bdi></h2><p class="muted">{move || words.get().1}</p></div>
            {removal.filter(|_| has_entry).map(|label| view! { <Only role=Role::Editor><Button label look="danger" task on_press=remove /></Only> })}
        </header>
        {about.map(|about| view! { <Notice>{about}</Notice> })}
        <Failure task />
        {body}
        {past.map(|channel| view! { <Backfill bot=survey.bot channel /> })}
    }
    .into_any()
}

fn unlisted_channel(survey: Survey, chat: String, channel: String, task: Task) -> AnyView {
    let list = Callback::new(move |()| {
        let (own, others) = (survey.ladder(&chat, &channel).path, survey.ladder(&chat, ANY).path);
        // It starts from the rule that it has now.
        let rule = Some(survey.draft.at(&others)).filter(Value::is_object).unwrap_or_else(|| json!({}));
        let mut edits = vec![write(own, rule)];
        // A first entry would close every other channel.
        edits.extend(survey.channels(&chat).is_empty().then(|| write(others, json!({}))));
        survey.draft.add(task, edits, || ());
    });
    view! {
        <div class="card">
            <Empty glyph=Glyph::CHAT title="No rule of its own" text="With one, it is open and can differ from its chat. The other channels stay as they are.">
                <Only role=Role::Editor><Button label="Give it its own rule" look="primary" task on_press=list /></Only>
            </Empty>
        </div>
    }
    .into_any()
}
