//! Turns, steps and tokens.

use postern_sandbox::{Event, Script, ToolCall};
use serde_json::json;

use crate::stage::{Stage, on_both_platforms};

on_both_platforms!(
    a_limited_member_is_told_once_and_privately,
    a_task_stops_at_its_steps,
    owners_are_warned_of_a_budget_once
);

fn loop_for_ever(stage: &Stage) {
    let tool_calls = vec![ToolCall { name: "find_members".into(), arguments: json!({"query": "a"}) }];
    stage.world.script(Script { tool_calls: tool_calls.clone(), ..Script::default() });
    stage.world.script(Script { after_tool: Some(String::new()), tool_calls, ..Script::default() });
}

async fn a_limited_member_is_told_once_and_privately(stage: Stage) {
    stage.amend(|policy| policy["default"]["limit"] = json!({"turns_per_hour": 1})).await;
    stage.ask("ben", stage.room, "@demo_bot one").await;
    for text in ["@demo_bot two", "/steer three"] {
        assert_eq!(stage.decision_on("ben", stage.room, text).await.outcome.as_str(), "limited");
    }
    stage.reply_with(&stage.dm("ben"), "this hour's limit").await;
    stage.ask("ada", stage.room, "@demo_bot owners have none").await;
    assert_eq!((stage.replies(stage.room).len(), stage.replies(&stage.dm("ben")).len()), (2, 1));
}

async fn a_task_stops_at_its_steps(stage: Stage) {
    stage.amend(|policy| policy["agents"]["assistant"]["max_steps"] = json!(3)).await;
    loop_for_ever(&stage);
    assert!(stage.ask("ada", stage.room, "@demo_bot go").await.contains("my limit of 3 steps"));
    assert_eq!(stage.count(|event| matches!(event, Event::Model { .. })), 3);
}

async fn owners_are_warned_of_a_budget_once(stage: Stage) {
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
