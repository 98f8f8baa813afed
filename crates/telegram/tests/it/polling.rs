use postern_chat::State;
use postern_sandbox::{BotSettings, Disruption, Effect, Event, Scope, Target};

use crate::rig::{Feed, Rig, soon};

const DM: &str = "telegram-dm-ada";

#[tokio::test]
async fn a_batch_that_was_not_stored_comes_again_with_the_same_key_and_a_stored_one_does_not() {
    let rig = Rig::start().await;
    let mut first = rig.connect().await;
    rig.say("ada", DM, "one");
    let one = first.message().await;
    first.connection.close().await;

    let mut second = Feed::new(&*rig.other_worker(), None);
    assert_eq!(second.message().await.key, one.key);
    rig.say("ada", DM, "two");
    let mut third = Feed::new(&*rig.other_worker(), second.cursor);
    assert_eq!(third.message().await.body, "two");
}

#[tokio::test]
async fn ids_that_start_over_lose_nothing_while_polling_or_away() {
    let rig = Rig::start().await;
    let mut feed = rig.connect().await;
    for body in ["two", "three"] {
        rig.say("ada", DM, "one");
        assert_eq!(feed.message().await.body, "one");
        let confirmed_after = rig.world.record().len() as u64;
        let restart = async {
            let is_waiting = |event: &Event| matches!(event, Event::Poll { offset: None, .. });
            rig.world.wait_for(|entry| entry.seq > confirmed_after && is_waiting(&entry.event)).await.unwrap();
            rig.disrupt(Disruption::RestartUpdateIds);
            rig.say("ada", DM, body);
        };
        let cursor = feed.cursor.clone();
        assert_eq!(tokio::join!(feed.message(), restart).0.body, body);
        feed = Feed::new(&*rig.other_worker(), cursor);
        assert_eq!(feed.message().await.body, body);
    }
}

#[tokio::test]
async fn one_conflict_is_a_handover_and_several_are_a_rival() {
    let rig = Rig::start().await;
    rig.inject(Target::Poll, Effect::Conflict, 1);
    let mut feed = rig.connect().await;
    assert_eq!(feed.statuses.len(), 1);

    rig.inject(Target::Poll, Effect::Conflict, 2);
    assert_eq!(feed.status(State::Conflict).await.unwrap(), "polling_conflict");
    assert_eq!(feed.status(State::Connected).await, None);
}

#[tokio::test]
async fn a_foreign_webhook_is_reported_and_stays_until_it_is_removed_on_request() {
    let rig = Rig::start().await;
    rig.configure(BotSettings { foreign_webhook: Some("https://old.example/hook".into()), ..Default::default() });
    let mut feed = Feed::new(&*rig.bot, None);
    assert_eq!(feed.status(State::ForeignWebhook).await.unwrap(), "foreign_webhook");
    assert_eq!(rig.inspect(&rig.token()).await.unwrap().findings.len(), 1);

    rig.say("ada", DM, "kept");
    rig.bot.remove_webhook().await.unwrap();
    assert_eq!(feed.message().await.body, "kept");
}

#[tokio::test]
async fn server_errors_degrade_and_then_mend() {
    let rig = Rig::start().await;
    rig.inject(Target::Poll, Effect::Status(502), 3);
    let mut feed = Feed::new(&*rig.bot, None);
    assert_eq!(feed.status(State::Degraded).await.unwrap(), "platform_unreachable");
    assert_eq!(feed.status(State::Connected).await, None);
}

#[tokio::test]
async fn a_revoked_token_is_reported_and_not_used_again() {
    let rig = Rig::start().await;
    let mut feed = rig.connect().await;
    rig.inject(Target::Request, Effect::Status(401), 100);
    assert_eq!(feed.status(State::TokenRevoked).await.unwrap(), "token_revoked");
    assert_eq!(soon(rig.send(&rig.outgoing(DM, "hi"))).await, Err(postern_chat::SendError::BadToken));
    assert_eq!(rig.answered_with(401).len(), 1);
}

#[tokio::test]
async fn two_pollers_name_their_conflict() {
    let rig = Rig::start().await;
    let (mut ours, mut theirs) = (rig.connect().await, Feed::new(&*rig.other_worker(), None));
    let finding = tokio::select! {
        finding = ours.status(State::Conflict) => finding,
        finding = theirs.status(State::Conflict) => finding,
    };
    assert_eq!(finding.unwrap(), "polling_conflict");
    assert!(rig.answered_with(409).len() <= 6);
}

#[tokio::test]
async fn a_429_on_a_poll_is_waited_out() {
    let rig = Rig::start().await;
    rig.inject(Target::Poll, Effect::RateLimit { retry_after: 2.0, scope: Scope::User }, 1);
    rig.connect().await;
    let ([refused], [answered]) = (&rig.answered_with(429)[..], &rig.answered_with(200)[..]) else { panic!() };
    assert!(answered.at - refused.at >= 2000);
}

#[tokio::test]
async fn a_long_429_on_a_poll_does_not_pass_for_connected() {
    let rig = Rig::start().await;
    let mut feed = rig.connect().await;
    rig.inject(Target::Poll, Effect::RateLimit { retry_after: 600.0, scope: Scope::User }, 1);
    feed.status(State::Degraded).await;
    assert!(feed.statuses.pop().unwrap().finding.unwrap().message.contains("a pause of 600s"));
}

#[tokio::test]
async fn a_swapped_token_loses_nothing_of_the_same_bot_or_of_another() {
    let rig = Rig::start().await;
    let other = rig.add_bot("other");
    rig.say("ada", "other-dm-ada", "for the other");
    let mut first = rig.connect().await;
    rig.say("ada", DM, "one");
    first.message().await;
    rig.world.revoke_token("telegram").unwrap();
    rig.say("ada", DM, "two");
    first.status(State::TokenRevoked).await;

    assert_eq!(Feed::new(&*rig.other_worker(), first.cursor.clone()).message().await.body, "two");
    assert_eq!(Feed::new(&*other, first.cursor).message().await.body, "for the other");
}

#[tokio::test]
async fn a_backlog_of_many_batches_comes_once_and_in_order_across_handovers() {
    let rig = Rig::start().await;
    let said: Vec<_> = (0..250).map(|number| rig.say("ada", DM, &number.to_string())).collect();
    let (mut cursor, mut heard) = (None, Vec::new());
    for count in [100, 100, 50] {
        let mut feed = Feed::new(&*rig.other_worker(), cursor);
        for _ in 0..count {
            heard.push(feed.message().await.event.message_id);
        }
        cursor = feed.cursor;
    }
    assert_eq!(heard, said);
}
