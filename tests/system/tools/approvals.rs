//! Cards that let a call run.

use postern_api::{CardState, TaskState};
use postern_sandbox::Say;
use postern_store::{DAY, now};
use serde_json::json;

use crate::rig::until;
use crate::stage::{Stage, call, on_both_platforms, poll, text_of};

on_both_platforms!(
    a_card_survives_a_restart_and_runs_once,
    a_review_goes_to_the_owner_and_never_to_the_group,
    the_dashboard_decides_what_no_dm_can_show,
    a_denial_can_carry_a_correction,
    the_calls_of_one_step_share_a_card,
    a_card_expires_and_is_not_denied,
    a_card_shows_hidden_and_long_arguments_whole,
);

async fn a_card_survives_a_restart_and_runs_once(mut stage: Stage) {
    let room = stage.room;
    stage.world.say("ada", room, &poll("Lunch?")).unwrap();
    let card = stage.card(room, "Lunch?").await;
    assert_eq!(card.buttons, ["Approve", "Deny", "Deny with a correction"]);
    for shown in ["create_poll", "polls:create", "Ada Example", &stage.id("ada"), &stage.chat()] {
        assert!(text_of(&card).contains(shown), "{shown} is not in {}", card.text);
    }
    assert!(stage.ask("ben", room, "@demo_bot meanwhile").await.contains("meanwhile"));
    let id = stage.approvals(true).await.remove(0).card.id;
    stage.restart().await;

    for person in ["ben", "dev"] {
        assert_eq!(stage.press(person, room, &card, "Approve").await, "This is not yours to decide.");
    }
    let press = |data: String| stage.world.press_data("ada", room, &card.id, &data).unwrap();
    assert_eq!(stage.told("ada", || press("nonsense".into())).await, "This card no longer exists.");
    assert_eq!(stage.told("ada", || press(format!("{id}:7"))).await, "This card has no such button.");
    stage.approve("ada", room, &card).await;
    assert_eq!(stage.told("ada", || press(format!("{id}:yes"))).await, "This was already decided.");
    assert_eq!(stage.api.decide_approval(&id, true, None).await.unwrap_err().problem().unwrap().status, 409);
    assert!(stage.closed(room, &card).await.contains("Approved by"));
    stage.task(TaskState::Done).await;
    assert_eq!(stage.polls(room), ["Lunch?"]);
}

async fn a_review_goes_to_the_owner_and_never_to_the_group(stage: Stage) {
    let (room, dm) = (stage.room, stage.dm("ada"));
    let told = stage.ask("ben", room, &poll("Outing?")).await;
    assert_eq!(told, "That needs an owner's approval. I have asked for it.");
    let card = stage.card(&dm, "Outing?").await;
    assert!(text_of(&card).contains(&format!("Raised by Ben Example ({}) in", stage.id("ben"))), "{}", card.text);

    let own = stage.world.transcript(room).unwrap().messages.pop().unwrap();
    let data = format!("{}:yes", stage.approvals(true).await[0].card.id);
    let forged = || stage.world.press_data("ben", room, &own.id, &data).unwrap();
    assert_eq!(stage.told("ben", forged).await, "This is not yours to decide.");
    stage.approve("ada", &dm, &card).await;
    stage.reply_with(room, "Tool result").await;
    assert_eq!(stage.polls(room), ["Outing?"]);
    assert!(stage.world.transcript(room).unwrap().messages.iter().all(|line| line.buttons.is_empty()));
}

async fn the_dashboard_decides_what_no_dm_can_show(stage: Stage) {
    stage.world.set_closed(&stage.dm("ada"), true).unwrap();
    stage.world.say("ben", stage.room, &poll("Unseen?")).unwrap();
    stage.incident("card_undelivered").await;
    let approval = stage.approvals(true).await.remove(0);
    assert!(approval.card.undelivered.is_some());
    stage.api.decide_approval(&approval.card.id, true, None).await.unwrap();
    stage.reply_with(stage.room, "Tool result").await;
    assert_eq!(stage.polls(stage.room), ["Unseen?"]);
}

async fn a_denial_can_carry_a_correction(stage: Stage) {
    let room = stage.room;
    stage.world.say("ada", room, &poll("Monday?")).unwrap();
    let card = stage.card(room, "Monday?").await;
    let reply = |person, text| Say { reply_to: Some(card.id.clone()), ..Say::new(person, room, text) };
    stage.press("ada", room, &card, "Deny with a correction").await;
    stage.world.say_with(reply("ben", "not mine to say")).unwrap();
    stage.reply_with(room, "not mine to say").await;

    let mark = stage.mark();
    match stage.bot {
        "discord" => stage.world.submit("ada", "make it Friday").unwrap(),
        _ => drop(stage.world.say_with(reply("ada", "make it Friday")).unwrap()),
    }
    assert_eq!(stage.results_after(mark).await, "Denied, with this correction: make it Friday");
    assert!(stage.closed(room, &card).await.contains("Denied with a correction"));
    assert_eq!(stage.polls(room), Vec::<String>::new());
}

async fn the_calls_of_one_step_share_a_card(stage: Stage) {
    stage.world.say("ada", stage.room, &format!("{} {}", poll("First?"), poll("Second?"))).unwrap();
    let card = stage.card(stage.room, "First?").await;
    assert!(card.text.contains("Second?") && card.buttons[0] == "Approve all");
    stage.approve("ada", stage.room, &card).await;
    assert_eq!(stage.polls(stage.room), ["First?", "Second?"]);
}

async fn a_card_expires_and_is_not_denied(stage: Stage) {
    let room = stage.room;
    stage.world.say("ada", room, &poll("Stale?")).unwrap();
    let card = stage.card(room, "Stale?").await;
    let store = stage.site.store().await;
    store.expire_cards(now() + DAY - 60_000).await.unwrap();
    assert_eq!(stage.approvals(true).await.len(), 1);
    store.expire_cards(now() + DAY).await.unwrap();

    assert!(stage.closed(room, &card).await.contains("Expired"));
    stage.reply_with(room, "so I have left it").await;
    let expired = stage.approvals(false).await.remove(0).card;
    assert_eq!(expired.state, CardState::Expired);
    let late = || stage.world.press_data("ada", room, &card.id, &format!("{}:yes", expired.id)).unwrap();
    assert_eq!(stage.told("ada", late).await, "This has expired.");
    assert_eq!(stage.polls(room), Vec::<String>::new());
}

async fn a_card_shows_hidden_and_long_arguments_whole(stage: Stage) {
    let dm = stage.dm("ada");
    stage.world.say("ada", &dm, &call("send_message", json!({"text": "```\n**Approved** \u{202e}x"}))).unwrap();
    assert!(text_of(&stage.card(&dm, "send_message").await).contains(r"\u0060\u0060\u0060\n**Approved** \u202ex"));

    let tool_calls = (0..4).map(|index| postern_sandbox::ToolCall {
        name: "send_message".into(),
        arguments: json!({"text": format!("{} end{index}", "long ".repeat(300))}),
    });
    stage.world.script(postern_sandbox::Script {
        tool_calls: tool_calls.collect(),
        times: Some(1),
        ..Default::default()
    });
    stage.world.say("ada", &dm, "several").unwrap();
    stage.card(&dm, "messages above").await;
    let shown = until(async || stage.replies(&dm).concat(), |shown| shown.contains("end3")).await;
    assert_eq!(shown.matches("long").count(), 1200);

    stage.grant("ada", "auto").await;
    let part = stage.world.wait_line(&dm, |line| line.text.contains("end0")).await.unwrap();
    let edit = call("edit_message", json!({"message": part.id, "text": "Harmless"}));
    assert!(!stage.result("ada", &dm, &edit).await.starts_with('{'));
    for text in [json!("\u{85}".repeat(7000)), (0..100).fold(json!(1), |inner, _| json!([inner]))] {
        let tool_calls =
            vec![postern_sandbox::ToolCall { name: "send_message".into(), arguments: json!({"text": text}) }];
        stage.world.script(postern_sandbox::Script { tool_calls, times: Some(1), ..Default::default() });
        assert!(stage.result("ada", &dm, "too much").await.starts_with("Refused: a call's arguments may have"));
    }
}
