//! Questions and loans.

use postern_sandbox::{Say, Script, ToolCall};
use serde_json::json;

use crate::rig::until;
use crate::stage::{Stage, call, on_both_platforms, poll};

on_both_platforms!(
    only_its_addressee_or_an_owner_answers_a_question,
    a_loan_lasts_for_its_task,
    a_loan_above_the_ceiling_raises_no_card,
);

async fn only_its_addressee_or_an_owner_answers_a_question(stage: Stage) {
    postern_test_services::clear_of_the_hour();
    let room = stage.room;
    // The question uses up Cleo's hour, and her answer is free.
    stage.amend(|policy| policy["default"]["limit"] = json!({"turns_per_hour": 1})).await;
    stage.world.say("cleo", room, &call("ask_user", json!({"question": "Which day?", "options": ["Monday"]}))).unwrap();
    let card = stage.card(room, "Which day?").await;
    assert_eq!(stage.press("ben", room, &card, "Monday").await, "This is not yours to decide.");
    stage.world.say_with(Say { reply_to: Some(card.id.clone()), ..Say::new("ben", room, "my own matter") }).unwrap();
    stage.reply_with(room, "my own matter").await;
    assert_eq!(stage.result("cleo", room, "@demo_bot Sunday").await, "The answer: Sunday");
    assert!(stage.closed(room, &card).await.contains("Answered by"));

    stage.amend(|_| {}).await;
    stage.world.say("ben", room, &call("ask_user", json!({"question": "Which size?", "options": ["S", "L"]}))).unwrap();
    let (card, mark) = (stage.card(room, "Which size?").await, stage.mark());
    assert_eq!(stage.press("ada", room, &card, "L").await, "Answered.");
    assert_eq!(stage.results_after(mark).await, "The answer: L");
}

async fn a_loan_lasts_for_its_task(stage: Stage) {
    stage
        .amend(|policy| {
            policy["agents"]["assistant"]["capabilities"] = json!([]);
            policy["grants"] = stage.grant_of("ben", "auto");
        })
        .await;
    let arguments = json!({"question": "Borrowed?", "options": ["Yes", "No"]});
    let tool_calls = vec![ToolCall { name: "create_poll".into(), arguments }];
    stage.world.script(Script { after_tool: Some("Lent".into()), tool_calls, ..Script::default() });
    let request = call("request_loan", json!({"capability": "polls:create", "reason": "for a vote"}));
    stage.world.say("ben", stage.room, &request).unwrap();
    let card = stage.card(&stage.dm("ada"), "for a vote").await;
    stage.approve("ada", &stage.dm("ada"), &card).await;
    until(async || stage.polls(stage.room), |polls| polls == &["Borrowed?"]).await;
    stage.reply_with(stage.room, "Tool result").await;
    assert!(stage.result("ben", stage.room, &poll("Again?")).await.contains("no such tool"));
}

async fn a_loan_above_the_ceiling_raises_no_card(stage: Stage) {
    stage
        .amend(|policy| {
            policy["agents"]["assistant"]["capabilities"] = json!([]);
            policy["default"]["capabilities"] = json!([]);
        })
        .await;
    assert_eq!(stage.prompt("ben", stage.room, "@demo_bot hello").await.1, Vec::<String>::new());
    let request = call("request_loan", json!({"capability": "polls:create", "reason": "please"}));
    assert!(stage.result("ben", stage.room, &request).await.contains("above what members may reach"));
    assert_eq!((stage.approvals(true).await.len(), stage.replies(&stage.dm("ada")).len()), (0, 0));
}
