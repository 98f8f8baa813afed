use postern_chat::{PlatformError, State};
use postern_policy::Id;
use postern_test_services::{Canned, Http};
use serde_json::json;

use crate::{peer::Peer, rig::bot_at};

#[tokio::test]
async fn an_endless_answer_is_given_up() {
    let server = Http::start([Canned::Endless]);
    let error = bot_at(&server.url()).roles(Id::DiscordGuild(1), Id::DiscordUser(7)).await.unwrap_err();
    assert!(error.to_string().contains("larger than 64 MiB"), "{error}");
}

#[tokio::test]
async fn an_oversized_frame_ends_the_socket_at_its_head() {
    let (mut peer, mut feed, _listener) = Peer::start(600_000).await;
    feed.status(State::Connected).await;
    peer.announce((64 << 20) + 1).await;
    feed.status(State::Connecting).await;
    let finding = feed.statuses.pop().unwrap().finding.unwrap();
    assert!(finding.message.contains("larger than 64 MiB"), "{finding:?}");
}

#[tokio::test]
async fn a_dm_that_was_opened_too_fast_is_opened_later() {
    let too_fast = Canned::new(400, json!({"code": 40003, "message": "You are opening direct messages too fast"}));
    let server = Http::start([too_fast, Canned::new(200, json!({"id": "5"}))]);
    let bot = bot_at(&server.url());
    assert!(matches!(bot.address_of(Id::DiscordUser(7)).await, Err(PlatformError::Unavailable(_))));
    assert_eq!(bot.address_of(Id::DiscordUser(7)).await.unwrap().place, "5");
}
