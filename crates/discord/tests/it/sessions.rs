use futures_util::future::join_all;
use postern_chat::{Delivery, Shard, Signal, State};
use postern_sandbox::{BotSettings, Disruption, Effect, Entry, Event, Target};

use crate::rig::{Feed, Rig};

const MESSAGE_CONTENT: u64 = 1 << 15;

fn identifies(rig: &Rig) -> Vec<Entry> {
    rig.entries(|event| matches!(event, Event::Identify { .. }))
}

fn asked_for_content(rig: &Rig) -> Vec<bool> {
    let asked =
        |entry: &Entry| matches!(entry.event, Event::Identify { intents, .. } if intents & MESSAGE_CONTENT != 0);
    identifies(rig).iter().map(asked).collect()
}

#[tokio::test]
async fn the_next_worker_resumes_from_the_saved_cursor_after_a_handover_or_a_drop() {
    let rig = Rig::start().await;
    let mut first = rig.connect().await;
    rig.say("ada", "general", "saved");
    first.message().await;
    let cursor = first.cursor.clone();
    rig.say("ada", "general", "unsaved");
    let unsaved = first.message().await;
    first.connection.close().await;

    let mut second = Feed::new(&*rig.other_worker(), cursor);
    assert_eq!(second.message().await, unsaved);
    rig.disrupt(Disruption::Drop);
    drop(second.connection);
    rig.say("ada", "general", "meanwhile");
    let mut third = Feed::new(&*rig.other_worker(), second.cursor);
    assert_eq!(third.message().await.body, "meanwhile");
    assert!(third.others.is_empty() && identifies(&rig).len() == 1);
}

#[tokio::test]
async fn every_resumable_end_is_named_and_loses_nothing() {
    for (disruption, finding) in [
        (Disruption::Close(4000), "connection_lost"),
        (Disruption::Close(4008), "connection_lost"),
        (Disruption::Drop, "connection_lost"),
        (Disruption::Reconnect, "connection_lost"),
        (Disruption::InvalidSession { resumable: true }, "connection_lost"),
        (Disruption::Zombie, "zombie_socket"),
    ] {
        let rig = Rig::start().await;
        let heartbeat_ms = (disruption == Disruption::Zombie).then_some(2000);
        rig.configure(BotSettings { heartbeat_ms, ..Default::default() });
        let mut feed = rig.connect().await;
        rig.disrupt(disruption);
        let id = rig.say("ada", "general", "hi");
        assert_eq!(feed.status(State::Connecting).await.unwrap(), finding, "{disruption:?}");
        feed.status(State::Connected).await;
        assert_eq!(feed.message().await.event.message_id, id);
        assert_eq!(identifies(&rig).len(), 1);
    }
}

#[tokio::test]
async fn a_resume_loop_backs_off_degrades_and_ends_in_a_new_session() {
    let rig = Rig::start().await;
    let mut feed = rig.connect().await;
    rig.inject(Target::Resume, Effect::Disrupt(Disruption::Drop), 100);
    rig.disrupt(Disruption::Drop);
    assert_eq!(feed.status(State::Degraded).await.unwrap(), "resume_loop");
    feed.status(State::Connected).await;
    let resumes = rig.entries(|event| matches!(event, Event::Resume { .. }));
    assert_eq!((resumes.len(), identifies(&rig).len()), (3, 2));
    assert!(resumes[1].at - resumes[0].at >= 370 && resumes[2].at - resumes[1].at >= 740);
}

#[tokio::test]
async fn a_restart_loop_stops_at_the_reserve() {
    let rig = Rig::start().await;
    rig.configure(BotSettings { identifies_left: Some(12), ..Default::default() });
    for restart in 0..50 {
        let state = if restart < 2 { State::Connected } else { State::IdentifiesSpent };
        Feed::new(&*rig.other_worker(), None).status(state).await;
    }
    assert_eq!(identifies(&rig).len(), 2);
    assert!(rig.entries(|event| matches!(event, Event::Identify { accepted: false, .. })).is_empty());
}

#[tokio::test]
async fn fatal_close_codes_are_named_and_not_retried() {
    for (code, state, finding) in [
        (4004, State::TokenRevoked, "token_revoked"),
        (4010, State::Rejected, "invalid_shard"),
        (4011, State::Rejected, "sharding_required"),
        (4012, State::Rejected, "invalid_api_version"),
        (4013, State::Rejected, "invalid_intents"),
        (4014, State::Rejected, "disallowed_intents"),
    ] {
        let rig = Rig::start().await;
        let mut feed = rig.connect().await;
        rig.disrupt(Disruption::Close(code));
        assert_eq!(feed.status(state).await.unwrap(), finding);
        assert_eq!(identifies(&rig).len(), 1);
    }
}

#[tokio::test]
async fn too_few_shards_ask_for_discords_count_and_do_not_pass_for_connected() {
    let rig = Rig::start().await;
    let mut feed = rig.connect().await;
    rig.configure(BotSettings { shards: Some(3), ..Default::default() });
    assert!(matches!(feed.until(|feed| feed.others.pop()).await, Signal::Reshard(3)));
    assert_eq!(feed.statuses.last().unwrap().state, State::Connecting);
}

#[tokio::test]
async fn the_content_intent_is_asked_for_only_while_the_application_has_it() {
    let rig = Rig::start().await;
    let mut feed = rig.connect().await;
    rig.configure(BotSettings { message_content: Some(false), ..Default::default() });
    assert_eq!(feed.status(State::Connected).await.unwrap(), "message_content_intent");
    feed.until(|feed| feed.others.pop()).await;
    rig.say("ada", "general", "@demo_bot hi");
    feed.message().await;
    feed.connection.close().await;

    rig.configure(BotSettings { message_content: Some(true), ..Default::default() });
    let mut feed = Feed::new(&*rig.bot, feed.cursor);
    while feed.status(State::Connected).await.is_some() {}
    assert_eq!(asked_for_content(&rig), [true, false, true]);
}

#[tokio::test]
async fn latency_is_reported() {
    let rig = Rig::start().await;
    rig.configure(BotSettings { heartbeat_ms: Some(500), ..Default::default() });
    let mut feed = rig.connect().await;
    let status = feed.until(|feed| feed.statuses.pop().filter(|status| status.latency_ms.is_some())).await;
    assert_eq!(status.state, State::Connected);
}

#[tokio::test]
async fn a_session_that_ends_as_soon_as_it_is_resumed_is_backed_off_from() {
    let rig = Rig::start().await;
    let mut feed = rig.connect().await;
    while !feed.statuses.iter().any(|status| status.state == State::Degraded) {
        rig.disrupt(Disruption::Drop);
        feed.status(State::Connected).await;
    }
    let resumes = rig.entries(|event| matches!(event, Event::Resume { accepted: true, .. }));
    let [.., before, last] = &resumes[..] else { panic!("{resumes:?}") };
    assert!(last.at - before.at >= 1490);
    assert_eq!(identifies(&rig).len(), 1);
}

#[tokio::test]
async fn shards_that_start_together_keep_the_reserve() {
    for max_concurrency in [1, 4] {
        let rig = Rig::start().await;
        let settings = BotSettings { identifies_left: Some(11), ..Default::default() };
        rig.configure(BotSettings { max_concurrency: Some(max_concurrency), ..settings });
        let bot = &*rig.bot;
        let first_states = join_all((0..max_concurrency.max(2)).map(async |index| {
            let mut feed = Feed::with(bot, Shard { index, total: 4 }, Delivery::Pull, None);
            feed.until(|feed| feed.statuses.pop()).await.state
        }));
        let spent = first_states.await.into_iter().filter(|&state| state == State::IdentifiesSpent).count();
        assert_eq!((identifies(&rig).len(), spent), (1, max_concurrency.max(2) as usize - 1));
    }
}

#[tokio::test]
async fn the_shard_count_is_asked_for_again_if_discord_fails_to_give_it() {
    let rig = Rig::start().await;
    let mut feed = rig.connect().await;
    rig.inject(Target::Request, Effect::Status(502), 1);
    rig.configure(BotSettings { shards: Some(3), ..Default::default() });
    assert!(matches!(feed.until(|feed| feed.others.pop()).await, Signal::Reshard(3)));
    assert!(feed.statuses.iter().all(|status| !status.state.is_fatal()));
}

#[tokio::test]
async fn a_working_session_is_not_given_up_for_the_content_intent_while_identifies_are_spent() {
    let rig = Rig::start().await;
    rig.configure(BotSettings { message_content: Some(false), identifies_left: Some(11), ..Default::default() });
    let mut first = rig.connect().await;
    first.update().await;
    first.connection.close().await;

    rig.configure(BotSettings { message_content: Some(true), ..Default::default() });
    let asked_before = rig.answered_with(200).len();
    let mut feed = Feed::new(&*rig.other_worker(), first.cursor);
    rig.world.wait_for(|_| rig.answered_with(200).len() >= asked_before + 2).await.unwrap();
    for text in ["one", "two"] {
        rig.say("ada", "discord-dm-ada", text);
        assert_eq!(feed.message().await.body, text);
    }
    assert!(feed.statuses.iter().all(|status| status.state == State::Connected));
}

#[tokio::test]
async fn another_bots_cursor_starts_a_session_of_its_own_with_no_gap() {
    let rig = Rig::start().await;
    let mut first = rig.connect().await;
    first.update().await;
    let mut feed = Feed::new(&*rig.add_bot("other"), first.cursor);
    feed.status(State::Connected).await;
    rig.say("ada", "other-dm-ada", "hi");
    assert_eq!(feed.message().await.body, "hi");
    assert!(feed.others.is_empty() && rig.entries(|event| matches!(event, Event::Resume { .. })).is_empty());
}
