use std::{sync::Arc, time::Duration};

use postern_chat::{Adapter, Address, Identity, PlatformError, PressReply, SendError, Signal, State, Update};
use postern_cluster::{Budget, Cluster, LocalCluster, Rate};
use postern_policy::Id;
use postern_test_services::{Canned, Http};
use serde_json::json;

use crate::{
    adapter, log,
    peer::{Peer, accept, guild},
    rig::{bot_at, outgoing},
};

#[tokio::test]
async fn bare_events_are_read_and_unknown_roles_stay_unknown() {
    let (mut peer, mut feed, _listener) = Peer::start(600_000).await;
    peer.dispatch("GUILD_CREATE", guild()).await;
    peer.say(json!({"guild_id": "1", "type": 7})).await;
    peer.say(json!({"guild_id": "1", "content": "<@!42> hi", "attachments": [{"filename": "a.png"}]})).await;
    let message = feed.message().await;
    assert_eq!((message.body.as_str(), message.event.mentions_bot), ("hi\n[attachment: a.png]", true));
    assert_eq!(message.event.sender.roles, None);

    peer.say(json!({"guild_id": "1", "webhook_id": "8", "author": {"id": "7", "username": "ada"}})).await;
    let message = feed.message().await;
    let sender = message.event.sender;
    assert_eq!((sender.id, sender.bot, sender.name.as_str()), (Id::DiscordUser(8), true, ""));
    assert_eq!(message.display_name, "ada (webhook)");
}

#[tokio::test]
async fn heartbeats_go_on_while_the_worker_reads_nothing() {
    let (mut peer, mut feed, _listener) = Peer::start(1000).await;
    for number in 0..600 {
        peer.say(json!({"content": number.to_string()})).await;
    }
    for _ in 0..3 {
        let read_so_far = peer.expect(1).await.as_u64().unwrap_or(0);
        assert!(read_so_far < 300, "the queue is not bounded");
        peer.send(json!({"op": 11})).await;
    }
    for number in 0..600 {
        assert_eq!(feed.message().await.body, number.to_string());
    }
}

#[tokio::test]
async fn sockets_that_end_before_their_hello_count_as_failures() {
    let (peer, mut feed, listener) = Peer::start(600_000).await;
    feed.status(State::Connected).await;
    drop(peer);
    for _ in 0..3 {
        drop(accept(&listener).await);
    }
    assert_eq!(feed.status(State::Degraded).await.unwrap(), "resume_loop");
}

#[tokio::test]
async fn a_guild_that_returns_from_an_outage_has_a_gap_of_its_own() {
    let (mut peer, mut feed, _listener) = Peer::start(600_000).await;
    peer.dispatch("GUILD_DELETE", json!({"id": "1", "unavailable": true})).await;
    peer.dispatch("GUILD_CREATE", guild()).await;
    let Signal::Gap { channels, .. } = feed.until(|feed| feed.others.pop()).await else { panic!() };
    assert_eq!(channels[0].1.place, "2");
    assert!(matches!(feed.update().await, Update::Chat(_)));
}

#[tokio::test]
async fn inspection_needs_only_the_user_and_names_an_interactions_endpoint() {
    let endpoint = Canned::new(200, json!({"interactions_endpoint_url": "https://old.example"}));
    for (rest, findings) in [(Canned::new(404, ""), vec![]), (endpoint, vec!["interactions_endpoint"])] {
        let server = Http::start([Canned::new(200, json!({"id": "42"})), rest]);
        let adapter = adapter(&server.url(), Arc::new(LocalCluster::new())).unwrap();
        let inspection = adapter.inspect(&"token".into()).await.unwrap();
        assert_eq!(inspection.findings.iter().map(|finding| finding.code.as_str()).collect::<Vec<_>>(), findings);
    }
}

#[tokio::test]
async fn any_200_counts_as_sent() {
    let bot = bot_at(&Http::start([Canned::new(200, "<html>")]).url());
    assert_eq!(bot.send(&outgoing(&*bot, Address { place: "2".into(), topic: None }, "hi")).await, Ok(()));
}

#[tokio::test]
async fn a_check_that_discord_fails_to_answer_is_not_passed() {
    let server = Http::start([Canned::new(200, json!({"id": "42"})), Canned::new(502, "")]);
    let outcome = adapter(&server.url(), Arc::new(LocalCluster::new())).unwrap().inspect(&"token".into()).await;
    assert!(matches!(outcome, Err(PlatformError::Unavailable(_))), "{outcome:?}");
}

#[tokio::test]
async fn no_error_or_log_holds_the_token() {
    log::capture();
    let server = Http::start([Canned::new(400, json!({"message": "no Bot 42:s3cret"}))]);
    let (bot, address) = (bot_at(&server.url()), Address { place: "2".into(), topic: None });
    bot.show_typing(&address).await;
    assert_eq!(bot.send(&outgoing(&*bot, address, "hi")).await, Err(SendError::Refused("no Bot 42:[token]".into())));
    assert!(log::line_with("no Bot 42:[token]").is_some());
    assert_eq!(log::line_with("s3cret"), None);
}

#[tokio::test]
async fn nearing_the_addresss_ban_pauses_the_bots_at_fault_and_then_all() {
    let server = Http::start([Canned::new(403, "")]);
    let cluster = Arc::new(LocalCluster::new());
    let spend = async |name: &str, limit: u32| {
        let rate = Rate::Window { limit, per: Duration::from_secs(600) };
        let budget = [Budget { key: format!("discord:{}/:{name}", server.url()), rate }];
        while cluster.take(&budget).await.is_ok() {}
    };
    let adapter = adapter(&server.url(), cluster.clone()).unwrap();
    let reaches_discord = async |id| {
        let bot = adapter.bot(Identity { id: Id::DiscordUser(id), username: String::new() }, "token".into());
        let sent = bot.send(&outgoing(&*bot, Address { place: "2".into(), topic: None }, "hi")).await;
        sent != Err(SendError::RateLimited)
    };
    assert!(reaches_discord(1).await && reaches_discord(1).await);
    spend("invalid-strict", 5000).await;
    assert!(reaches_discord(1).await && !reaches_discord(1).await && reaches_discord(2).await);
    spend("invalid", 9000).await;
    assert!(reaches_discord(3).await && !reaches_discord(4).await);
}

#[tokio::test]
async fn a_stream_of_wrong_tokens_pauses_checks_and_no_bot() {
    let server = Http::start([Canned::new(401, ""), Canned::new(200, "")]);
    let cluster = Arc::new(LocalCluster::new());
    let rate = Rate::Window { limit: 2000, per: Duration::from_secs(600) };
    for _ in 0..1999 {
        cluster.take(&[Budget { key: format!("discord:{}/:failed-checks", server.url()), rate }]).await.unwrap();
    }
    let adapter = adapter(&server.url(), cluster).unwrap();
    assert_eq!(adapter.inspect(&"wrong".into()).await.unwrap_err(), PlatformError::BadToken);
    assert!(adapter.inspect(&"also wrong".into()).await.unwrap_err().to_string().contains("too many wrong tokens"));
    assert_eq!(server.requests().len(), 1);

    let bot = adapter.bot(Identity { id: Id::DiscordUser(1), username: String::new() }, "token".into());
    assert_eq!(bot.send(&outgoing(&*bot, Address { place: "2".into(), topic: None }, "hi")).await, Ok(()));
}

#[tokio::test]
async fn a_heartbeat_that_discord_asks_for_goes_out_at_once() {
    let (mut peer, _feed, _listener) = Peer::start(u32::MAX).await;
    peer.send(json!({"op": 1})).await;
    assert_eq!(peer.expect(1).await, 1);
}

#[tokio::test]
async fn only_a_change_of_text_is_an_edit_and_deletions_come_in_bulk_too() {
    let (mut peer, mut feed, _listener) = Peer::start(600_000).await;
    let update = |author: &str, edited: Option<&str>| {
        let author = json!({"id": author});
        json!({"id": "5", "channel_id": "2", "author": author, "content": "hi", "edited_timestamp": edited})
    };
    let edited = Some("2026-01-01T00:00:00.000000+00:00");
    let unfurl = json!({"id": "5", "channel_id": "2", "embeds": []});
    for data in [unfurl, update("7", None), update("42", edited), update("7", edited), update("7", edited)] {
        peer.dispatch("MESSAGE_UPDATE", data).await;
    }
    peer.dispatch("INTERACTION_CREATE", json!({"id": "6", "type": 99, "token": "t"})).await;
    peer.dispatch("MESSAGE_DELETE_BULK", json!({"ids": ["4", "5"], "channel_id": "2"})).await;
    assert!(matches!(feed.update().await, Update::Edited(message) if message.event.sender.id == Id::DiscordUser(7)));
    assert!(matches!(feed.update().await, Update::Deleted { messages, .. } if messages == ["4", "5"]));
}

#[tokio::test]
async fn a_press_that_cannot_be_answered_shows_its_token_nowhere_and_leaves_the_bot_working() {
    log::capture();
    let (mut peer, mut feed, _listener) = Peer::start(600_000).await;
    let data = json!({"id": "6", "type": 3, "token": "pr3ss", "channel_id": "2", "user": {"id": "7"}});
    peer.dispatch("INTERACTION_CREATE", data).await;
    let Update::Press(press) = feed.update().await else { panic!() };
    let refusals = [Canned::new(404, json!({"message": "no pr3ss"})), Canned::new(401, ""), Canned::new(200, "")];
    let server = Http::start(refusals);
    let bot = bot_at(&server.url());
    for _ in 0..2 {
        let error = bot.answer_press(&press, &PressReply::Note("hi".into())).await.unwrap_err();
        assert!(matches!(error, PlatformError::Refused(_)));
        tracing::info!(?press, %error);
    }
    assert_eq!(bot.send(&outgoing(&*bot, press.address, "hi")).await, Ok(()));
    assert_eq!(log::line_with("pr3ss"), None);
}
