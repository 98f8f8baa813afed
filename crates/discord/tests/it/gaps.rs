use postern_chat::{Address, Delivery, Shard, Signal, State, kit::now_ms};
use postern_policy::Id;
use postern_sandbox::{BotSettings, Disruption, Effect, Target};

use crate::rig::{Feed, Rig};

async fn gap(feed: &mut Feed) -> (i64, Vec<(Id, Address)>) {
    let cursor = feed.cursor.clone();
    let Signal::Gap { since, channels } = feed.until(|feed| feed.others.pop()).await else { panic!() };
    assert_eq!(feed.cursor, cursor, "a cursor came before the gap");
    (since, channels)
}

#[tokio::test]
async fn a_refused_resume_names_the_stirred_channels_and_history_fills_them_in() {
    let rig = Rig::start().await;
    let mut first = rig.connect().await;
    rig.say("cleo", "ideas", "@demo_bot live");
    let live = first.message().await;
    first.connection.close().await;
    rig.disrupt(Disruption::InvalidSession { resumable: false });
    let id = rig.say("cleo", "ideas", "@demo_bot missed");

    let bot = rig.other_worker();
    let (since, channels) = gap(&mut Feed::new(&*bot, first.cursor)).await;
    assert_eq!(channels, [(rig.chat("guild"), rig.address("ideas"))]);
    let missed = bot.missed(&channels[0].1, since).await.unwrap();
    let [missed] = &missed[..] else { panic!("{missed:?}") };
    let mut expected = live.event;
    (expected.message_id, expected.text) = (id, expected.text.replace("live", "missed"));
    assert_eq!((&missed.event, &missed.display_name), (&expected, &live.display_name));
}

#[tokio::test]
async fn a_cursor_of_another_shard_count_gives_a_gap_and_no_resume() {
    let rig = Rig::start().await;
    rig.configure(BotSettings { max_concurrency: Some(2), ..Default::default() });
    let mut first = rig.connect().await;
    first.update().await;
    first.connection.close().await;
    rig.say("ada", "general", "missed");

    let mut channels = Vec::new();
    for index in [1, 0] {
        let mut feed = Feed::with(&*rig.bot, Shard { index, total: 2 }, Delivery::Pull, first.cursor.clone());
        channels.extend(gap(&mut feed).await.1);
        assert!(feed.statuses.iter().all(|status| status.state == State::Connected));
    }
    assert_eq!(channels, [(rig.chat("guild"), rig.address("general"))]);
}

#[tokio::test]
async fn history_comes_oldest_first_over_many_pages_with_the_live_keys() {
    let rig = Rig::start().await;
    let since = now_ms();
    let mut feed = rig.connect().await;
    let mut live = Vec::new();
    for number in 0..250 {
        rig.say("ada", "discord-dm-ada", &number.to_string());
        live.push(feed.message().await);
    }
    let address = rig.address("discord-dm-ada");
    assert_eq!(rig.other_worker().missed(&address, since).await.unwrap(), live);
    assert_eq!(rig.bot.missed(&address, now_ms() + 60_000).await.unwrap(), []);
}

#[tokio::test]
async fn a_message_that_a_revoked_token_could_not_place_is_found_with_the_next_token() {
    let rig = Rig::start().await;
    let mut first = rig.connect().await;
    first.update().await;
    first.connection.close().await;
    let id = rig.say("cleo", "ideas", "@demo_bot hi");
    rig.inject(Target::Request, Effect::Status(401), 100);
    let mut second = Feed::new(&*rig.other_worker(), first.cursor.clone());
    second.status(State::TokenRevoked).await;
    assert_eq!(second.cursor, first.cursor);

    rig.world.clear_faults();
    rig.world.revoke_token("discord").unwrap();
    let bot = rig.other_worker();
    let (since, channels) = gap(&mut Feed::new(&*bot, second.cursor)).await;
    assert_eq!(bot.missed(&channels[0].1, since).await.unwrap()[0].event.message_id, id);
}
