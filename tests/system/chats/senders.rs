//! Senders that are no ordinary person, and rooms with several bots.

use postern_sandbox::{Platform, Say, Script, Standing};
use serde_json::json;

use crate::{
    rig::until,
    stage::{Stage, on_both_platforms},
};

on_both_platforms!(of_two_bots_the_one_addressed_answers);

/// Connects `other` beside the stage's bot. Both answer everything.
async fn add_other(stage: &Stage, hear_bots: &str) {
    let (platform, chat) =
        if stage.bot == "discord" { (Platform::Discord, "guild") } else { (Platform::Telegram, "group") };
    stage.world.add_bot("other", platform).unwrap();
    stage.world.set_member(chat, "other", Standing::Member, "ada").unwrap();
    stage
        .amend(|policy| {
            let entry =
                json!({"agent": "assistant", "members": "everyone", "engage": "always", "hear_bots": hear_bots});
            policy["bots"][stage.bot]["chats"][stage.chat()] = entry;
            policy["bots"]["other"] = policy["bots"][stage.bot].clone();
        })
        .await;
    stage.connect("other").await;
}

async fn reasons(stage: &Stage, reason: &str) -> usize {
    stage.decisions().await.iter().filter(|decision| decision.reason.as_deref() == Some(reason)).count()
}

async fn of_two_bots_the_one_addressed_answers(stage: Stage) {
    add_other(&stage, "never").await;
    stage.ask("ben", stage.room, "@other_bot only you").await;
    until(async || reasons(&stage, "other_bot").await, |passed| *passed == 1).await;
    let answers = stage.world.replies(stage.room, 1).await.unwrap();
    assert_eq!(answers.iter().map(|line| line.from.as_str()).collect::<Vec<_>>(), ["other"]);
}

#[tokio::test]
async fn bots_do_not_answer_each_other_for_ever() {
    let stage = Stage::new("discord").await;
    add_other(&stage, "always").await;
    stage.world.script(Script { reply: Some("And you?".into()), ..Script::default() });
    stage.world.say("ben", "general", "@demo_bot go").unwrap();
    until(async || reasons(&stage, "bot_loop").await, |stopped| *stopped == 1).await;
    assert_eq!(stage.replies("general").len(), 13);
    stage.world.say("ben", "general", "@demo_bot a person again").unwrap();
    stage.world.replies("general", 15).await.unwrap();
}

#[tokio::test]
async fn a_webhook_is_not_the_person_whose_name_it_takes() {
    let stage = Stage::new("discord").await;
    stage.world.say_with(Say { webhook: true, ..Say::new("ada", "general", "@demo_bot /access") }).unwrap();
    until(async || reasons(&stage, "bot_sender").await, |ignored| *ignored == 1).await;
}

#[tokio::test]
async fn a_post_as_a_chat_is_judged_under_that_chats_id() {
    let stage = Stage::new("telegram").await;
    let linked = stage.world.chat("group").unwrap().linked_channel.unwrap();
    stage
        .amend(|policy| {
            for id in ["tg:user:1087968824", "tg:user:136817688", "tg:user:777000", &linked] {
                policy["people"][id] = json!({"tier": "member"});
            }
        })
        .await;
    let say = || Say::new("ada", "group", "@demo_bot hello");
    for post in [Say { anonymous: true, ..say() }, Say { as_channel: true, ..say() }, Say { linked: true, ..say() }] {
        stage.world.say_with(post).unwrap();
    }
    let decisions = until(async || stage.decisions().await, |decisions| decisions.len() == 3).await;
    let judged: Vec<_> =
        decisions.iter().rev().map(|decision| (decision.sender.to_string(), decision.outcome.as_str())).collect();
    let own = stage.world.person("ada").unwrap().own_channel;
    assert_eq!(judged, [(stage.chat(), "ignore"), (own, "ignore"), (linked, "answer")]);
}
