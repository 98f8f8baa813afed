use postern_chat::{
    Address,
    tools::{Act, Action, Requester},
};
use postern_policy::{Event, Id};
use postern_sandbox::Standing;
use postern_test_services::{Canned, Http};
use serde_json::json;

use crate::{
    asker::run,
    rig::{Rig, bot_at},
};

const BAN_MEMBERS: u64 = 1 << 2;
const MANAGE_GUILD: u64 = 1 << 5;

#[tokio::test]
async fn the_requester_and_the_bot_must_both_outrank_what_they_manage() {
    let rig = Rig::start().await;
    rig.world.set_roles("guild", "dev", &["moderators"]).unwrap();
    let (ada, ben) = (rig.asker("ada", "general"), rig.asker("ben", "general"));
    for (tool, arguments) in [
        ("kick_member", json!({"user": "@dev"})),
        ("ban_member", json!({"user": "@dev"})),
        ("timeout_member", json!({"user": "@dev", "minutes": 1})),
        ("edit_role", json!({"role": "&moderators", "name": "a"})),
        ("delete_role", json!({"role": "&moderators"})),
        ("assign_roles", json!({"user": "@cleo", "add": ["&moderators"]})),
    ] {
        ben.is_forbidden(tool, arguments.clone(), "the requester does not outrank").await;
        ada.fails(tool, arguments, "the bot does not outrank").await;
    }
    for user in ["@ada", "@ben"] {
        ben.is_forbidden("kick_member", json!({"user": user}), "outrank").await;
    }
    ben.is_forbidden("assign_roles", json!({"user": "@dev", "add": ["&supporters"]}), "outrank @dev").await;
    ben.call("assign_roles", json!({"user": "@ben", "add": ["&supporters"]})).await;
    ben.call("kick_member", json!({"user": "@cleo"})).await;
    assert_eq!(rig.answered_with(403), []);
}

#[tokio::test]
async fn nobody_grants_a_permission_that_they_lack() {
    let rig = Rig::start().await;
    let ben = rig.asker("ben", "general");
    ben.is_forbidden("create_role", json!({"name": "a", "permissions": ["ADMINISTRATOR"]}), "ADMINISTRATOR").await;
    ben.is_forbidden("edit_role", json!({"role": "&everyone", "permissions": ["MANAGE_GUILD"]}), "MANAGE_GUILD").await;
    rig.world.set_role_permissions("guild", "supporters", MANAGE_GUILD).unwrap();
    ben.is_forbidden("assign_roles", json!({"user": "@ben", "add": ["&supporters"]}), "MANAGE_GUILD").await;
    ben.call("edit_role", json!({"role": "&supporters", "permissions": ["MANAGE_GUILD", "KICK_MEMBERS"]})).await;

    ben.call("create_role", json!({"name": "plain"})).await;
    let roles = ben.call("list_roles", json!({})).await;
    assert_eq!(
        roles["roles"].as_array().unwrap().iter().find(|it| it["name"] == "plain").unwrap()["permissions"],
        json!([])
    );
}

#[tokio::test]
async fn one_refused_role_stops_them_all_and_only_real_changes_are_reported() {
    let rig = Rig::start().await;
    rig.world.set_roles("guild", "dev", &["crew"]).unwrap();
    let ada = rig.asker("ada", "general");
    for (role, cause) in [("&everyone", "managed"), ("&discord-role", "outrank"), ("discord:role:12", "not a role")] {
        ada.fails("assign_roles", json!({"user": "@dev", "add": ["&supporters", role]}), cause).await;
    }
    let result =
        ada.call("assign_roles", json!({"user": "@dev", "add": ["&crew", "&supporters", "&supporters"]})).await;
    let supporters = rig.id("&supporters").unwrap();
    let mention = supporters.to_string().replace("discord:role:", "<@&") + ">";
    assert_eq!((&result["added"], &result["removed"]), (&json!([{"id": supporters, "mention": mention}]), &json!([])));
    ada.call("assign_roles", json!({"user": "@dev", "add": ["&crew"]})).await;
    assert_eq!(rig.changes(), 1);
}

#[tokio::test]
async fn another_bots_role_is_never_assigned() {
    let rig = Rig::start().await;
    rig.add_bot("other");
    rig.world.set_member("guild", "other", Standing::Member, "ada").unwrap();
    rig.world.set_member("guild", "discord", Standing::Admin, "ada").unwrap();
    rig.asker("ada", "general").fails("assign_roles", json!({"user": "@dev", "add": ["&other-role"]}), "managed").await;
}

#[tokio::test]
async fn the_audit_log_names_the_requester() {
    let guild = json!({"id": "1", "roles": [{"id": "1", "permissions": BAN_MEMBERS.to_string()}]});
    let member = || Canned::new(200, json!({"roles": []}));
    let unknown = Canned::new(404, json!({"code": 10007}));
    let server = Http::start([Canned::new(200, guild), member(), member(), unknown, Canned::new(204, "")]);
    let mut event = Event::new("", Id::DiscordUser(7));
    event.sender.name = "ada".into();
    let action = Action::BanMember { user: Id::DiscordUser(8), reason: Some("spam\n☹".into()) };
    let act = Act { chat: Some(Id::DiscordGuild(1)), channel: None, action };
    let requester = Requester { event: &event, address: &Address { place: "2".into(), topic: None } };
    bot_at(&server.url()).perform(&act, requester, &run()).await.unwrap();
    let reason = server.requests().pop().unwrap().headers.remove("x-audit-log-reason").unwrap();
    assert_eq!(reason, "Requested%20by%20ada%20%287%29%3A%20spam%0A%E2%98%B9");
}
