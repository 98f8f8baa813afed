//! Chats that the policy does not know.

use postern_sandbox::{ChatKind, Event, Line, Standing};
use serde_json::{Value, json};

use crate::stage::{Stage, on_both_platforms};

on_both_platforms!(
    an_owner_serves_a_new_chat_from_its_card,
    a_card_leaves_or_closes_itself,
    the_bot_leaves_by_itself_if_told_to
);

fn unknown_chats(stage: &Stage, policy: &mut Value, setting: &str) {
    policy["bots"][stage.bot]["unknown_chats"] = json!(setting);
}

/// Cleo adds the bot to a new chat.
fn join(stage: &Stage, name: &str) -> String {
    let chat = stage
        .world
        .add_chat(name, if stage.bot == "discord" { ChatKind::Guild } else { ChatKind::Supergroup })
        .unwrap();
    stage.world.set_member(name, stage.bot, Standing::Member, "cleo").unwrap();
    chat.id
}

async fn choose(stage: &Stage, card: &Line, label: &str) -> Vec<String> {
    let dm = stage.dm("ada");
    let shown = stage
        .world
        .wait_line(&dm, |line| line.id == card.id && line.buttons.iter().any(|button| button == label))
        .await
        .unwrap();
    stage.press("ada", &dm, card, label).await;
    shown.buttons
}

fn has_left(event: &Event) -> bool {
    matches!(event, Event::Request { operation, status: ..300, .. } if operation.starts_with("leave"))
}

async fn an_owner_serves_a_new_chat_from_its_card(stage: Stage) {
    stage
        .amend(|policy| {
            unknown_chats(&stage, policy, "ask");
            policy["agents"]["wide"] = json!({"model": "main/scripted", "capabilities": ["messages:*"]});
            policy["agents"]["narrow"] = json!({"model": "main/scripted"});
        })
        .await;
    let card = stage.card(&stage.dm("ada"), &join(&stage, "coffee")).await;
    assert!(
        card.text.contains(" members") && card.text.contains(&stage.id("cleo")) == (stage.bot == "telegram"),
        "{}",
        card.text
    );
    assert_eq!(choose(&stage, &card, "Serve…").await, ["Serve…", "Only me", "Leave"]);
    choose(&stage, &card, "assistant").await;
    stage.card(&stage.dm("ada"), "This agent holds every capability").await;
    choose(&stage, &card, "Back").await;
    choose(&stage, &card, "Serve…").await;
    assert_eq!(choose(&stage, &card, "narrow").await, ["narrow", "wide", "assistant", "Back"]);
    stage.card(&stage.dm("ada"), "By default, members may use *").await;
    choose(&stage, &card, "Everyone").await;
    stage.reply_with(&stage.dm("ada"), "Served by narrow to everyone").await;
    assert!(stage.ask("dev", "coffee", "@demo_bot served").await.contains("served"));

    let private = join(&stage, "private");
    choose(&stage, &stage.card(&stage.dm("ada"), &private).await, "Only me").await;
    let entry = &stage.document().await["bots"][stage.bot]["chats"][private];
    assert_eq!((&entry["agent"], &entry["members"]), (&json!("assistant"), &json!(["owners"])));
}

async fn a_card_leaves_or_closes_itself(stage: Stage) {
    let dm = stage.dm("ada");
    stage.amend(|policy| unknown_chats(&stage, policy, "ask")).await;
    let card = stage.card(&dm, &join(&stage, "unwanted")).await;
    assert_eq!(stage.press("ada", &dm, &card, "Leave").await, "Left.");
    assert_eq!(stage.count(has_left), 1);

    let card = stage.card(&dm, &join(&stage, "fickle")).await;
    stage.world.set_member("fickle", stage.bot, Standing::Kicked, "ada").unwrap();
    assert!(stage.closed(&dm, &card).await.contains("no longer in this chat"));

    let chat = join(&stage, "later");
    let card = stage.card(&dm, &chat).await;
    stage.amend(|policy| policy["bots"][stage.bot]["chats"][chat] = json!({"agent": "assistant"})).await;
    assert!(stage.closed(&dm, &card).await.contains("now covers this chat"));
}

async fn the_bot_leaves_by_itself_if_told_to(stage: Stage) {
    stage.amend(|policy| unknown_chats(&stage, policy, "leave")).await;
    if stage.bot == "telegram" {
        stage.world.add_chat("broadcast", ChatKind::Channel).unwrap();
        stage.world.set_member("broadcast", "telegram", Standing::Admin, "ada").unwrap();
        // A served group's new id is no unknown chat.
        stage.ask("ben", "group", "@demo_bot before").await;
        stage.world.migrate("group").unwrap();
    }
    join(&stage, "unwanted");
    stage.world.wait_for(|entry| has_left(&entry.event)).await.unwrap();
    assert!(stage.ask("ben", stage.room, "@demo_bot still here").await.contains("still here"));
    assert_eq!((stage.count(has_left), stage.replies(&stage.dm("ada")).len()), (1, 0));
}
