//! Slash commands, autocomplete and threads.

use postern_api::TaskState;
use postern_sandbox::{BotSettings, Effect, Event, Fault, Script, Target};
use serde_json::json;

use crate::{
    rig::until,
    stage::{Stage, poll},
};

async fn choices(stage: &Stage, person: &str, command: &str, option: &str) -> Vec<String> {
    let mark = stage.mark();
    stage.world.autocomplete(person, "general", command, option, "").unwrap();
    let entry =
        stage.world.wait_for(|entry| entry.seq > mark && matches!(entry.event, Event::Choices { .. })).await.unwrap();
    let Event::Choices { values, .. } = entry.event else { unreachable!() };
    values
}

#[tokio::test]
async fn commands_are_registered_once() {
    let mut stage = Stage::new("discord").await;
    stage.command("ben", "general", "whoami", &[]).await;
    stage.restart().await;
    stage.amend(|policy| policy["default"]["prompt"] = json!("changed")).await;
    let help = stage.command("cleo", "general", "help", &[]).await.text;
    assert!(help.contains("/talk") && !help.contains("/access"), "{help}");
    assert_eq!(stage.count(|event| matches!(event, Event::Commands { .. })), 1);

    let token = stage.world.add_bot("plain", postern_sandbox::Platform::Discord).unwrap().token;
    stage
        .amend(|policy| {
            policy["bots"]["plain"] = json!({"platform": "discord", "agent": "assistant", "native_commands": false})
        })
        .await;
    stage.api.put_bot("plain", &postern_api::BotSettings { token, ..stage.settings("discord") }).await.unwrap();
    stage.status("plain", "connected").await;
    assert!(stage.ask("ada", "plain-dm-ada", "/whoami").await.contains("owner"));
    assert_eq!(stage.world.menu("plain", "ada", "plain-dm-ada").unwrap(), Vec::<String>::new());
}

#[tokio::test]
async fn talk_is_private_unless_it_is_told_otherwise() {
    let stage = Stage::new("discord").await;
    assert!(stage.command("ben", "general", "talk", &[("text", "a secret")]).await.text.contains("a secret"));
    assert_eq!(
        stage.command("dev", "general", "talk", &[("text", "me too")]).await.text,
        "You can't use this bot here."
    );
    assert_eq!(stage.count(|event| matches!(event, Event::Stored { .. } | Event::Typing { .. })), 0);

    let card = stage.command("ada", "general", "talk", &[("text", r#"call create_channel {"name": "plans"}"#)]).await;
    stage.approve("ada", "general", &card).await;
    stage.world.wait_whisper("ada", |line| line.text.starts_with("Tool result")).await.unwrap();

    stage.world.command("ben", "general", "talk", &[("text", "for all"), ("ephemeral", "false")]).unwrap();
    assert!(stage.reply_with("general", "for all").await.contains("This is the start of our conversation"));
    assert!(!stage.prompt("cleo", "general", "@demo_bot what was said?").await.0.contains("a secret"));
}

#[tokio::test]
async fn after_its_token_an_answer_goes_on_by_ordinary_message_unless_it_is_private() {
    let stage = Stage::new("discord").await;
    stage.command("ben", "general", "whoami", &[]).await;
    stage.world.script(Script { hold: true, ..Script::default() });
    stage.world.command("ben", "general", "talk", &[("text", "late and private")]).unwrap();
    stage.world.command("ben", "support", "talk", &[("text", "late and public"), ("ephemeral", "false")]).unwrap();
    until(async || stage.decisions().await.len(), |decided| *decided == 3).await;
    stage.world.expire_interactions();
    stage.world.release();
    stage.reply_with("discord-dm-ben", "late and private").await;
    stage.reply_with("support", "late and public").await;
    assert_eq!(stage.replies("general"), Vec::<String>::new());
}

#[tokio::test]
async fn autocomplete_passes_the_gate() {
    let stage = Stage::new("discord").await;
    stage.command("ada", "general", "whoami", &[]).await;
    stage.world.say("ben", "general", &poll("Mine?")).unwrap();
    let id = stage.task(TaskState::Waiting).await.task.short_id;
    assert_eq!(choices(&stage, "ben", "stop", "task_id").await, [id.as_str()]);
    assert_eq!(choices(&stage, "ada", "access", "agent").await, ["assistant"]);
    for (person, command, option) in
        [("cleo", "stop", "task_id"), ("ben", "access", "agent"), ("dev", "access", "capability")]
    {
        assert_eq!(choices(&stage, person, command, option).await, Vec::<String>::new());
    }
    assert!(
        stage
            .command("ben", "general", "tasks", &[("action", "pause"), ("task_id", &id)])
            .await
            .text
            .ends_with("is paused.")
    );
}

#[tokio::test]
async fn a_message_a_command_and_a_press_in_a_thread_follow_its_parent() {
    let stage = Stage::new("discord").await;
    let forum = stage.world.add_forum("questions", "guild").unwrap().channel.unwrap();
    let general = stage.world.place("general").unwrap().channel.unwrap();
    let serve = async |channels| {
        stage.amend(|policy| policy["bots"]["discord"]["chats"][stage.chat()]["channels"] = channels).await
    };
    serve(json!({general: {}, forum: {}})).await;
    stage.world.add_forum_post("post", "questions", "ben", "@demo_bot a post").unwrap();
    stage.reply_with("post", "a post").await;
    assert!(stage.command("ben", "post", "new", &[]).await.text.starts_with("I have forgotten"));
    stage.world.add_thread("secret", "general", &["ben", "discord"]).unwrap();
    assert!(stage.ask("ben", "secret", "@demo_bot in private").await.contains("in private"));

    stage.world.say("ben", "ideas", r#"@demo_bot call ask_user {"question": "Now?", "options": ["Yes"]}"#).unwrap();
    let card = stage.card("ideas", "Now?").await;
    assert!(stage.command("cleo", "ideas", "new", &[]).await.text.contains("is shared"));
    serve(json!({stage.world.place("support").unwrap().channel.unwrap(): {}})).await;
    assert_eq!(stage.decision_on("ben", "ideas", "@demo_bot hi").await.reason.as_deref(), Some("channel_not_listed"));
    assert_eq!(stage.command("ben", "ideas", "whoami", &[]).await.text, "You can't use this bot here.");
    assert_eq!(stage.press("ben", "ideas", &card, "Yes").await, "This is not yours to decide.");
}

#[tokio::test]
async fn auto_thread_answers_in_a_thread_under_the_question() {
    let stage = Stage::new("discord").await;
    stage.amend(|policy| policy["bots"]["discord"]["chats"][stage.chat()]["auto_thread"] = json!(true)).await;
    let question = stage.world.say("ben", "general", "@demo_bot over here").unwrap();
    let thread = format!("thread-{}", question.id);
    until(async || stage.world.place(&thread).is_ok(), |is_open| *is_open).await;
    stage.reply_with(&thread, "over here").await;
    assert_eq!(stage.replies("general"), Vec::<String>::new());
}

#[tokio::test]
async fn names_are_pinned_and_a_slow_pinning_is_said_privately() {
    let stage = Stage::new("discord").await;
    stage.command("ada", "general", "whoami", &[]).await;
    stage.world.inject(Fault::new(Target::Request, Effect::Delay(6_000)).times(1)).unwrap();
    stage
        .amend(|policy| {
            policy["bots"]["discord"]["match_names"] = json!(true);
            policy["bots"]["discord"]["chats"][stage.chat()]["members"] = json!(["name:kim-lee", "name:dev"]);
        })
        .await;
    assert!(stage.command("dev", "general", "whoami", &[]).await.text.contains("policy is updating"));
    assert!(stage.ask("dev", "general", "@demo_bot by name").await.contains("by name"));
    for name in ["kim-lee", "kim_lee"] {
        stage.world.add_person(name, true).unwrap();
    }
    assert!(stage.ask("kim-lee", "general", "@demo_bot first").await.contains("first"));
    assert_eq!(stage.decision_on("kim_lee", "general", "@demo_bot me too").await.reason.as_deref(), Some("stranger"));
}

#[tokio::test]
async fn without_the_content_intent_mentions_and_commands_still_work() {
    let stage = Stage::new("discord").await;
    stage.world.configure("discord", BotSettings { message_content: Some(false), ..BotSettings::default() }).unwrap();
    stage.connect("discord").await;
    assert!(
        stage.api.bot("discord").await.unwrap().findings.iter().any(|finding| finding.code == "message_content_intent")
    );
    assert!(stage.ask("ben", "general", "@demo_bot mentioned").await.contains("mentioned"));
    assert!(stage.command("ben", "general", "talk", &[("text", "commanded")]).await.text.contains("commanded"));
}
