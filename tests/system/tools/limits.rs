//! Turns, steps and tokens.

use postern_sandbox::{Event, Script, ToolCall};
use serde_json::json;

use crate::{
    rig::until,
    stage::{Stage, on_both_platforms},
};

on_both_platforms!(
    a_limited_member_is_told_once_and_privately,
    a_task_stops_at_its_steps,
    a_spent_quota_stops_owners_and_steers_too,
    owners_are_warned_of_a_budget_once
);

fn loop_for_ever(stage: &Stage) {
    let tool_calls = vec![ToolCall { name: "find_members".into(), arguments: json!({"query": "a"}) }];
    stage.world.script(Script { tool_calls: tool_calls.clone(), ..Script::default() });
    stage.world.script(Script { after_tool: Some(String::new()), tool_calls, ..Script::default() });
}

async fn a_limited_member_is_told_once_and_privately(stage: Stage) {
    postern_test_services::clear_of_the_hour();
    stage.amend(|policy| policy["default"]["limit"] = json!({"turns_per_hour": 1})).await;
    stage.ask("ben", stage.room, "@demo_bot one").await;
    for text in ["@demo_bot two", "/steer three"] {
        assert_eq!(stage.decision_on("ben", stage.room, text).await.outcome.as_str(), "limited");
    }
    let told = async || stage.replies(&stage.dm("ben")).len() + stage.world.whispers("ben").unwrap().len();
    until(told, |told| *told > 0).await;
    stage.ask("ada", stage.room, "@demo_bot owners have none").await;
    assert_eq!((stage.replies(stage.room).len(), told().await), (2, 1));
}

async fn a_task_stops_at_its_steps(stage: Stage) {
    stage.amend(|policy| policy["agents"]["assistant"]["max_steps"] = json!(3)).await;
    loop_for_ever(&stage);
    assert!(stage.ask("ada", stage.room, "@demo_bot go").await.contains("my limit of 3 steps"));
    assert_eq!(stage.count(|event| matches!(event, Event::Model { .. })), 3);
}

async fn owners_are_warned_of_a_budget_once(stage: Stage) {
    postern_test_services::clear_of_the_hour();
    stage.amend(|policy| policy["budget"] = json!({"tokens_per_day": 20})).await;
    loop_for_ever(&stage);
    // The first step spends the budget, so the member's task gets no second.
    assert!(stage.ask("ben", stage.room, "@demo_bot go").await.starts_with("I have to stop here"));
    assert_eq!(stage.count(|event| matches!(event, Event::Model { .. })), 1);
    let dm = stage.dm("ada");
    assert!(stage.reply_with(&dm, "The daily budget for all bots").await.contains("of 20 tokens"));
    stage.incident("budget_warning").await;
    assert!(stage.ask("ada", &dm, "go").await.contains("my limit of 12 steps"));
    stage.ask("ada", &dm, "/whoami").await;
    assert_eq!(stage.replies(&dm).len(), 3);
}

async fn a_spent_quota_stops_owners_and_steers_too(stage: Stage) {
    postern_test_services::clear_of_the_hour();
    let dm = stage.dm("ada");
    stage.ask("ada", &dm, "/talk approval_mode:ask hello").await;
    let id = stage.task(postern_api::TaskState::Done).await.task.short_id;
    let quotas = postern_store::hosting::Quotas { tokens_per_month: Some(1), ..Default::default() };
    let staff = postern_store::Actor::staff("a test");
    stage.site.store().await.set_quota_overrides(&stage.tenant.id, quotas, &staff).await.unwrap();
    until(
        async || stage.decision_on("ada", &dm, "more").await.reason,
        |reason| reason.as_deref() == Some("quota_tokens"),
    )
    .await;
    stage.reply_with(&dm, "used up its budget").await;

    stage.world.say("ada", &dm, &format!("/steer task_id:{id} around it")).unwrap();
    stage.reply_with(&dm, "I have to stop here").await;
    assert_eq!(stage.turns_on("around it"), 0);
}

#[tokio::test]
async fn a_turn_that_loses_its_claim_is_metered_all_the_same() {
    let stage = Stage::new("discord").await;
    stage.world.script(Script { hold: true, ..Script::default() });
    stage.world.say("ben", "general", "@demo_bot slow").unwrap();
    stage.world.wait_for(|entry| matches!(entry.event, Event::Typing { .. })).await.unwrap();
    let (store, admin) = (stage.site.store().await, postern_store::Actor::named("a test"));
    store.erase_person(&stage.tenant.id, &stage.id("ben"), &admin).await.unwrap();
    stage.world.release();
    until(async || store.tokens_since(&stage.tenant.id, None, None, 0).await.unwrap(), |tokens| *tokens > 0).await;
    assert_eq!(stage.replies("general"), Vec::<String>::new());
}
