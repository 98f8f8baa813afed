//! Replays of the log under a draft, and the edits that would change one decision.

use postern_api::{Replay, WorkingDraft};
use postern_policy::Outcome;
use serde_json::{Value, json};

use crate::support::{App, GROUP, MEMBER, OWNER, STRANGER, Tenant, in_group, typed};

fn in_the_group(field: &str, value: Value) -> Value {
    json!({ "op": "set", "path": ["bots", "telegram", "chats", format!("tg:chat:{GROUP}"), field], "value": value })
}

async fn replay(tenant: &Tenant<'_>, edit: Value) -> (Replay, Vec<String>) {
    let replay = tenant.api.replay(&typed(json!({ "edits": [edit] }))).await.unwrap();
    let sentences = replay.groups.iter().map(|group| group.sentence.clone()).collect();
    (replay, sentences)
}

fn unaddressed(from: u64) -> Value {
    let mut event = in_group(from, "nova, hello");
    event["mentions_bot"] = json!(false);
    event
}

#[tokio::test]
async fn a_replay_counts_messages_and_people_by_place() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    app.log(&tenant, [OWNER, MEMBER, MEMBER, STRANGER].map(|from| in_group(from, "hi"))).await;
    let (closed, sentences) = replay(&tenant, in_the_group("enabled", json!(false))).await;
    assert_eq!(sentences, ["would have silenced 3 messages from 2 people in #general"]);
    assert_eq!((closed.replayed, closed.changed, closed.unknown, closed.cut), (4, 3, 0, false));
    let opened = replay(&tenant, in_the_group("members", json!("everyone"))).await.1;
    assert_eq!(opened, ["would have answered 1 message from 1 person in #general"]);
    assert_eq!(tenant.api.replay(&WorkingDraft::default()).await.unwrap().groups, []);

    tenant.raw.put(&tenant.path("/lists/paid/tg:user:7003"), json!({})).await.expect(200);
    assert_eq!(replay(&tenant, in_the_group("members", json!(["listed", "list:paid"]))).await.1, opened);
}

#[tokio::test]
async fn a_replay_does_not_guess_at_what_the_log_lacks() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    app.log(&tenant, [unaddressed(MEMBER), in_group(STRANGER, "hi")]).await;
    for edit in [
        in_the_group("mention_patterns", json!(["nova"])),
        in_the_group("members", json!(["listed", "member-of:tg:chat:-5"])),
    ] {
        let (replay, sentences) = replay(&tenant, edit).await;
        assert_eq!((replay.unknown, sentences.len()), (1, 0));
        assert!(replay.caveats[0].starts_with("1 message could not be judged"), "{:?}", replay.caveats);
    }
}

#[tokio::test]
async fn each_remedy_really_changes_the_outcome() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    let mut elsewhere = in_group(OWNER, "hi");
    elsewhere["chat"]["id"] = json!("tg:chat:-7");
    for (event, titles) in [
        (in_group(STRANGER, "hi"), &["Admit user7003 in this chat", "Admit everyone in this chat"][..]),
        (unaddressed(MEMBER), &["Answer every message in this chat"]),
        (elsewhere, &["Have assistant answer in this chat"]),
        (in_group(MEMBER, "hi"), &["Block user7002", "Turn the bot off in this chat"]),
    ] {
        let found = tenant.api.remedies(&app.log(&tenant, [event.clone()]).await[0]).await.unwrap();
        assert_eq!(Vec::from_iter(found.remedies.iter().map(|remedy| &remedy.title)), titles);
        for remedy in found.remedies {
            let draft = WorkingDraft { edits: remedy.edits, ..Default::default() };
            let outcome = tenant.api.simulate(&draft, typed(event.clone())).await.unwrap().decision.outcome;
            assert_eq!(outcome.as_str(), remedy.outcome);
            assert_ne!(outcome.as_str(), found.outcome_now);
        }
    }
}

#[tokio::test]
async fn a_remedy_in_one_chat_opens_no_other() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    let any =
        json!([{ "op": "set", "path": ["bots", "telegram", "chats"], "value": { "*": { "agent": "assistant" } } }]);
    tenant.api.edit_policy(typed(any), None, true).await.unwrap();
    let mut event = unaddressed(STRANGER);
    let remedy = tenant.api.remedies(&app.log(&tenant, [event.clone()]).await[0]).await.unwrap().remedies.remove(0);
    assert_eq!(remedy.title, "Admit user7003 in this chat, and answer every message in this chat");
    event["chat"]["id"] = json!("tg:chat:-7");
    let draft = WorkingDraft { edits: remedy.edits, ..Default::default() };
    assert_eq!(tenant.api.simulate(&draft, typed(event)).await.unwrap().decision.outcome, Outcome::Ignore);
}
