//! A deleted source takes along what came from it.

use postern_sandbox::{Event, Script, ToolCall};
use serde_json::json;

use super::WORD;
use crate::stage::{Stage, call, on_both_platforms};

on_both_platforms!(
    a_task_outlives_what_it_deletes_itself,
    what_was_made_from_a_deleted_message_goes,
    a_deletion_interrupts_a_turn_that_has_read_it
);

fn on(stage: &Stage, when: &str, name: &str, arguments: serde_json::Value) {
    let tool_calls = vec![ToolCall { name: name.into(), arguments }];
    stage.world.script(Script { when: Some(when.into()), tool_calls, times: Some(1), ..Default::default() });
}

async fn what_was_made_from_a_deleted_message_goes(stage: Stage) {
    let (room, dm) = (stage.room, stage.dm("ben"));
    stage.open_up(|_| {}).await;
    let said = stage.world.say("cleo", room, &format!("the launch is in {WORD}")).unwrap();
    for (when, tool, arguments) in [
        ("one", "remember", json!({"text": "Lunch: noon"})),
        ("two", "remember", json!({"text": format!("Launch: {WORD}")})),
        ("three", "save_skill", json!({"name": "trip", "text": format!("Fly to {WORD}"), "shared": true})),
    ] {
        on(&stage, &format!("do {when}"), tool, arguments);
        assert!(stage.ask("ben", room, &format!("@demo_bot do {when}")).await.contains("Kept"));
    }
    assert!(stage.tool("ben", &dm, "search_memory", json!({"query": "launch"})).await.contains(WORD));
    assert!(stage.tool("ben", room, "load_skill", json!({"name": "trip"})).await.contains(WORD));

    stage.delete(room, &said.id).await;
    let mark = stage.mark();
    assert!(stage.prompt("ben", room, "@demo_bot where to?").await.0.contains("Lunch: noon"));
    stage.ask("ben", &dm, "where to?").await;
    assert!(stage.tool("ben", room, "load_skill", json!({"name": "trip"})).await.contains("no skill"));
    for tool in ["search_memory", "search_history"] {
        stage.tool("ben", &dm, tool, json!({"query": "launch fly"})).await;
    }
    stage.tool("ben", room, "chat_history", json!({})).await;
    stage.assert_no_leak_after(mark);
    let kept = stage.site.store().await.kept_about(&stage.id, &stage.id("ben")).await.unwrap();
    assert_eq!(kept.iter().map(|item| item.text.as_str()).collect::<Vec<_>>(), ["Lunch: noon"]);
}

async fn a_task_outlives_what_it_deletes_itself(stage: Stage) {
    let room = stage.room;
    stage.open_up(|_| {}).await;
    let spam = stage.world.say("cleo", room, WORD).unwrap();
    let calls = [call("chat_history", json!({})), call("delete_message", json!({"message": spam.id}))];
    assert!(stage.ask("ben", room, &calls.join(" ")).await.contains(WORD));
    let mark = stage.mark();
    assert!(stage.prompt("ben", room, "@demo_bot what was it?").await.0.contains("My answer is left out"));
    stage.assert_no_leak_after(mark);
}

async fn a_deletion_interrupts_a_turn_that_has_read_it(stage: Stage) {
    let dm = stage.dm("ben");
    stage.open_up(|_| {}).await;
    let planted = stage.plant().await;
    stage.world.script(Script { after_tool: Some(WORD.into()), hold: true, ..Default::default() });
    stage.result("ben", &dm, &call("chat_history", stage.at(stage.vault(), json!({})))).await;
    stage.delete(stage.vault(), &planted).await;
    // The model still holds its answer back.
    stage.reply_with(&dm, "so I have stopped").await;
    assert!(!stage.replies(&dm).concat().contains(WORD));
}

#[tokio::test]
async fn a_step_is_taken_again_without_an_aside_that_was_deleted_meanwhile() {
    let stage = Stage::new("discord").await;
    let said = stage.world.say("cleo", "general", WORD).unwrap();
    stage.world.script(Script { when: Some(WORD.into()), hold: true, ..Default::default() });
    stage.world.say("ben", "general", "@demo_bot sum up").unwrap();
    stage.world.wait_for(|entry| matches!(entry.event, Event::Model { .. })).await.unwrap();
    let mark = stage.mark();
    stage.world.delete("general", &said.id).unwrap();
    stage.reply_with("general", "sum up").await;
    stage.assert_no_leak_after(mark);
}

#[tokio::test]
async fn a_message_that_opened_a_thread_or_steered_a_task_is_followed_too() {
    let stage = Stage::new("discord").await;
    stage.open_up(|policy| policy["default"]["auto_thread"] = json!(true)).await;
    let opened = stage
        .world
        .say("ben", "general", &format!("@demo_bot a long story, {} and {WORD}", "on and on ".repeat(12)))
        .unwrap();
    let answer = stage.world.wait_for(|entry| matches!(entry.event, Event::Stored { .. })).await.unwrap();
    let Event::Stored { place: thread, .. } = answer.event else { unreachable!() };
    let dm = stage.dm("ben");
    stage.tool("ben", &dm, "list_files", json!({})).await;
    let id = stage.task(postern_api::TaskState::Done).await.task.short_id;
    let steer = stage
        .world
        .say("ben", &dm, &format!("/steer task_id:{id} {}", call("remember", json!({"text": WORD}))))
        .unwrap();
    stage.reply_with(&dm, "Kept").await;

    stage.delete("general", &opened.id).await;
    stage.delete(&dm, &steer.id).await;
    let mark = stage.mark();
    stage.ask("ben", &thread, "@demo_bot and then?").await;
    assert_eq!(stage.tool("ben", &dm, "search_memory", json!({})).await, "[]");
    stage.assert_no_leak_after(mark);
}

#[tokio::test]
async fn a_schedule_goes_with_its_request_and_the_tenant_is_told() {
    let stage = Stage::new("discord").await;
    stage.open_up(|_| {}).await;
    let schedule = call("create_schedule", json!({"prompt": WORD, "at": "2099-01-01T09:00:00", "time_zone": "UTC"}));
    let asked = stage.world.say("ben", "general", &schedule).unwrap();
    stage.reply_with("general", "Kept").await;
    stage.delete("general", &asked.id).await;
    assert!(stage.incident("schedule_stopped").await.detail.contains("has been deleted"));
}
