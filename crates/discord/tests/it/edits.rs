use std::time::{Duration, Instant};

use postern_chat::{Outgoing, Preview, SendError, Update};
use postern_sandbox::{Effect, Event, Scope, Target};
use tokio::time::{sleep, timeout};

use crate::{asker::HISTORY, presses::buttons, rig::Rig};

fn preview(rig: &Rig, text: &str, message: Option<String>) -> Preview {
    Preview { outgoing: Outgoing { nonce: "answer".into(), ..rig.outgoing("general", text) }, message }
}

#[tokio::test]
async fn peoples_edits_and_all_deletions_are_passed_on() {
    let rig = Rig::start().await;
    let mut feed = rig.connect().await;
    let said = rig.say("cleo", "ideas", "one");
    let original = feed.message().await;
    let own = rig.bot.post(&rig.outgoing("ideas", "mine"), &[]).await.unwrap().unwrap();
    rig.bot.edit(&rig.outgoing("ideas", "still mine"), &own, &[]).await.unwrap();
    rig.world.edit("ideas", &said, "two").unwrap();
    rig.world.delete("ideas", &own).unwrap();

    let Update::Edited(edited) = feed.update().await else { panic!() };
    assert_eq!((edited.body.as_str(), &edited.event.message_id), ("two", &said));
    assert_eq!((&edited.event.thread, &edited.event.sender), (&original.event.thread, &original.event.sender));
    assert_ne!(edited.key, original.key);
    let Update::Deleted { address, messages, .. } = feed.update().await else { panic!() };
    assert_eq!((address, messages), (original.address, vec![own]));
}

#[tokio::test]
async fn an_edit_replaces_the_buttons_pings_nobody_and_keeps_to_its_bucket() {
    let rig = Rig::start().await;
    let card = rig.bot.post(&rig.outgoing("general", "Well?"), &buttons(2)).await.unwrap().unwrap();
    for count in [1, 1, 3, 3, 3, 3, 0] {
        while let Err(error) =
            rig.other_worker().edit(&rig.outgoing("general", "@everyone"), &card, &buttons(count)).await
        {
            assert_eq!(error, SendError::RateLimited);
        }
        assert_eq!(rig.world.transcript("general").unwrap().messages[0].buttons.len(), count);
    }
    assert_eq!(rig.entries(|event| matches!(event, Event::Edited { pinged, .. } if !pinged.is_empty())), []);
    assert_eq!(rig.answered_with(429), []);
}

#[tokio::test]
async fn a_429_on_a_preview_pauses_edits_on_every_worker_without_a_busy_loop() {
    let rig = Rig::start().await;
    let shown = rig.bot.post(&rig.outgoing("general", "one"), &[]).await.unwrap();
    rig.inject(Target::Edit, Effect::RateLimit { retry_after: 120.0, scope: Scope::User }, 1);
    assert_eq!(rig.bot.preview(&preview(&rig, "two", shown.clone())).await, shown);

    let (other, started) = (rig.other_worker(), Instant::now());
    let edited = other.edit(&rig.outgoing("general", "three"), shown.as_deref().unwrap(), &[]).await;
    assert!(edited == Err(SendError::RateLimited) && started.elapsed() > Duration::from_secs(4));
    other.preview(&preview(&rig, "four", shown)).await;
    rig.send(&rig.outgoing("general", "five")).await.unwrap();
    assert_eq!((rig.written("general"), rig.answered_with(429).len()), (vec!["one".into(), "five".into()], 1));
}

#[tokio::test]
async fn previews_are_paced_and_leave_room_for_the_finished_answer() {
    let rig = Rig::start().await;
    let (started, mut shown) = (Instant::now(), None);
    for number in 0..70 {
        shown = rig.bot.preview(&preview(&rig, &number.to_string(), shown)).await;
        sleep(Duration::from_millis(100)).await;
    }
    let made = rig.changes() as u128;
    assert!((2..=1 + started.elapsed().as_millis() / 1200).contains(&made), "{made}");
    let finished = rig.outgoing("general", "done");
    timeout(Duration::ZERO, rig.bot.reserve(&finished.address)).await.unwrap();
    rig.bot.edit(&finished, &shown.unwrap(), &[]).await.unwrap();
    assert_eq!((rig.written("general"), rig.answered_with(429)), (vec!["done".into()], vec![]));
}

#[tokio::test]
async fn a_preview_never_takes_a_channels_last_message() {
    let rig = Rig::start().await;
    let started = Instant::now();
    for _ in 0..4 {
        rig.send(&rig.outgoing("general", "hi")).await.unwrap();
    }
    let shown = rig.other_worker().preview(&preview(&rig, "one", None)).await;
    assert!(shown.is_none() || started.elapsed() > Duration::from_secs(5));
}

#[tokio::test]
async fn a_preview_replies_where_it_may() {
    for (denied, replies) in [(0, true), (HISTORY, false)] {
        let rig = Rig::start().await;
        let reply_to = Some(rig.say("cleo", "general", "hi"));
        rig.world.set_permissions("general", "discord", 0, denied).unwrap();
        let outgoing = Outgoing { reply_to, ..rig.outgoing("general", "one") };
        assert!(rig.bot.preview(&Preview { outgoing, message: None }).await.is_some());
        assert_eq!(rig.world.transcript("general").unwrap().messages[1].reply_to.is_some(), replies);
    }
}
