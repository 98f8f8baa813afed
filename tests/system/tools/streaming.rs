//! Answers that are shown as they are written.

use postern_sandbox::{Effect, Event, Fault, Scope, Script, Target};

use crate::stage::{Stage, on_both_platforms};

on_both_platforms!(
    a_preview_becomes_the_answer_and_pings_nobody,
    a_limit_on_edits_costs_previews_and_never_the_answer,
    a_private_turn_shows_nothing_in_the_group,
);

/// Has the model take some seconds over its answer.
fn dictate(stage: &Stage) {
    let reply = format!("@everyone {}the end", "and so on ".repeat(30));
    stage.world.script(Script {
        when: Some("dictate".into()),
        reply: Some(reply),
        chunk_delay_ms: 120,
        ..Script::default()
    });
}

fn is_partial(event: &Event) -> bool {
    matches!(event, Event::Stored { text, .. } | Event::Edited { text, .. } | Event::Draft { text, .. } if !text.contains("the end"))
}

async fn a_preview_becomes_the_answer_and_pings_nobody(stage: Stage) {
    dictate(&stage);
    for place in [stage.room.to_owned(), stage.dm("ada")] {
        let before = stage.count(is_partial);
        stage.world.say("ada", &place, "@demo_bot dictate").unwrap();
        stage.reply_with(&place, "the end").await;
        assert!(stage.count(is_partial) > before);
        assert_eq!(stage.replies(&place).len(), 1);
    }
    assert_eq!(stage.count(|event| matches!(event, Event::Draft { .. })) > 0, stage.bot == "telegram");
    let pings = |event: &Event| matches!(event, Event::Stored { pinged, .. } | Event::Edited { pinged, .. } if !pinged.is_empty());
    assert_eq!(stage.count(pings), 0);
}

async fn a_limit_on_edits_costs_previews_and_never_the_answer(stage: Stage) {
    dictate(&stage);
    stage
        .world
        .inject(Fault::new(Target::Edit, Effect::RateLimit { retry_after: 8.0, scope: Scope::User }).times(1))
        .unwrap();
    stage.world.say("ada", stage.room, "@demo_bot dictate").unwrap();
    stage.world.wait_for(|entry| matches!(entry.event, Event::Request { status: 429, .. })).await.unwrap();
    assert!(stage.ask("ben", &stage.dm("ben"), "elsewhere").await.contains("elsewhere"));
    stage.reply_with(stage.room, "the end").await;
    assert_eq!(stage.replies(stage.room).len(), 1);
    assert_eq!(stage.count(|event| matches!(event, Event::Request { status: 429, .. })), 1);
}

async fn a_private_turn_shows_nothing_in_the_group(stage: Stage) {
    dictate(&stage);
    stage.world.say("ben", stage.room, "/talk ephemeral:true dictate").unwrap();
    stage.reply_with(&stage.dm("ben"), "the end").await;
    let is_public = |event: &Event| matches!(event, Event::Stored { place, .. } | Event::Typing { place, .. } if place == stage.room);
    assert_eq!(stage.count(is_public), 0);
    assert!(!stage.prompt("cleo", stage.room, "@demo_bot hello").await.0.contains("the end"));
}
