use std::time::{Duration, Instant};

use postern_chat::{Acknowledgement, PlatformError, Update};
use postern_policy::Id;
use postern_test_services::{Canned, Http};
use serde_json::{Value, json};

use crate::{
    peer::{Peer, guild},
    rig::{Feed, bot_at, with},
    whispers::handle,
};

fn in_guild(channel: Value) -> Value {
    json!({"guild_id": "1", "channel": channel, "member": {"user": {"id": "7"}, "roles": ["9"]}})
}

fn sequence(feed: &Feed) -> Option<u64> {
    serde_json::from_str::<Value>(feed.cursor.as_deref().unwrap()).unwrap()["session"]["sequence"].as_u64()
}

#[tokio::test]
async fn options_arrive_as_text_and_typed_ids_under_any_name() {
    let (mut peer, mut feed, _listener) = Peer::start(600_000).await;
    let options = json!([
        {"name": "text", "type": 3, "value": "hi"},
        {"name": "user", "type": 6, "value": "1300000000000000123"},
        {"name": "role", "type": 8, "value": "9"},
        {"name": "remove", "type": 5, "value": true},
    ]);
    peer.interact(json!({"data": {"name": "unheard_of", "options": options}})).await;
    let message = feed.message().await;
    let event = &message.event;
    assert_eq!((event.command.as_deref(), &*event.text, &*event.message_id), (Some("unheard_of"), "hi", ""));
    assert_eq!((&*message.key, &*message.body), ("42:6", "hi"));
    let arguments = json!({"user": "discord:user:1300000000000000123", "role": "discord:role:9", "remove": "true"});
    assert_eq!(json!(message.extras.arguments), arguments);
    assert!(!format!("{message:?} {}", json!(message)).contains("t0k3n"));

    let options = json!([{"name": "text", "value": "hi"}, {"name": "task_id", "value": "a", "focused": true}]);
    peer.interact(json!({"type": 4, "data": {"name": "talk", "options": options}})).await;
    let Update::Autocomplete(typing) = feed.update().await else { panic!() };
    assert_eq!((typing.event.command.as_deref(), &*typing.option, &*typing.typed), (Some("talk"), "task_id", "a"));
}

#[tokio::test]
async fn a_command_in_a_thread_is_placed_in_time_while_discord_answers_nothing() {
    let (mut peer, mut feed, _listener) = Peer::open(600_000, Canned::Silence, false).await;
    let started = Instant::now();
    peer.say(json!({"guild_id": "1", "content": "its place is still being fetched"})).await;
    peer.interact(in_guild(json!({"id": "3", "type": 12, "parent_id": "2"}))).await;
    let event = feed.message().await.event;
    assert!(started.elapsed() < Duration::from_secs(3));
    assert_eq!((event.channel.unwrap().id, event.thread.unwrap().id), (Id::DiscordChannel(2), Id::DiscordChannel(3)));
    assert_eq!(event.sender.roles, Some(vec![Id::DiscordRole(9)]));
    assert!(sequence(&feed) < Some(2), "the cursor has passed a message that was not handed over");
}

#[tokio::test]
async fn a_command_does_not_wait_for_a_gap_and_takes_no_new_cursor_along() {
    let (mut peer, mut feed, _listener) = Peer::open(600_000, Canned::new(404, ""), true).await;
    peer.interact(json!({})).await;
    feed.message().await;
    assert_eq!((feed.others.len(), sequence(&feed)), (0, None));
    peer.dispatch("GUILD_CREATE", guild()).await;
    feed.update().await;
    assert_eq!((feed.others.len(), sequence(&feed)), (1, Some(3)));
}

#[tokio::test]
async fn the_parent_of_a_commands_thread_is_never_guessed() {
    let (mut peer, mut feed, _listener) = Peer::start(600_000).await;
    peer.interact(in_guild(json!({"id": "3", "type": 11}))).await;
    assert!(matches!(feed.update().await, Update::Unreadable(_)));
}

#[tokio::test]
async fn a_forum_post_goes_by_its_forum_and_another_bots_role_names_that_bot() {
    let (mut peer, mut feed, _listener) = Peer::start(600_000).await;
    let parts = json!({"channels": [{"id": "2", "type": 15}], "roles": [{"id": "9", "tags": {"bot_id": "50"}}]});
    peer.dispatch("GUILD_CREATE", with(guild(), &parts)).await;
    peer.dispatch("THREAD_CREATE", json!({"id": "3", "type": 11, "guild_id": "1", "parent_id": "2"})).await;
    peer.say(json!({
        "guild_id": "1", "channel_id": "3", "mentions": [{"id": "42"}, {"id": "8"}], "mention_roles": ["1", "9", "10"],
        "referenced_message": {"author": {"id": "11"}},
    }))
    .await;
    let message = feed.message().await;
    assert_eq!(message.event.channel.unwrap().id, Id::DiscordChannel(2));
    let mut aimed_at = message.extras.aimed_at;
    aimed_at.sort();
    assert_eq!(aimed_at, ["discord:role:10", "discord:user:11", "discord:user:50", "discord:user:8"]);
}

#[tokio::test]
async fn a_second_acknowledgement_is_no_error_and_a_late_one_is_refused() {
    let server = Http::start([Canned::new(400, json!({"code": 40060})), Canned::new(404, json!({"code": 10062}))]);
    let (bot, handle, note) = (bot_at(&server.url()), handle().await, Acknowledgement::Note("No.".into()));
    assert_eq!(bot.acknowledge(&handle, &note).await, Ok(()));
    assert!(matches!(bot.acknowledge(&handle, &note).await, Err(PlatformError::Refused(_))));
    assert_eq!(server.requests()[0].json()["data"]["flags"], 64);
}

#[tokio::test]
async fn choices_that_do_not_fit_cost_no_others() {
    let server = Http::start([Canned::new(204, "")]);
    let mut choices = vec![("long value".to_owned(), "x".repeat(101))];
    choices.extend((0..30).map(|number| ("y".repeat(120), number.to_string())));
    bot_at(&server.url()).acknowledge(&handle().await, &Acknowledgement::Choices(choices)).await.unwrap();
    let sent = server.requests()[0].json()["data"]["choices"].as_array().unwrap().clone();
    assert_eq!((sent.len(), &sent[0]), (25, &json!({"name": "y".repeat(100), "value": "0"})));
}
