//! A stranger asks for a bot's DMs.

use serde_json::json;

use crate::stage::{Stage, on_both_platforms, text_of};

on_both_platforms!(
    a_code_opens_this_bots_dms_and_nothing_else,
    a_marked_stranger_is_named_and_a_denial_holds,
    pending_codes_are_capped
);

async fn a_code_opens_this_bots_dms_and_nothing_else(stage: Stage) {
    let (dm, owners) = (stage.dm("dev"), stage.dm("ada"));
    stage.amend(|policy| policy["dm"]["pairing"] = json!(true)).await;
    let told = stage.ask("dev", &dm, "let me in").await;
    let code = told.split(", ").nth(1).unwrap();
    assert_eq!(code.len(), 6, "{told}");
    assert_eq!(stage.decision_on("dev", &dm, "please").await.outcome.as_str(), "pair");

    let card = stage.card(&owners, code).await;
    assert_eq!(stage.press("ada", &owners, &card, "Approve").await, "Approved.");
    stage.reply_with(&dm, "An owner has let you in").await;
    assert!(stage.ask("dev", &dm, "thanks").await.contains("thanks"));
    assert_eq!(stage.replies(&dm).len(), 3);
    assert!(stage.ask("ben", &stage.dm("ben"), "still in").await.contains("still in"));
    assert_eq!(stage.decision_on("dev", stage.room, "@demo_bot here too?").await.reason.as_deref(), Some("stranger"));
    assert!(stage.closed(&owners, &card).await.contains("Approved by"));
}

async fn a_marked_stranger_is_named_and_a_denial_holds(stage: Stage) {
    let owners = stage.dm("ada");
    stage
        .amend(|policy| {
            policy["dm"]["pairing"] = json!(true);
            policy["people"][stage.id("dev")] = json!({"tier": "stranger"});
        })
        .await;
    stage.ask("eve", &stage.dm("eve"), "hello").await;
    stage.press("ada", &owners, &stage.card(&owners, "Eve").await, "Deny").await;
    stage.decision_on("eve", &stage.dm("eve"), "again").await;

    stage.ask("dev", &stage.dm("dev"), "hello").await;
    let card = stage.card(&owners, "Dev").await;
    assert!(text_of(&card).contains("Approving removes that entry"));
    assert_eq!((stage.replies(&owners).len(), stage.replies(&stage.dm("eve")).len()), (2, 1));
    stage.press("ada", &owners, &card, "Approve").await;
    assert!(stage.document().await["people"].get(stage.id("dev")).is_none());
}

async fn pending_codes_are_capped(stage: Stage) {
    stage.amend(|policy| policy["dm"]["pairing"] = json!(true)).await;
    for number in 0..=10 {
        let name = format!("guest{number}");
        stage.world.add_person(&name, true).unwrap();
        assert_eq!(stage.ask(&name, &stage.dm(&name), "hello").await.contains("pairing code"), number < 10);
    }
}
