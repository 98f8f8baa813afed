//! What a turn may read, and where it may post it.

use postern_sandbox::{Script, ToolCall};
use serde_json::json;

use super::WORD;
use crate::stage::{Stage, call, on_both_platforms};

on_both_platforms!(
    restricted_history_is_used_there_or_in_private,
    a_search_finds_what_its_requester_can_read_now,
    an_answer_goes_when_its_reader_loses_the_source,
    access_that_ends_during_a_step_withholds_the_answer,
    nothing_restricted_is_posted_elsewhere,
    a_dm_is_posted_only_in_words_that_its_person_approved,
    a_card_for_review_stays_from_an_owner_who_may_not_see_it,
    compaction_brings_nothing_back,
);

async fn restricted_history_is_used_there_or_in_private(stage: Stage) {
    stage.open_up(|_| {}).await;
    stage.plant().await;
    let (history, launch) = (stage.at(stage.vault(), json!({})), json!({"query": "launch"}));
    let mark = stage.mark();
    for person in ["ada", "ben", "cleo"] {
        assert!(stage.tool(person, stage.room, "chat_history", history.clone()).await.starts_with("Refused"));
        stage.tool(person, stage.room, "search_history", launch.clone()).await;
    }
    if stage.bot == "discord" {
        assert!(stage.tool("ada", stage.room, "read_messages", history.clone()).await.contains("may ask privately"));
        stage.tool("ada", stage.room, "search_messages", launch.clone()).await;
    }
    stage.assert_no_leak_after(mark);

    assert!(stage.tool("ben", stage.vault(), "search_history", launch).await.contains(WORD));
    assert!(stage.tool("ben", &stage.dm("ben"), "chat_history", history.clone()).await.contains(WORD));
    let privately = format!("/talk ephemeral:true {}", call("chat_history", history));
    assert!(stage.result("ada", stage.room, &privately).await.contains(WORD));
    stage.reply_with(&stage.dm("ada"), WORD).await;
    assert!(!stage.replies(stage.room).concat().contains(WORD));
}

#[tokio::test]
async fn a_channel_that_everyone_can_read_is_used_in_the_whole_guild() {
    let stage = Stage::new("discord").await;
    stage.open_up(|_| {}).await;
    stage.ask("cleo", "support", &format!("@demo_bot the launch is in {WORD}")).await;
    assert!(stage.tool("ben", "general", "search_history", json!({"query": "LAUNCH?"})).await.contains(WORD));
    // One role that can't see it is enough to restrict it.
    stage.world.set_permissions("support", "supporters", 0, 1 << 10).unwrap();
    let mark = stage.mark();
    stage.tool("ben", "general", "search_history", json!({"query": "launch"})).await;
    stage.assert_no_leak_after(mark);
}

async fn a_search_finds_what_its_requester_can_read_now(stage: Stage) {
    stage.open_up(|_| {}).await;
    stage.plant().await;
    let search =
        async |person, query| stage.tool(person, &stage.dm(person), "search_history", json!({"query": query})).await;
    assert!(search("ben", "when is the \"launch\" OR (it's *").await.contains(WORD));
    assert_eq!(search("ben", "?!").await, r#"{"messages":[]}"#);
    stage.shut_ben_out();
    let mark = stage.mark();
    for person in ["ben", "cleo"] {
        assert_eq!(search(person, "launch").await, r#"{"messages":[]}"#);
    }
    stage.assert_no_leak_after(mark);
}

async fn an_answer_goes_when_its_reader_loses_the_source(stage: Stage) {
    let dm = stage.dm("ben");
    stage.open_up(|_| {}).await;
    stage.plant().await;
    stage.tool("ben", &dm, "chat_history", stage.at(stage.vault(), json!({}))).await;
    let id = stage.task(postern_api::TaskState::Done).await.task.short_id;
    // An answer that was made from that answer.
    stage.world.script(Script { when: Some("again".into()), reply: Some(WORD.into()), ..Default::default() });
    assert!(stage.prompt("ben", &dm, "again").await.0.contains(WORD));
    stage.shut_ben_out();
    let mark = stage.mark();
    assert!(stage.prompt("ben", &dm, "and now?").await.0.contains("again"));
    assert!(stage.ask("ben", &dm, &format!("/tasks export {id}")).await.contains("no longer open to you"));
    stage.world.say("ben", &dm, &format!("/steer task_id:{id} repeat it")).unwrap();
    stage.reply_with(&dm, "so I have stopped").await;
    stage.assert_no_leak_after(mark);
    assert!(!json!(stage.task(postern_api::TaskState::Stopped).await.steps).to_string().contains(WORD));
}

async fn access_that_ends_during_a_step_withholds_the_answer(stage: Stage) {
    let dm = stage.dm("ben");
    stage.open_up(|_| {}).await;
    stage.plant().await;
    stage.world.script(Script { after_tool: Some(WORD.into()), hold: true, ..Default::default() });
    stage.result("ben", &dm, &call("chat_history", stage.at(stage.vault(), json!({})))).await;
    stage.shut_ben_out();
    stage.world.release();
    stage.reply_with(&dm, "so I have stopped").await;
    assert!(!stage.replies(&dm).concat().contains(WORD));
}

async fn nothing_restricted_is_posted_elsewhere(stage: Stage) {
    let dm = stage.dm("ada");
    stage.open_up(|_| {}).await;
    stage.plant().await;
    let message = stage.at(stage.room, json!({"text": WORD}));
    let poll = stage.at(stage.room, json!({"question": WORD, "options": ["Yes", "No"]}));
    stage.tool("ada", &dm, "chat_history", stage.at(stage.vault(), json!({}))).await;
    for place in [stage.vault(), &dm] {
        for (tool, arguments) in [("send_message", &message), ("create_poll", &poll)] {
            assert!(stage.tool("ada", place, tool, arguments.clone()).await.contains("not everyone there may see"));
        }
    }
    assert_eq!(stage.replies(stage.room), Vec::<String>::new());
    assert!(stage.tool("ada", stage.vault(), "send_message", json!({"text": WORD})).await.contains("message"));
    assert!(stage.replies(stage.vault()).contains(&WORD.to_owned()));
}

async fn a_dm_is_posted_only_in_words_that_its_person_approved(stage: Stage) {
    let dm = stage.dm("ada");
    stage.open_up(|_| {}).await;
    stage.ask("ada", &dm, &format!("my password is {WORD}")).await;
    let tool_calls =
        vec![ToolCall { name: "send_message".into(), arguments: stage.at(stage.room, json!({"text": WORD})) }];
    stage.world.script(Script { when: Some("greet".into()), tool_calls, ..Default::default() });
    stage.world.say("ada", &dm, "greet them").unwrap();
    let card = stage.card(&dm, WORD).await;
    assert_eq!(stage.replies(stage.room), Vec::<String>::new());
    stage.approve("ada", &dm, &card).await;
    assert_eq!(stage.replies(stage.room), [WORD]);
}

async fn a_card_for_review_stays_from_an_owner_who_may_not_see_it(stage: Stage) {
    let dm = stage.dm("ben");
    let ask_in_public = json!(
        stage
            .world
            .place(stage.room)
            .map(|room| if stage.bot == "discord" { room.channel } else { room.chat })
            .unwrap()
    );
    stage
        .open_up(|policy| (policy["grants"], policy["bots"][stage.bot]["approvals_chat"]) = (json!([]), ask_in_public))
        .await;
    stage.plant().await;
    stage.tool("ben", &dm, "chat_history", stage.at(stage.vault(), json!({}))).await;
    stage.ask("ben", &dm, &call("write_file", json!({"name": "notes", "text": WORD}))).await;
    assert!(stage.incident("card_undelivered").await.detail.contains("may not see"));
    assert_eq!((stage.approvals(true).await.len(), stage.replies(stage.room).len()), (1, 0));
}

async fn compaction_brings_nothing_back(stage: Stage) {
    let dm = stage.dm("ben");
    stage.open_up(|_| {}).await;
    stage.plant().await;
    stage.tool("ben", &dm, "chat_history", stage.at(stage.vault(), json!({}))).await;
    stage.world.script(Script { reply: Some("Fine.".into()), ..Default::default() });
    for _ in 0..14 {
        stage.ask("ben", &dm, &"padding ".repeat(240)).await;
    }
    stage.shut_ben_out();
    let mark = stage.mark();
    assert!(stage.prompt("ben", &dm, "sum up").await.0.contains("earlier messages were left out"));
    stage.assert_no_leak_after(mark);
}

#[tokio::test]
async fn a_restricted_channels_name_stays_out_of_a_room() {
    let stage = Stage::new("discord").await;
    stage.open_up(|_| {}).await;
    stage.world.add_thread(WORD, "staff", &[]).unwrap();
    let mark = stage.mark();
    assert!(stage.tool("ben", "general", "list_threads", json!({})).await.contains("ideas"));
    assert!(!stage.tool("ben", "general", "list_channels", json!({})).await.contains("staff"));
    assert!(stage.tool("ada", "general", "audit_list", json!({})).await.contains("may ask privately"));
    stage.assert_no_leak_after(mark);
    assert!(stage.tool("ben", &stage.dm("ben"), "list_threads", json!({"chat": stage.chat()})).await.contains(WORD));
}
