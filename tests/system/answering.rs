//! Who gets an answer, and what it is like.

use postern_sandbox::{Event, Script};

use crate::rig::{BOTS, Site, until};

#[tokio::test]
async fn a_newcomer_becomes_the_owner_by_a_code_and_is_answered_in_context() {
    let site = Site::local().await;
    let postern = site.start("serve").await;
    let tenant = site.tenant("new", &postern).await;
    let bots = BOTS.map(|bot| format!("  {bot}: {{ platform: {bot}, agent: assistant }}\n")).concat();
    tenant.publish(&format!("version: 1\nagents:\n  assistant: {{ model: main/scripted }}\nbots:\n{bots}")).await;
    for bot in BOTS {
        tenant.connect(bot).await;
        let dm = format!("{bot}-dm-ada");
        assert_eq!(tenant.decision_on("ada", &dm, "too early").await.outcome, "ignore");

        let code = tenant.api.create_owner_code(bot).await.unwrap().code;
        assert_eq!(tenant.ask("ada", &dm, &code.to_lowercase()).await, "You are now an owner of this bot.");
        assert!(tenant.ask("ada", &dm, "my cat is Olive").await.contains("the start of our conversation"));
        assert!(tenant.ask("ada", &dm, "what did I say").await.contains("my cat is Olive"));

        let eve = format!("{bot}-dm-eve");
        assert_eq!(tenant.decision_on("eve", &eve, &code).await.outcome, "ignore");
        assert_eq!(tenant.replies(&eve), Vec::<String>::new());
        assert_eq!(tenant.turns_on(&code) + tenant.turns_on("too early"), 0);
    }
}

#[tokio::test]
async fn a_silence_shows_nothing_in_the_chat_and_has_a_reason_in_the_log() {
    let site = Site::local().await;
    let postern = site.start("serve").await;
    let tenant = site.tenant("quiet", &postern).await.ready().await;
    let silences = [
        ("ada", "support", "@demo_bot a secret", "channel_not_listed"),
        ("ada", "forum", "@demo_bot a secret", "not_served"),
        ("ben", "general", "a secret", "not_engaged"),
        ("ben", "group", "a secret", "not_engaged"),
        ("cleo", "general", "@demo_bot a secret", "stranger"),
        ("cleo", "group", "/help@demo_bot", "stranger"),
        ("eve", "discord-dm-eve", "a secret", "stranger"),
        ("eve", "telegram-dm-eve", "/start", "stranger"),
    ];
    for (person, place, text, reason) in silences {
        let decision = tenant.decision_on(person, place, text).await;
        assert_eq!((decision.reason.as_deref(), decision.text), (Some(reason), None), "{person} in {place}");
        let detail = tenant.api.decision(&decision.id).await.unwrap();
        assert!(detail.explanation.is_some() && detail.turn.is_none(), "{detail:?}");
    }
    assert_eq!(
        tenant.count(|event| matches!(event, Event::Stored { .. } | Event::Typing { .. } | Event::Model { .. })),
        0
    );
}

#[tokio::test]
async fn replies_are_made_where_they_were_asked_and_ping_nobody() {
    let site = Site::local().await;
    let postern = site.start("serve").await;
    let tenant = site.tenant("manners", &postern).await.ready().await;
    let forum = tenant.world.chat("forum").unwrap().id;
    tenant.publish(&format!("{}      {forum}: {{ agent: assistant }}\n", tenant.policy())).await;

    for place in ["ideas", "help"] {
        assert!(
            tenant.ask("ada", place, "@demo_bot ping everyone").await.contains("everyone, this should notify nobody")
        );
        assert_eq!(
            tenant.count(|event| matches!(event, Event::Typing { place: shown, .. } if shown == place)).min(1),
            1
        );
        tenant.world.say("ada", place, "@demo_bot long answer").unwrap();
        tenant.reply_with(place, "Part 24.").await;
        let chunks = tenant.replies(place).split_off(1);
        assert!(
            chunks.len() > 1 && chunks.iter().all(|chunk| chunk.trim_end().ends_with("block of code.")),
            "{chunks:?}"
        );
    }
    assert_eq!([tenant.replies("general"), tenant.replies("forum")].concat(), Vec::<String>::new());
    assert_eq!(
        tenant.count(|event| matches!(event, Event::Stored { pinged, .. } if pinged.iter().any(|who| who != "ada"))),
        0
    );
}

#[tokio::test]
async fn conversations_share_no_history() {
    let site = Site::local().await;
    let postern = site.start("serve").await;
    let tenant = site.tenant("apart", &postern).await.ready().await;
    tenant.ask("ada", "discord-dm-ada", "a private matter").await;
    for (person, place) in [("ben", "discord-dm-ben"), ("ada", "telegram-dm-ada"), ("ada", "general"), ("ada", "ideas")]
    {
        assert!(tenant.ask(person, place, "@demo_bot what did I say").await.contains("Nothing, so far."), "{place}");
    }
}

#[tokio::test]
async fn a_failing_model_falls_back_and_then_gives_the_person_an_apology_and_the_tenant_the_cause() {
    let site = Site::local().await;
    let postern = site.start("serve").await;
    let tenant = site.tenant("failing", &postern).await.ready().await;

    tenant.world.script(Script { model: Some("scripted".into()), status: Some(404), ..Script::default() });
    assert!(tenant.ask("ada", "telegram-dm-ada", "first").await.contains("first"));
    assert!(tenant.incident("model_fell_back").await.detail.contains("404"));

    tenant.world.script(Script { status: Some(401), ..Script::default() });
    let decision = tenant.decision_on("ada", "telegram-dm-ada", "second").await;
    assert!(!tenant.reply_with("telegram-dm-ada", "Sorry").await.contains("401"));
    assert!(tenant.incident("model_failed").await.detail.contains("401"));
    let turn = tenant.api.decision(&decision.id).await.unwrap().turn.unwrap();
    assert!(turn.state == "failed" && turn.error.unwrap().contains("401"));
}

#[tokio::test]
async fn a_reply_that_the_platform_refuses_is_marked_failed_and_blocks_nothing() {
    let site = Site::local().await;
    let postern = site.start("serve").await;
    let tenant = site.tenant("refused", &postern).await.ready().await;
    for bot in BOTS {
        let dm = format!("{bot}-dm-ada");
        tenant.world.script(Script { hold: true, times: Some(1), ..Script::default() });
        let decision = tenant.decision_on("ada", &dm, &format!("held on {bot}")).await;
        until(async || tenant.api.decision(&decision.id).await.unwrap().turn, Option::is_some).await;
        tenant.world.set_closed(&dm, true).unwrap();
        tenant.world.release();
        let replies = async || tenant.api.decision(&decision.id).await.unwrap().turn.unwrap().replies;
        until(replies, |replies| replies.iter().any(|reply| reply.state == "failed" && reply.error.is_some())).await;

        tenant.world.set_closed(&dm, false).unwrap();
        assert!(tenant.ask("ada", &dm, "again").await.contains("again"));
    }
}

#[tokio::test]
async fn a_member_is_held_to_the_hourly_limit_and_to_the_budget_even_across_a_restart() {
    postern_test_services::clear_of_the_hour();
    let site = Site::local().await;
    let postern = site.start("serve").await;
    let mut tenant = site.tenant("limits", &postern).await.ready().await;
    tenant.publish(&tenant.policy().replace("turns_per_hour: 0", "turns_per_hour: 1")).await;
    let mut outcomes = Vec::new();
    for _ in 0..2 {
        outcomes.push(tenant.decision_on("ben", "telegram-dm-ben", "more").await.outcome);
    }
    assert_eq!(outcomes, ["answer", "limited"]);
    tenant.reply_with("telegram-dm-ben", "this hour's limit").await;

    tenant.publish(&format!("{}budget: {{ tokens_per_month: 1 }}\n", tenant.policy())).await;
    drop(postern);
    let postern = site.start("serve").await;
    tenant.turn_to(&postern);
    assert!(tenant.ask("ben", "discord-dm-ben", "more").await.contains("used up its budget"));
    assert!(tenant.ask("ada", "discord-dm-ada", "owners go on").await.contains("owners go on"));
}

#[tokio::test]
async fn a_message_that_the_model_refuses_spoils_nobody_elses_turn() {
    let site = Site::local().await;
    let postern = site.start("serve").await;
    let tenant = site.tenant("filtered", &postern).await.ready().await;
    tenant.world.script(Script { when: Some("poison".into()), status: Some(400), ..Script::default() });
    assert!(tenant.ask("ben", "general", "@demo_bot poison").await.contains("Sorry"));
    assert!(tenant.ask("ada", "general", "@demo_bot hello").await.contains("the start of our conversation"));
}

#[tokio::test]
async fn an_engage_hook_steers_the_model() {
    let site = Site::local().await;
    let postern = site.start("serve").await;
    let tenant = site.tenant("steered", &postern).await.ready().await;
    let hooks = "    hooks: { engage: [{ when: 'true', engage: true, steer: Answer in rhyme. }] }\n";
    tenant.publish(&(tenant.policy() + hooks)).await;
    tenant.ask("ben", "group", "no mention").await;
    let is_steered = |event: &Event| matches!(event, Event::Model { messages, .. } if messages[0].text.ends_with("Answer in rhyme."));
    assert_eq!(tenant.count(is_steered), 1);
}
