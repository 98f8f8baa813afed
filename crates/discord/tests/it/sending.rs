use std::time::{Duration, Instant};

use postern_chat::{Outgoing, PlatformError, SendError, State};
use postern_policy::LookUp;
use postern_sandbox::{Effect, Event, Fault, Scope, Standing, Target};

use crate::rig::{Rig, soon};

const VIEW: u64 = 1 << 10;
const READ_HISTORY: u64 = 1 << 16;

async fn is_paused(rig: &Rig, place: &str) -> bool {
    rig.other_worker().send(&rig.outgoing(place, "hi")).await == Err(SendError::RateLimited)
}

#[tokio::test]
async fn nothing_that_the_model_writes_pings() {
    let rig = Rig::start().await;
    let reply_to = Some(rig.say("cleo", "general", "hi"));
    let number = |id: &str| id.rsplit(':').next().unwrap().to_owned();
    let (role, ben) = (number(&rig.world.chat("guild").unwrap().roles[0].id), number(&rig.person("ben").to_string()));
    let outgoing = rig.outgoing("general", &format!("@everyone @here <@&{role}> <@{ben}>"));
    rig.send(&Outgoing { reply_to: reply_to.clone(), ..outgoing }).await.unwrap();
    let stored = rig.entries(|event| matches!(event, Event::Stored { .. })).remove(0).event;
    assert!(matches!(stored, Event::Stored { pinged, reply_to: to, .. } if pinged.is_empty() && to == reply_to));
}

#[tokio::test]
async fn a_cut_send_is_stored_once_and_only_a_late_repeat_is_marked() {
    let rig = Rig::start().await;
    let outgoing = rig.outgoing("general", "hi");
    rig.inject(Target::Send, Effect::Cut, 1);
    assert!(matches!(rig.send(&outgoing).await, Err(SendError::Unsure(_))));
    rig.send(&Outgoing { unsure_for: Some(Duration::from_secs(5)), ..outgoing }).await.unwrap();
    assert_eq!(rig.written("general"), ["hi"]);

    let late = rig.outgoing("support", &"x".repeat(3000));
    rig.send(&Outgoing { unsure_for: Some(Duration::from_secs(600)), ..late }).await.unwrap();
    assert!(rig.written("support")[0].ends_with("x\n(possible repeat)"));
}

#[tokio::test]
async fn an_answer_arrives_where_replying_is_forbidden_or_the_question_is_gone() {
    let rig = Rig::start().await;
    rig.send(&Outgoing { reply_to: Some("12345".into()), ..rig.outgoing("general", "one") }).await.unwrap();
    let reply_to = Some(rig.say("cleo", "general", "hi"));
    rig.world.set_permissions("general", "discord", 0, READ_HISTORY).unwrap();
    rig.send(&Outgoing { reply_to, ..rig.outgoing("general", "two") }).await.unwrap();
    assert_eq!(rig.written("general"), ["one", "two"]);
}

#[tokio::test]
async fn workers_that_take_turns_keep_to_the_reported_bucket() {
    let rig = Rig::start().await;
    for _ in 0..7 {
        let (bot, outgoing) = (rig.other_worker(), rig.outgoing("general", "hi"));
        soon(bot.reserve(&outgoing.address)).await;
        bot.send(&outgoing).await.unwrap();
    }
    assert!(rig.answered_with(429).is_empty());
}

#[tokio::test]
async fn a_429_pauses_what_it_covers_on_every_worker() {
    let limit = |scope| Effect::RateLimit { retry_after: 120.0, scope };
    for (effect, reaches_other_channels) in [
        (limit(Scope::User), false),
        (limit(Scope::Shared), false),
        (limit(Scope::Global), true),
        (Effect::BanPage, true),
    ] {
        let rig = Rig::start().await;
        rig.inject(Target::Send, effect, 1);
        assert_eq!(rig.send(&rig.outgoing("general", "hi")).await, Err(SendError::RateLimited));
        rig.other_worker().show_typing(&rig.address("general")).await;
        assert!(is_paused(&rig, "general").await);
        assert_eq!(rig.entries(|event| matches!(event, Event::Request { .. })).len(), 1, "{effect:?}");
        assert_eq!(is_paused(&rig, "support").await, reaches_other_channels, "{effect:?}");
    }
}

#[tokio::test]
async fn a_bot_that_keeps_being_forbidden_is_paused_and_no_other_is() {
    let rig = Rig::start().await;
    rig.inject(Target::Send, Effect::Status(403), 1000);
    let outgoing = rig.outgoing("general", "hi");
    while matches!(rig.bot.send(&outgoing).await, Err(SendError::Refused(_))) {}
    assert_eq!(rig.answered_with(403).len(), 501);
    assert!(is_paused(&rig, "support").await);

    rig.world.clear_faults();
    let other = rig.add_bot("other");
    rig.world.set_member("guild", "other", Standing::Member, "ada").unwrap();
    other.send(&rig.outgoing("general", "hi")).await.unwrap();
}

#[tokio::test]
async fn after_a_401_the_bot_reports_it_and_asks_nothing_more() {
    let rig = Rig::start().await;
    let mut feed = rig.connect().await;
    rig.bot.show_typing(&rig.address("general")).await;
    assert_eq!(rig.world.transcript("general").unwrap().typing, ["demo_bot"]);
    rig.inject(Target::Request, Effect::Status(401), 100);
    for _ in 0..3 {
        assert_eq!(rig.send(&rig.outgoing("general", "hi")).await, Err(SendError::BadToken));
        rig.bot.show_typing(&rig.address("general")).await;
    }
    feed.status(State::TokenRevoked).await;
    assert_eq!(rig.answered_with(401).len(), 1);
}

#[tokio::test]
async fn a_flood_where_the_bot_is_forbidden_costs_few_invalid_requests_and_no_later_reply() {
    let rig = Rig::start().await;
    rig.world.set_permissions("general", "discord", 0, VIEW).unwrap();
    let (can_view, started) = (LookUp::CanView(rig.channel("general")), Instant::now());
    for _ in 0..30 {
        assert!(matches!(rig.bot.look_up(&can_view, rig.person("cleo")).await, Err(PlatformError::Refused(_))));
        rig.bot.show_typing(&rig.address("general")).await;
    }
    let allowed = 2 * (1 + started.elapsed().as_secs() as usize / 10);
    assert!((2..=allowed).contains(&rig.answered_with(403).len()));

    assert!(matches!(rig.send(&rig.outgoing("general", "one")).await, Err(SendError::Refused(_))));
    rig.world.set_permissions("general", "discord", VIEW, 0).unwrap();
    rig.send(&rig.outgoing("general", "two")).await.unwrap();
}

#[tokio::test]
async fn a_storm_of_429s_is_waited_out_and_everything_arrives_once_in_order() {
    let rig = Rig::start().await;
    for (scope, seed) in [(Scope::User, 1), (Scope::Shared, 2), (Scope::Global, 3)] {
        let limit = Effect::RateLimit { retry_after: 0.3, scope };
        rig.world.inject(Fault::new(Target::Request, limit).chance(0.3, seed).times(2)).unwrap();
    }
    rig.weather_429s("general").await;
}

#[tokio::test]
async fn a_look_up_waits_out_a_short_429() {
    let rig = Rig::start().await;
    rig.inject(Target::Request, Effect::RateLimit { retry_after: 0.5, scope: Scope::User }, 1);
    assert!(rig.bot.look_up(&LookUp::MemberOf(rig.chat("guild")), rig.person("cleo")).await.unwrap());
    assert_eq!(rig.answered_with(429).len(), 1);
}

#[tokio::test]
async fn an_answer_goes_to_its_thread_unless_that_is_locked() {
    let rig = Rig::start().await;
    rig.send(&rig.outgoing("ideas", "hi")).await.unwrap();
    assert_eq!((rig.written("ideas"), rig.written("general")), (vec!["hi".to_owned()], vec![]));
    rig.world.set_closed("ideas", true).unwrap();
    assert!(matches!(rig.send(&rig.outgoing("ideas", "hi")).await, Err(SendError::Refused(_))));
}
