//! Moving a task, and steering someone else's.

use postern_api::TaskState;
use serde_json::json;

use super::WORD;
use crate::stage::{Stage, call, on_both_platforms, poll};

on_both_platforms!(
    a_task_moves_privately,
    a_collaborator_gets_nothing_that_is_for_owners,
    a_task_stops_once_its_requester_has_left,
    a_task_stays_while_a_source_is_closed_or_a_card_waits,
    a_collaborator_steers_but_neither_inspects_nor_approves,
    after_a_collaborator_the_requester_is_asked_before_an_owner,
);

/// A finished task of Ben's in the vault, which has read the word.
async fn task_in_vault(stage: &Stage) -> String {
    stage.plant().await;
    stage.tool("ben", stage.vault(), "chat_history", json!({})).await;
    stage.task(TaskState::Done).await.task.short_id
}

async fn a_task_moves_privately(stage: Stage) {
    let (room, dm) = (stage.room, stage.dm("ben"));
    stage.open_up(|_| {}).await;
    let id = task_in_vault(&stage).await;
    let moving = |text| format!("/talk task_id:{id} handoff:true ephemeral:true {text}");
    assert!(stage.ask("ada", room, &moving("mine")).await.starts_with("You have no task"));
    let mark = stage.mark();
    assert!(stage.ask("ben", room, &moving("carry on")).await.contains("goes on here"));
    stage.reply_with(&dm, "carry on").await;
    assert!(
        stage.request_after(mark, "user").await.0.iter().any(|turn| turn.role == "tool" && turn.text.contains(WORD))
    );
    assert!(stage.task(TaskState::Done).await.task.place.contains(&stage.chat()));

    let post = call("send_message", stage.at(room, json!({"text": WORD})));
    assert!(stage.result("ben", &dm, &format!("/steer task_id:{id} {post}")).await.contains("not everyone there"));
    assert!(!stage.replies(room).concat().contains(WORD));
    assert!(!stage.prompt("cleo", room, "@demo_bot what was that?").await.0.contains(WORD));
}

async fn a_task_stays_while_a_source_is_closed_or_a_card_waits(stage: Stage) {
    let dm = stage.dm("ben");
    stage.open_up(|policy| policy["grants"] = stage.grant_of("ben", "ask")).await;
    let move_here = async |id: &str| stage.ask("ben", &dm, &format!("/talk task_id:{id} handoff:true go")).await;
    let read = task_in_vault(&stage).await;
    stage.world.say("ben", stage.room, &poll("Pizza?")).unwrap();
    let waiting = stage.task(TaskState::Waiting).await.task.short_id;
    stage.ask("ben", &dm, &format!("/tasks pause {waiting}")).await;
    assert!(move_here(&waiting).await.contains("waits for a decision"));
    stage.shut_ben_out();
    let mark = stage.mark();
    assert!(move_here(&read).await.contains("no longer open to you"));
    assert!(stage.ask("ben", &dm, "/talk handoff:true go").await.contains("needs a task_id"));
    stage.assert_no_leak_after(mark);
}

/// Ben's finished task in the room, which Cleo may steer.
async fn shared_task(stage: &Stage) -> String {
    let room = stage.room;
    stage.tool("ben", room, "list_files", json!({})).await;
    let id = stage.task(TaskState::Done).await.task.short_id;
    assert!(stage.ask("cleo", room, &format!("/steer task_id:{id} hello")).await.starts_with("You have no task"));
    assert!(stage.ask("ben", room, &format!("/tasks share {id} {}", stage.id("cleo"))).await.contains("may now"));
    id
}

async fn a_collaborator_steers_but_neither_inspects_nor_approves(stage: Stage) {
    let (room, dm) = (stage.room, stage.dm("cleo"));
    stage.open_up(|_| {}).await;
    let id = shared_task(&stage).await;
    for (place, command) in [(room, "tasks export "), (room, "stop "), (&dm, "steer task_id:")] {
        assert!(stage.ask("cleo", place, &format!("/{command}{id}")).await.starts_with("You have no task"));
    }
    let command = format!("/steer task_id:{id} approval_mode:inherit x");
    assert!(stage.ask("cleo", room, &command).await.starts_with("Only its requester"));
    stage.world.say("cleo", room, &format!("/steer task_id:{id} {}", poll("Cleo's?"))).unwrap();
    let card = stage.card(room, "Cleo's?").await;
    assert_eq!(stage.press("cleo", room, &card, "Approve").await, "This is not yours to decide.");
    stage.approve("ben", room, &card).await;
    stage.task(TaskState::Done).await;

    stage.world.say("ben", room, &format!("/steer task_id:{id} approval_mode:inherit {}", poll("Ben's?"))).unwrap();
    stage.card(room, "Ben's?").await;
    let noted = async || stage.replies(room).concat().matches("Noted for task").count();
    crate::rig::until(noted, |noted| *noted == 2).await;
    assert_eq!(stage.polls(room), ["Cleo's?"]);
    stage.ask("ben", &stage.dm("ben"), &format!("/tasks unshare {id} {}", stage.id("cleo"))).await;
    assert!(stage.ask("cleo", room, &format!("/steer task_id:{id} hello")).await.starts_with("You have no task"));
}

async fn a_collaborator_gets_nothing_that_is_for_owners(stage: Stage) {
    let room = stage.room;
    stage.tool("ada", room, "list_files", json!({})).await;
    let id = stage.task(TaskState::Done).await.task.short_id;
    stage.ask("ada", room, &format!("/tasks share {id} {}", stage.id("cleo"))).await;
    let steer = format!("/steer task_id:{id} {}", call("access_overview", json!({})));
    assert!(stage.result("cleo", room, &steer).await.contains("no such tool"));
}

async fn a_task_stops_once_its_requester_has_left(stage: Stage) {
    let dm = stage.dm("ada");
    stage.world.say("cleo", stage.room, &call("write_file", json!({"name": "a", "text": "b"}))).unwrap();
    let card = stage.card(&dm, "write_file").await;
    let chat = if stage.bot == "discord" { "guild" } else { "group" };
    stage.world.set_member(chat, "cleo", postern_sandbox::Standing::Left, "ada").unwrap();
    stage.press("ada", &dm, &card, "Approve").await;
    assert!(!json!(stage.task(TaskState::Stopped).await.steps).to_string().contains("Kept"));
}

async fn after_a_collaborator_the_requester_is_asked_before_an_owner(stage: Stage) {
    let (room, dm) = (stage.room, stage.dm("ada"));
    let id = shared_task(&stage).await;
    stage.world.say("cleo", room, &format!("/steer task_id:{id} {}", poll("Pizza?"))).unwrap();
    let card = stage.card(room, "Pizza?").await;
    assert_eq!(stage.replies(&dm), Vec::<String>::new());
    stage.press("ben", room, &card, "Approve").await;
    let review = stage.card(&dm, "Pizza?").await;
    assert_eq!(stage.polls(room), Vec::<String>::new());
    stage.approve("ada", &dm, &review).await;
    assert_eq!(stage.polls(room), ["Pizza?"]);
}

#[tokio::test]
async fn a_task_that_a_slash_command_moves_answers_in_place_to_its_requester_alone() {
    let stage = Stage::new("discord").await;
    stage.open_up(|_| {}).await;
    let id = task_in_vault(&stage).await;
    stage.command("ben", "general", "talk", &[("text", "carry on"), ("task_id", &id), ("handoff", "true")]).await;
    stage
        .world
        .wait_whisper("ben", |line| line.text.contains("You said") && line.text.contains("carry on"))
        .await
        .unwrap();
    assert_eq!([stage.replies("general"), stage.replies(&stage.dm("ben"))].concat(), Vec::<String>::new());
}
