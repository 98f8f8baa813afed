use postern_policy::{Id, LookUp};
use postern_sandbox::Standing;
use postern_test_services::{Canned, Http};
use serde_json::json;

use crate::rig::{Rig, bot_at, with};

const VIEW: u64 = 1 << 10;
const MANAGE_THREADS: u64 = 1 << 34;

/// Asks on a new worker, which remembers no earlier answer.
async fn viewers(rig: &Rig, place: &str) -> Vec<&'static str> {
    let look_up = LookUp::CanView(format!("discord:channel:{}", rig.address(place).place).parse().unwrap());
    let (bot, mut viewers) = (rig.other_worker(), Vec::new());
    for name in ["ada", "ben", "cleo", "dev", "eve"] {
        if bot.look_up(&look_up, rig.person(name)).await.unwrap() {
            viewers.push(name);
        }
    }
    viewers
}

#[tokio::test]
async fn overwrites_apply_in_discords_order_and_threads_follow_their_parent() {
    let rig = Rig::start().await;
    let set = |target, allow, deny| rig.world.set_permissions("general", target, allow, deny).unwrap();
    assert_eq!(viewers(&rig, "general").await, ["ada", "ben", "cleo", "dev"]);
    set("discord", VIEW, 0);
    set("everyone", 0, VIEW);
    assert_eq!(viewers(&rig, "ideas").await, ["ada"]);

    rig.world.set_roles("guild", "dev", &["moderators", "supporters"]).unwrap();
    set("moderators", 0, VIEW);
    set("supporters", VIEW, 0);
    set("cleo", 0, VIEW);
    assert_eq!(viewers(&rig, "ideas").await, ["ada", "dev"]);
}

#[tokio::test]
async fn a_private_thread_takes_membership_or_managing_threads_without_a_time_out() {
    let rig = Rig::start().await;
    rig.world.add_thread("secret", "general", &["cleo", "discord"]).unwrap();
    rig.world.set_permissions("general", "ben", 0, MANAGE_THREADS).unwrap();
    rig.world.set_permissions("general", "dev", MANAGE_THREADS, 0).unwrap();
    assert_eq!(viewers(&rig, "secret").await, ["ada", "cleo", "dev"]);
    rig.world.set_member("guild", "dev", Standing::Restricted, "ada").unwrap();
    assert_eq!(viewers(&rig, "secret").await, ["ada", "cleo"]);
}

#[tokio::test]
async fn a_member_who_left_is_refused_at_once() {
    let rig = Rig::start().await;
    let (guild, cleo) = (rig.chat("guild"), rig.person("cleo"));
    assert!(rig.bot.look_up(&LookUp::MemberOf(guild), cleo).await.unwrap());
    assert_eq!(rig.bot.sender_status(guild, cleo).await.unwrap(), "member");
    rig.world.set_member("guild", "cleo", Standing::Left, "cleo").unwrap();
    assert!(!rig.bot.look_up(&LookUp::MemberOf(guild), cleo).await.unwrap());
    assert_eq!(rig.bot.sender_status(guild, rig.person("ada")).await.unwrap(), "creator");
}

#[tokio::test]
async fn roles_are_those_that_a_message_would_carry_now() {
    let rig = Rig::start().await;
    let (guild, cleo) = (rig.chat("guild"), rig.person("cleo"));
    let mut feed = rig.connect().await;
    for names in [&["supporters"][..], &["moderators", "helpers"]] {
        rig.world.set_roles("guild", "cleo", names).unwrap();
        rig.say("cleo", "general", "hi");
        let roles = rig.bot.roles(guild, cleo).await.unwrap();
        assert_eq!((roles.len(), Some(roles)), (names.len(), feed.message().await.event.sender.roles));
    }
    rig.world.set_member("guild", "cleo", Standing::Left, "cleo").unwrap();
    assert_eq!(rig.bot.roles(guild, cleo).await.unwrap(), []);
}

#[tokio::test]
async fn a_channel_whose_overwrites_are_not_given_admits_nobody() {
    let guild = json!({"id": "1", "roles": [{"id": "1", "name": "@everyone", "permissions": VIEW.to_string()}]});
    for (fields, admits) in [(json!({"permission_overwrites": []}), true), (json!({}), false)] {
        let channel = with(json!({"id": "2", "type": 0, "guild_id": "1"}), &fields);
        let server = Http::start([&channel, &json!({"roles": []}), &guild].map(|body| Canned::new(200, body)));
        let answer = bot_at(&server.url()).look_up(&LookUp::CanView(Id::DiscordChannel(2)), Id::DiscordUser(7)).await;
        assert_eq!(answer, Ok(admits));
    }
}
