//! `/access`, `/why` and `/help`.

use serde_json::json;

use crate::{
    rig::until,
    stage::{Stage, on_both_platforms, text_of},
};

on_both_platforms!(
    an_owner_serves_a_chat_after_being_asked,
    grants_and_rules_are_made_changed_and_removed,
    a_rule_can_be_about_a_level_everywhere,
    the_panel_is_private_and_paged,
    why_explains_a_silence,
    a_closed_command_is_refused_in_private,
);

/// Runs a command that widens, and says yes.
async fn widen(stage: &Stage, options: &[(&str, &str)]) {
    let card = stage.command("ada", stage.room, "access", options).await;
    assert!(card.text.contains("This widens access"), "{}", card.text);
    assert_eq!(stage.press("ada", stage.room, &card, "Yes, widen").await, "Done.");
    stage.world.wait_whisper("ada", |line| line.id == card.id && line.buttons.is_empty()).await.unwrap();
}

async fn access(stage: &Stage, options: &[(&str, &str)]) -> String {
    text_of(&stage.command("ada", stage.room, "access", options).await)
}

async fn an_owner_serves_a_chat_after_being_asked(stage: Stage) {
    let room = stage.room;
    stage.amend(|policy| policy["bots"][stage.bot]["chats"] = json!({})).await;
    let card = stage.command("ada", room, "access", &[("enable_here", "true")]).await;
    assert_eq!(stage.press("ada", room, &card, "No").await, "Nothing was changed.");
    assert_eq!(stage.decision_on("ben", room, "@demo_bot hi").await.reason.as_deref(), Some("not_served"));

    widen(&stage, &[("enable_here", "true")]).await;
    let entry = &stage.document().await["bots"][stage.bot]["chats"][stage.chat()];
    assert_eq!(
        [&entry["agent"], &entry["members"], &entry["capabilities"]],
        [&json!("assistant"), &json!(["listed"]), &json!(["*"])]
    );
    assert!(access(&stage, &[("enable_here", "false")]).await.starts_with("Done, as revision"));
    assert_eq!(stage.decision_on("ada", room, "@demo_bot hi").await.reason.as_deref(), Some("disabled"));
    widen(&stage, &[("enable_here", "true")]).await;
    assert_eq!(stage.replies(room), Vec::<String>::new());
    assert!(stage.ask("ben", room, "@demo_bot served").await.contains("served"));

    stage
        .amend(|policy| {
            policy["bots"][stage.bot]["chats"] = json!({"*": {"agent": "assistant", "members": "everyone"}})
        })
        .await;
    access(&stage, &[("enable_here", "false")]).await;
    widen(&stage, &[("enable_here", "true")]).await;
    assert!(stage.ask("dev", room, "@demo_bot as before").await.contains("as before"));

    access(&stage, &[("enable_dms", "false")]).await;
    assert_eq!(stage.decision_on("ben", &stage.dm("ben"), "hi").await.reason.as_deref(), Some("disabled"));
    widen(&stage, &[("enable_dms", "true")]).await;
    assert!(stage.ask("ben", &stage.dm("ben"), "open again").await.contains("open again"));
    let history = stage.api.revisions(&Default::default()).await.unwrap().items;
    assert!(history[0].author.starts_with(&stage.id("ada")));
}

async fn grants_and_rules_are_made_changed_and_removed(stage: Stage) {
    let grants = async || stage.document().await["grants"].clone();
    widen(&stage, &[("user", "dev"), ("level", "write"), ("mode", "auto"), ("expires_at", "2099-01-01T12:00:00Z")])
        .await;
    access(&stage, &[("user", "dev"), ("mode", "ask")]).await;
    let mut grant =
        json!({"to": stage.id("dev"), "in": stage.chat(), "bot": stage.bot, "level": "write", "mode": "ask"});
    let lasting = json!([grant]);
    grant["expires"] = json!("2099-01-01T12:00:00Z");
    assert_eq!(grants().await, json!([grant]));
    assert!(access(&stage, &[("user", "dev"), ("expires_at", "soon")]).await.starts_with("Nothing was changed"));
    widen(&stage, &[("user", "dev"), ("expires_at", "never")]).await;
    assert_eq!(grants().await, lasting);

    access(&stage, &[("user", "dev"), ("capability", "send_message"), ("rule", "deny")]).await;
    assert_eq!(stage.document().await["overrides"][0]["capability"], "messages:send");
    widen(&stage, &[("user", "dev"), ("capability", "messages:send"), ("rule", "remove")]).await;
    access(&stage, &[("user", "dev"), ("remove", "true")]).await;
    assert_eq!((grants().await, &stage.document().await["overrides"]), (json!([]), &json!([])));
    assert_eq!(access(&stage, &[("level", "write")]).await, "Name either a user: or a role:.");
}

async fn a_rule_can_be_about_a_level_everywhere(stage: Stage) {
    access(&stage, &[("user", "dev"), ("global", "true"), ("rule_tier", "write"), ("rule", "deny")]).await;
    let rule = json!({"to": stage.id("dev"), "bot": stage.bot, "level": "write", "effect": "deny"});
    assert_eq!(stage.document().await["overrides"], json!([rule]));
}

#[tokio::test]
async fn a_role_is_granted_in_its_own_guild_alone() {
    let stage = Stage::new("discord").await;
    let role = stage.world.chat("guild").unwrap().roles.pop().unwrap();
    let refusal = access(&stage, &[("role", &role.name), ("global", "true"), ("level", "write")]).await;
    assert!(refusal.starts_with("A role counts only in its own server"), "{refusal}");
    widen(&stage, &[("role", &role.name), ("level", "write")]).await;
    let grant = &stage.document().await["grants"][0];
    assert_eq!([&grant["to"], &grant["in"], &grant["level"]], [&json!(role.id), &json!(stage.chat()), &json!("write")]);
}

async fn the_panel_is_private_and_paged(stage: Stage) {
    let kind = if stage.bot == "discord" { "discord:user" } else { "tg:user" };
    let grants: Vec<_> = (101..=110).map(|number| json!({"to": format!("{kind}:{number}")})).collect();
    stage.amend(|policy| policy["grants"] = json!(grants)).await;
    let panel = stage.command("ada", stage.room, "access", &[]).await;
    assert!(panel.text.contains("page 1 of 2") && !panel.text.contains(":110") && panel.buttons == ["Next"]);
    stage.world.press("ada", stage.room, &panel.id, "Next").unwrap();
    let second = stage.world.wait_whisper("ada", |line| line.text.contains(":110")).await.unwrap();
    assert_eq!((second.id, second.buttons), (panel.id, vec!["Previous".to_owned()]));

    stage.ask("ben", stage.room, "@demo_bot hello").await;
    let answer = stage.world.transcript(stage.room).unwrap().messages.pop().unwrap();
    let forged = || stage.world.press_data("ben", stage.room, &answer.id, "panel:0").unwrap();
    assert_eq!(stage.told("ben", forged).await, "This is not yours to decide.");
}

async fn why_explains_a_silence(stage: Stage) {
    let silent = stage.world.say("dev", stage.room, "@demo_bot anyone?").unwrap();
    stage.ask("ben", stage.room, "@demo_bot hello").await;
    let why = text_of(&stage.command("ada", stage.room, "why", &[("message", &silent.id)]).await);
    assert!(
        why.starts_with(&format!("ignore, because of stranger, for {}", stage.id("dev"))) && why.contains("(line "),
        "{why}"
    );
    until(
        async || text_of(&stage.command("ada", stage.room, "why", &[]).await),
        |why| why.ends_with("Its turn is done."),
    )
    .await;
    assert!(stage.command("ada", stage.room, "why", &[("message", "1")]).await.text.starts_with("I have no decision"));
    assert_eq!(stage.replies(stage.room).len(), 1);
}

async fn a_closed_command_is_refused_in_private(stage: Stage) {
    for command in ["access", "why", "clear"] {
        assert_eq!(stage.command("ben", stage.room, command, &[]).await.text, "That command is not open to you here.");
    }
    assert_eq!(stage.replies(stage.room), Vec::<String>::new());
}
