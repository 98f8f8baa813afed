//! What ends a session, and what leaves it to be resumed.

use postern_sandbox::{Disruption, Effect, Event, Target};
use serde_json::{Value, json};

use super::socket::Socket;
use crate::rig::Rig;

async fn assert_replays(rig: &Rig, old: &Socket) -> Socket {
    rig.say("ada", "general", "first");
    rig.say("ada", "discord-dm-ada", "second");
    let mut new = old.resuming(rig).await;
    assert_eq!(new.message().await["content"], "first");
    assert_eq!(new.message().await["content"], "second");
    new.event("RESUMED").await;
    new
}

async fn assert_gone(rig: &Rig, old: &Socket) {
    assert_eq!(old.resuming(rig).await.expect(9).await, false);
}

#[tokio::test]
async fn a_resume_replays_what_was_missed_and_costs_no_identify() {
    let rig = Rig::start().await;
    let mut socket = Socket::session(&rig).await;
    socket.close(4000).await;
    let mut resumed = assert_replays(&rig, &socket).await;
    rig.say("ada", "general", "live");
    assert_eq!(resumed.message().await["content"], "live");
    assert_eq!(rig.get("gateway/bot").await.ok()["session_start_limit"]["remaining"], 999);
    let resume = Event::Resume { bot: "discord".into(), from: 2, accepted: true };
    assert!(rig.world.record().iter().any(|entry| entry.event == resume));
}

#[tokio::test]
async fn a_normal_close_destroys_the_session() {
    for code in [1000, 1001] {
        let rig = Rig::start().await;
        let mut socket = Socket::session(&rig).await;
        socket.close(code).await;
        assert_gone(&rig, &socket).await;
    }
}

#[tokio::test]
async fn a_resume_cuts_the_socket_that_still_holds_the_session() {
    let rig = Rig::start().await;
    let mut frozen = Socket::session(&rig).await;
    frozen.resuming(&rig).await.event("RESUMED").await;
    assert_eq!(frozen.next().await, Err(None));
}

#[tokio::test]
async fn a_resume_at_the_original_url_is_refused() {
    let rig = Rig::start().await;
    let socket = Socket::session(&rig).await;
    let original = rig.get("gateway/bot").await.ok()["url"].take();
    assert_eq!(socket.resuming_at(&rig, &original).await.expect(9).await, false);
}

#[tokio::test]
async fn a_sequence_number_from_the_future_closes_with_4007() {
    let rig = Rig::start().await;
    let mut socket = Socket::session(&rig).await;
    socket.seq += 1;
    assert_eq!(socket.resuming(&rig).await.next().await, Err(Some(4007)));
}

#[tokio::test]
async fn a_session_that_missed_too_much_is_gone() {
    let rig = Rig::start().await;
    rig.world.keep(3);
    let mut socket = Socket::session(&rig).await;
    socket.close(4000).await;
    (0..4).for_each(|_| drop(rig.say("ada", "general", "missed")));
    assert_gone(&rig, &socket).await;
}

#[tokio::test]
async fn each_disruption_shows_on_the_socket_and_keeps_or_ends_the_session() {
    let frame = |op, data| Ok(json!({"t": null, "s": null, "op": op, "d": data}));
    let cases = [
        (Disruption::Close(4000), Err(Some(4000)), true),
        (Disruption::Close(4009), Err(Some(4009)), false),
        (Disruption::Drop, Err(None), true),
        (Disruption::Reconnect, frame(7, Value::Null), true),
        (Disruption::InvalidSession { resumable: true }, frame(9, json!(true)), true),
        (Disruption::InvalidSession { resumable: false }, frame(9, json!(false)), false),
    ];
    for (disruption, seen, resumable) in cases {
        let rig = Rig::start().await;
        let mut socket = Socket::session(&rig).await;
        rig.world.disrupt("discord", disruption).unwrap();
        assert_eq!(socket.next().await, seen, "{disruption:?}");
        if resumable { drop(assert_replays(&rig, &socket).await) } else { assert_gone(&rig, &socket).await }
    }
}

#[tokio::test]
async fn a_zombie_sends_neither_acks_nor_events() {
    let rig = Rig::start().await;
    let mut zombie = Socket::session(&rig).await;
    rig.world.disrupt("discord", Disruption::Zombie).unwrap();
    zombie.send(1, json!(2)).await;
    rig.say("ada", "general", "unheard");
    // Frames come in order, so anything that the zombie had sent would come before its answer to this.
    zombie.send_close(4000).await;
    assert_eq!(zombie.next().await, Err(Some(4000)));
    assert_eq!(zombie.resuming(&rig).await.message().await["content"], "unheard");
}

#[tokio::test]
async fn a_fault_strikes_a_heartbeat_or_a_resume() {
    let rig = Rig::start().await;
    let mut socket = Socket::session(&rig).await;
    rig.inject_once(Target::Heartbeat, Effect::Disrupt(Disruption::Close(4000)));
    rig.inject_once(Target::Resume, Effect::Disrupt(Disruption::Close(4008)));
    socket.send(1, json!(2)).await;
    assert_eq!(socket.next().await, Err(Some(4000)));
    assert_eq!(socket.resuming(&rig).await.next().await, Err(Some(4008)));
    assert_replays(&rig, &socket).await;
}
