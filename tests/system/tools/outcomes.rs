//! Calls whose outcome is unknown, and the guild lock.

use postern_api::TaskState;
use postern_sandbox::{Effect, Event, Fault, Target};
use postern_test_services::Postgres;
use serde_json::json;

use crate::rig::{Site, until};
use crate::stage::{Stage, call, on_both_platforms, poll};

on_both_platforms!(a_check_on_the_platform_settles_a_lost_reply);

async fn a_check_on_the_platform_settles_a_lost_reply(stage: Stage) {
    stage.grant("ben", "auto").await;
    stage.world.inject(Fault::new(Target::Action, Effect::Cut).times(1)).unwrap();
    let result = stage.result("ben", stage.room, &call("ban_member", json!({"user": stage.id("dev")}))).await;
    assert_eq!(result, "Its reply was lost, but it was done, according to a check on the platform.");
    assert_eq!(stage.actions(), 1);
}

/// A worker is killed while the platform, which has done the deed, holds back its answer.
async fn die_between_intent_and_receipt(bot: &'static str) -> (Stage, crate::rig::Process) {
    let site = Site::shared(Postgres::shared()).await;
    let (server, doomed) = (site.start("server").await, site.worker("doomed").await);
    let stage = Stage::on(site, server, bot).await;
    stage.world.inject(Fault::new(Target::Action, Effect::Delay(60_000)).times(1)).unwrap();
    let deed = if bot == "discord" { "create_channel" } else { "create_thread" };
    let chat = stage.world.chat(if bot == "discord" { "guild" } else { "forum" }).unwrap().id;
    stage.grant("ada", "auto").await;
    stage.world.say("ada", stage.room, &call(deed, json!({"name": "plans", "chat": chat}))).unwrap();
    stage.world.wait_for(|entry| matches!(entry.event, Event::Acted { .. })).await.unwrap();
    drop(doomed);
    let heir = stage.site.worker("heir").await;
    (stage, heir)
}

#[tokio::test]
async fn after_a_death_between_intent_and_receipt_the_platform_is_asked() {
    let (stage, _heir) = die_between_intent_and_receipt("discord").await;
    stage.reply_with(stage.room, "it was done, according to a check on the platform").await;
    assert_eq!(stage.actions(), 1);
}

#[tokio::test]
async fn after_a_death_between_intent_and_receipt_the_task_waits_for_its_requesters_word() {
    let (stage, _heir) = die_between_intent_and_receipt("telegram").await;
    let room = stage.room;
    let card = stage.card(room, "can't tell whether this took effect").await;
    let id = stage.task(TaskState::Paused).await.task.short_id;
    stage.incident("outcome_unknown").await;
    let moved = stage.ask("ada", &stage.dm("ada"), &format!("/talk task_id:{id} handoff:true go")).await;
    assert!(moved.contains("is unknown"), "{moved}");
    stage.ask("ada", room, &format!("/tasks resume {id}")).await;
    stage.task(TaskState::Paused).await;
    assert_eq!(stage.press("ben", room, &card, "It happened").await, "This is not yours to decide.");
    assert_eq!(stage.press("ada", room, &card, "It happened").await, "Noted.");
    stage.reply_with(room, "it was done, according to the requester").await;
    assert_eq!(stage.actions(), 1);
}

#[tokio::test]
async fn a_call_that_waited_for_the_lock_is_decided_again_while_reads_go_on() {
    let stage = Stage::new("discord").await;
    let both = json!([stage.grant_of("ada", "auto")[0], stage.grant_of("ben", "auto")[0]]);
    stage.amend(|policy| policy["grants"] = both).await;
    stage.world.inject(Fault::new(Target::Action, Effect::Delay(12_000)).times(1)).unwrap();
    stage.world.say("ada", "general", &call("create_channel", json!({"name": "slow"}))).unwrap();
    stage.world.wait_for(|entry| matches!(entry.event, Event::Acted { .. })).await.unwrap();

    stage.world.say("ben", "support", &poll("Queued?")).unwrap();
    until(async || stage.turns_on("Queued?"), |turns| *turns == 1).await;
    assert!(stage.result("cleo", "ideas", &call("list_roles", json!({}))).await.contains("moderators"));
    stage.amend(|policy| policy["default"]["capabilities"] = json!([])).await;
    stage.reply_with("support", "Refused").await;
    assert_eq!(stage.polls("support"), Vec::<String>::new());
}
