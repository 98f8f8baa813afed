//! A request that is handed to another agent runs under its person's access.

use postern_sandbox::Event;
use serde_json::{Value, json};

use super::WORD;
use crate::stage::{Stage, call, on_both_platforms, poll};

on_both_platforms!(
    a_delegate_has_no_more_than_its_person,
    a_new_agent_has_only_what_it_was_given,
    a_delegate_waits_for_approval_like_any_agent,
);

fn with_expert(policy: &mut Value) {
    policy["agents"]["expert"] = json!({
        "model": "main/scripted", "prompt": "You are the expert.", "capabilities": ["*"], "memory": {"write": "expert"},
    });
}

async fn hand(stage: &Stage, person: &str, place: &str, request: &str) -> String {
    stage.ask(person, place, &call("call_agent", json!({"agent": "expert", "request": request}))).await
}

async fn a_delegate_has_no_more_than_its_person(stage: Stage) {
    let (room, ceiling) = (stage.room, json!(["agents:call", "memory:read", "messages:read"]));
    stage.open_up(|policy| (with_expert(policy), policy["default"]["capabilities"] = ceiling).0).await;
    stage.plant().await;
    assert!(hand(&stage, "ada", room, &call("remember", json!({"text": WORD}))).await.contains("Kept"));
    stage.ask("ada", room, "/clear").await;

    let mark = stage.mark();
    assert!(hand(&stage, "ben", room, &poll("Pizza?")).await.contains("no such tool"));
    assert!(hand(&stage, "ben", room, &call("search_memory", json!({}))).await.ends_with("[]"));
    for person in ["ben", "cleo"] {
        assert!(
            hand(&stage, person, room, &call("chat_history", stage.at(stage.vault(), json!({}))))
                .await
                .contains("Refused")
        );
    }
    stage.assert_no_leak_after(mark);
    let is_experts =
        |event: &Event| matches!(event, Event::Model { messages, .. } if messages[0].text.contains("the expert"));
    let asked = stage.world.record_after(mark).into_iter().find(|entry| is_experts(&entry.event)).unwrap();
    let Event::Model { mut tools, messages, .. } = asked.event else { unreachable!() };
    tools.retain(|tool| tool != "read_messages");
    assert_eq!((tools, messages.len()), (["chat_history", "search_memory", "ask_user"].map(String::from).into(), 2));
    assert!(hand(&stage, "ada", room, &call("search_memory", json!({}))).await.contains(WORD));
}

async fn a_new_agent_has_only_what_it_was_given(stage: Stage) {
    stage.open_up(|_| {}).await;
    let start = async |request: String, capabilities: Value| {
        let arguments = json!({"instructions": "Be quick.", "request": request, "capabilities": capabilities});
        stage.ask("ada", stage.room, &call("start_agent", arguments)).await
    };
    assert!(start(poll("One?"), json!(["messages:*"])).await.contains("no such tool"));
    let nested = call("start_agent", json!({"instructions": "", "request": "more"}));
    assert!(start(nested, json!(["*"])).await.contains("no such tool"));
    stage
        .world
        .say(
            "ada",
            stage.room,
            &call("start_agent", json!({"instructions": "", "request": poll("Two?"), "capabilities": ["polls:*"]})),
        )
        .unwrap();
    crate::rig::until(async || stage.polls(stage.room), |polls| polls == &["Two?"]).await;
}

async fn a_delegate_waits_for_approval_like_any_agent(mut stage: Stage) {
    let (room, dm) = (stage.room, stage.dm("ada"));
    stage.amend(with_expert).await;
    hand(&stage, "ben", room, &poll("Pizza?")).await;
    let card = stage.card(&dm, "Pizza?").await;
    // Its answer is sent only once the card's receipt is stored.
    stage.ask("ada", &dm, "hello").await;
    stage.restart().await;
    stage.api.decide_approval(&stage.approvals(true).await[0].card.id, true, None).await.unwrap();
    stage.reply_with(room, "Tool result: Tool result:").await;
    assert_eq!(stage.polls(room), ["Pizza?"]);
    assert!(stage.closed(&dm, &card).await.contains("Approved"));
}
