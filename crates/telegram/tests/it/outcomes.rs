//! Tools that meet a fault, and what can be learnt afterwards.

use std::time::{Duration, Instant};

use postern_chat::tools::ActionError;
use postern_sandbox::{Effect, Event, Scope, Target};
use serde_json::json;

use crate::rig::Rig;

#[tokio::test]
async fn a_change_without_an_answer_is_unknown_and_is_verified_by_the_chats_state() {
    let rig = Rig::with_admin_bot().await;
    rig.world.migrate("group").unwrap();
    let (ada, cleo, said) = (rig.caller("ada", "group"), rig.person("cleo"), rig.say("dev", "group", "hi"));
    let steps = [
        ("pin_message", json!({"message": said})),
        ("unpin_message", json!({"message": said})),
        ("timeout_member", json!({"user": cleo, "minutes": 10})),
        ("timeout_member", json!({"user": cleo, "minutes": 60})),
        ("timeout_member", json!({"user": cleo, "minutes": 0})),
        ("kick_member", json!({"user": cleo})),
        ("ban_member", json!({"user": cleo})),
        ("unban_member", json!({"user": cleo})),
    ];
    for (tool, arguments) in &steps {
        for (effect, took_effect) in [(Effect::Status(502), false), (Effect::Cut, true)] {
            rig.inject(Target::Action, effect, 1);
            assert!(matches!(ada.perform(tool, arguments).await, Err(ActionError::Unknown(_))), "{tool}");
            assert_eq!(ada.verify(tool, arguments).await, Some(took_effect), "{tool} after {effect:?}");
        }
    }
    assert_eq!(rig.entries(|event| matches!(event, Event::Acted { .. })).len(), steps.len());
}

#[tokio::test]
async fn a_post_a_hidden_pin_and_a_failed_look_cannot_be_verified() {
    let rig = Rig::with_admin_bot().await;
    let (ada, text) = (rig.caller("ada", "group"), json!({"text": "hi"}));
    rig.inject(Target::Send, Effect::Cut, 1);
    assert!(matches!(ada.perform("send_message", &text).await, Err(ActionError::Unknown(_))));
    assert_eq!((ada.verify("send_message", &text).await, rig.written("group").len()), (None, 1));

    let [older, newer] = ["a", "b"].map(|text| json!({"message": rig.say("dev", "group", text)}));
    ada.call("pin_message", &newer).await;
    assert_eq!(ada.verify("pin_message", &older).await, None);
    rig.inject(Target::Request, Effect::Status(502), 1);
    assert_eq!(ada.verify("pin_message", &newer).await, None);
}

#[tokio::test]
async fn a_cut_read_and_a_refused_change_have_failed() {
    let rig = Rig::start().await;
    let ada = rig.caller("ada", "forum");
    rig.inject(Target::Request, Effect::Cut, 1);
    assert!(matches!(ada.perform("list_pins", &json!({})).await, Err(ActionError::Failed(_))));
    let refused = ada.perform("ban_member", &json!({"user": rig.person("cleo")})).await;
    assert!(matches!(&refused, Err(ActionError::Failed(why)) if why.contains("not enough rights")), "{refused:?}");
}

#[tokio::test]
async fn a_long_pause_fails_a_change_at_once_and_a_short_one_is_waited_out() {
    let rig = Rig::start().await;
    let text = json!({"text": "hi"});
    for (place, retry_after, written) in [("group", 120.0, 0), ("forum", 1.0, 1)] {
        let ada = rig.caller("ada", place);
        rig.inject(Target::Send, Effect::RateLimit { retry_after, scope: Scope::User }, 1);
        assert!(matches!(ada.perform("send_message", &text).await, Err(ActionError::Failed(_))));
        let started = Instant::now();
        let again = ada.perform("send_message", &text).await;
        assert!(matches!(again, Ok(_) | Err(ActionError::Failed(_))) && started.elapsed() < Duration::from_secs(30));
        assert_eq!(rig.written(place).len(), written);
    }
    assert_eq!(rig.answered_with(429).len(), 2);
}
