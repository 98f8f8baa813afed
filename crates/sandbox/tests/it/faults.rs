//! Faults that strike HTTP requests on both platforms.

use std::time::Duration;

use postern_sandbox::{Disruption, Effect, Event, Fault, Target};
use reqwest::RequestBuilder;
use serde_json::json;

use crate::rig::{Rig, send, try_send};

const PLACES: [&str; 2] = ["general", "group"];

fn sending(rig: &Rig, place: &str) -> RequestBuilder {
    match place {
        "general" => rig.posting(place, json!({"content": "x"})),
        _ => {
            rig.telegram_as(&rig.token("telegram"), "sendMessage", json!({"chat_id": rig.address(place), "text": "x"}))
        }
    }
}

#[tokio::test]
async fn a_refusal_stores_nothing_and_is_recorded_as_injected() {
    for place in PLACES {
        let rig = Rig::start().await;
        rig.inject_once(Target::Send, Effect::Status(502));
        rig.inject_once(Target::Send, Effect::BanPage);
        assert_eq!(send(sending(&rig, place)).await.status, 502);
        assert!(send(sending(&rig, place)).await.text.starts_with("<!DOCTYPE html>"));
        assert_eq!(send(sending(&rig, place)).await.status, 200);
        assert_eq!(rig.written(place), ["x"]);
        let requests = rig.world.record().into_iter().filter_map(|entry| match entry.event {
            Event::Request { status, injected, place: Some(at), .. } if at == place => Some((status, injected)),
            _ => None,
        });
        assert_eq!(requests.collect::<Vec<_>>(), [(502, true), (429, true), (200, false)]);
    }
}

#[tokio::test]
async fn a_cut_loses_the_answer_but_not_the_message() {
    for place in PLACES {
        let rig = Rig::start().await;
        rig.inject_once(Target::Send, Effect::Cut);
        assert!(sending(&rig, place).send().await.unwrap_err().is_request());
        assert_eq!(rig.written(place), ["x"]);
    }
}

#[tokio::test]
async fn a_delay_holds_back_the_answer_but_not_the_message() {
    for place in PLACES {
        let rig = Rig::start().await;
        rig.inject_once(Target::Send, Effect::Delay(3_600_000));
        let mut answer = tokio::spawn(try_send(sending(&rig, place)));
        rig.world.replies(place, 1).await.unwrap();
        assert!(tokio::time::timeout(Duration::from_millis(200), &mut answer).await.is_err());
    }
}

#[tokio::test]
async fn a_fault_strikes_its_bot_and_target_until_it_is_cleared() {
    let rig = Rig::start().await;
    rig.world.inject(Fault::new(Target::Send, Effect::Status(500)).bot("discord")).unwrap();
    for (place, status) in [("general", 500), ("group", 200), ("general", 500)] {
        assert_eq!(send(sending(&rig, place)).await.status, status);
    }
    assert_eq!(rig.get("users/@me").await.status, 200);
    rig.world.clear_faults();
    assert_eq!(send(sending(&rig, "general")).await.status, 200);
}

#[tokio::test]
async fn a_seed_gives_the_same_run_of_luck() {
    let run = async |seed| {
        let rig = Rig::start().await;
        rig.world.inject(Fault::new(Target::Request, Effect::Status(500)).chance(0.5, seed)).unwrap();
        let mut statuses = Vec::new();
        for _ in 0..24 {
            statuses.push(rig.call("getMe", json!({})).await.status);
        }
        statuses
    };
    let first = run(7).await;
    assert!(first.contains(&200) && first.contains(&500));
    assert_eq!(first, run(7).await);
    assert_ne!(first, run(8).await);
}

#[tokio::test]
async fn a_fault_that_could_never_strike_is_refused() {
    let world = Rig::start().await.world;
    let refusal = |fault| world.inject(fault).unwrap_err().to_string();
    assert_eq!(refusal(Fault::new(Target::Send, Effect::Conflict)), "`Conflict` cannot happen to `Send`");
    assert_eq!(refusal(Fault::new(Target::Send, Effect::Cut).chance(2.0, 0)), "a chance lies between 0 and 1");
    assert_eq!(refusal(Fault::new(Target::Send, Effect::Cut).bot("ada")), "the sandbox has no bot named `ada`");
    assert!(world.disrupt("telegram", Disruption::Zombie).is_err());
}
