//! Cards, widgets and files, and what their tests share.

use postern_sandbox::{Event, Line, Script, Standing, ToolCall};
use serde_json::{Value, json};

use super::browsing::{Browser, PUBLIC_URL, hosted};
use crate::{
    rig::until,
    stage::{Stage, call, text_of},
};

macro_rules! hosted_on_both_platforms {
    ($($test:ident),+ $(,)?) => {
        mod discord { $(#[tokio::test] async fn $test() { super::$test(super::hosted("discord").await).await })+ }
        mod telegram { $(#[tokio::test] async fn $test() { super::$test(super::hosted("telegram").await).await })+ }
    };
}

mod cards;
mod leaks;
mod pages;

const WORD: &str = "zanzibarite";
const NOT_OPEN: &str = "This is not open to you.";
const CLOSED: &str = "This has been closed, or has expired.";

/// Everyone's calls run unasked.
async fn trust(stage: &Stage, change: impl FnOnce(&mut Value)) {
    let grants = ["ada", "ben", "cleo"].map(|person| stage.grant_of(person, "auto")[0].clone());
    stage
        .amend(|policy| {
            policy["grants"] = json!(grants);
            change(policy);
        })
        .await;
}

fn page_of(title: &str, text: &str) -> Value {
    json!({"title": title, "blocks": [{"type": "text", "text": text}]})
}

fn url_in(result: &str) -> String {
    result.split_at(result.find(PUBLIC_URL).unwrap_or_else(|| panic!("{result}"))).1.to_owned()
}

async fn open(stage: &Stage, person: &str, place: &str, arguments: Value) -> String {
    url_in(&stage.result(person, place, &call("open_widget", arguments)).await)
}

async fn post_card(stage: &Stage, person: &str, place: &str, card: Value) -> Line {
    assert_eq!(stage.result(person, place, &call("send_card", card.clone())).await, "Posted.");
    stage.card(place, card["title"].as_str().unwrap()).await
}

/// Has the model make these calls, each after the result before it, and gives each one's result.
async fn chain(stage: &Stage, (person, place): (&str, &str), calls: &[(&str, Value)]) -> Vec<String> {
    let (mark, request) = (stage.mark(), format!("errand {}", stage.mark()));
    for (index, (name, arguments)) in calls.iter().enumerate() {
        stage.world.script(Script {
            when: Some(request.clone()),
            after_tool: (index > 0).then(String::new),
            tool_calls: vec![ToolCall { name: (*name).into(), arguments: arguments.clone() }],
            times: Some(1),
            ..Script::default()
        });
    }
    let (when, reply) = (Some(request.clone()), Some(format!("Done with {mark}.")));
    stage.world.script(Script { when, after_tool: Some(String::new()), reply, times: Some(1), ..Script::default() });
    stage.world.say(person, place, &format!("@demo_bot {request}")).unwrap();
    stage.reply_with(place, &format!("Done with {mark}.")).await;
    let last = |event| if let Event::Model { messages, .. } = event { messages.last().cloned() } else { None };
    let turns = stage.world.record_after(mark).into_iter().filter_map(|entry| last(entry.event));
    turns.filter(|turn| turn.role == "tool").map(|turn| turn.text).collect()
}

/// Neither the room, nor these people's DMs, nor anything whispered to them has the planted word.
fn assert_unseen_by(stage: &Stage, people: &[&str]) {
    let places = people.iter().map(|person| stage.dm(person)).chain([stage.room.to_owned()]);
    let mut lines: Vec<_> = places.flat_map(|place| stage.world.transcript(&place).unwrap().messages).collect();
    lines.extend(people.iter().flat_map(|person| stage.world.whispers(person).unwrap()));
    for line in lines.iter().filter(|line| line.bot) {
        assert!(!format!("{line:?}").contains(WORD) && line.attachments.is_empty(), "{line:?}");
    }
}

async fn assert_kept_out(browser: &mut Browser, url: &str, status: u16) {
    let page = browser.get(url).await;
    assert!(page.status == status && !page.html.contains(WORD), "{page:?}");
}

fn model_requests(stage: &Stage) -> usize {
    stage.count(|event| matches!(event, Event::Model { .. }))
}
