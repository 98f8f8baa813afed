//! Who may write where.

use postern_sandbox::Standing;
use reqwest::Method;
use serde_json::json;

use crate::rig::{Rig, bare, send};

const VIEW: u64 = 1 << 10;
const SEND: u64 = 1 << 11;
const HISTORY: u64 = 1 << 16;
const MANAGE_THREADS: u64 = 1 << 34;
const SEND_IN_THREADS: u64 = 1 << 38;
const SENT: (u16, u64) = (200, 0);

async fn write(rig: &Rig, place: &str) -> (u16, u64) {
    rig.post(place, json!({"content": "x"})).await.code()
}

#[tokio::test]
async fn overwrites_apply_for_everyone_then_roles_then_the_member() {
    let rig = Rig::start().await;
    let set = |target, allow, deny| rig.world.set_permissions("general", target, allow, deny).unwrap();
    rig.world.set_roles("guild", "discord", &["muted", "speakers"]).unwrap();
    set("everyone", 0, SEND);
    assert_eq!(write(&rig, "general").await, (403, 50013));
    set("speakers", SEND, 0);
    set("muted", 0, SEND);
    assert_eq!(write(&rig, "general").await, SENT);
    set("discord", SEND, VIEW);
    assert_eq!(write(&rig, "general").await, (403, 50001));
    rig.world.set_member("guild", "discord", Standing::Admin, "ada").unwrap();
    assert_eq!(write(&rig, "general").await, SENT);
}

#[tokio::test]
async fn a_thread_has_its_own_permission_to_send() {
    let rig = Rig::start().await;
    rig.world.set_permissions("general", "discord", 0, SEND).unwrap();
    assert_eq!(write(&rig, "ideas").await, SENT);
    rig.world.set_permissions("general", "discord", 0, SEND_IN_THREADS).unwrap();
    assert_eq!(write(&rig, "ideas").await, (403, 50013));
}

#[tokio::test]
async fn locked_and_private_threads_need_manage_threads() {
    let rig = Rig::start().await;
    rig.world.set_closed("ideas", true).unwrap();
    rig.world.add_thread("secret", "general", &["ada"]).unwrap();
    assert_eq!([write(&rig, "ideas").await, write(&rig, "secret").await], [(403, 160005), (403, 50001)]);
    rig.world.set_permissions("general", "discord", MANAGE_THREADS, 0).unwrap();
    assert_eq!([write(&rig, "ideas").await, write(&rig, "secret").await], [SENT, SENT]);
}

#[tokio::test]
async fn a_timed_out_bot_only_reads() {
    let rig = Rig::start().await;
    rig.world.set_member("guild", "discord", Standing::Restricted, "ada").unwrap();
    assert_eq!(write(&rig, "general").await, (403, 50013));
    assert_eq!(rig.get(&format!("channels/{}/messages", rig.address("general"))).await.status, 200);
}

#[tokio::test]
async fn replying_and_reading_need_the_history() {
    let rig = Rig::start().await;
    let reference = json!({"message_id": rig.say("ada", "general", "a question")});
    rig.world.set_permissions("general", "discord", 0, HISTORY).unwrap();
    assert_eq!(
        rig.post("general", json!({"content": "x", "message_reference": reference})).await.code(),
        (403, 160002)
    );
    assert_eq!(rig.get(&format!("channels/{}/messages", rig.address("general"))).await.ok(), json!([]));
}

#[tokio::test]
async fn a_dm_opens_but_fails_for_a_stranger_or_a_blocker() {
    let rig = Rig::start().await;
    let eve = json!({"recipient_id": bare(&rig.world.person("eve").unwrap().discord_id)});
    let opened = send(rig.discord(Method::POST, "users/@me/channels").json(&eve)).await.ok();
    assert_eq!(opened["id"], rig.address("discord-dm-eve"));
    assert_eq!(write(&rig, "discord-dm-eve").await, (403, 50278));
    rig.world.set_closed("discord-dm-ada", true).unwrap();
    assert_eq!(write(&rig, "discord-dm-ada").await, (403, 50007));
}

#[tokio::test]
async fn people_are_bound_too() {
    let rig = Rig::start().await;
    assert_eq!(rig.world.place("staff").unwrap().people, ["ada", "ben"]);
    assert_eq!(rig.world.say("cleo", "staff", "x").unwrap_err().to_string(), "`cleo` cannot write in `staff`");
}
