//! Who may ask, and the look-ups.

use reqwest::Method;
use serde_json::json;

use crate::rig::{Rig, bare, each, send};

#[tokio::test]
async fn a_request_needs_a_current_token_its_scheme_and_a_user_agent() {
    let rig = Rig::start().await;
    let token = rig.token("discord");
    let ask = async |authorization: String, agent| {
        let request = rig.http.get(rig.url("/api/v10/users/@me")).header("Authorization", authorization);
        send(request.header("User-Agent", agent)).await.status
    };
    let agent = "DiscordBot (tests, 1)";
    assert_eq!(ask(format!("Bot {token}"), agent).await, 200);
    assert_eq!(ask(format!("Bot {token}"), "curl").await, 403);
    for wrong in
        [token.clone(), format!("Bearer {token}"), format!("Bot {token}x"), format!("Bot {}", rig.token("telegram"))]
    {
        assert_eq!(ask(wrong, agent).await, 401);
    }
    let new = rig.world.revoke_token("discord").unwrap().token;
    assert_eq!([ask(format!("Bot {token}"), agent).await, ask(format!("Bot {new}"), agent).await], [401, 200]);
}

#[tokio::test]
async fn the_application_shows_its_intents() {
    let rig = Rig::start().await;
    assert_eq!(rig.get("applications/@me").await.ok()["flags"], 1 << 19);
    rig.configure("discord", json!({"message_content": false, "server_members": true}));
    assert_eq!(rig.get("oauth2/applications/@me").await.ok()["flags"], 1 << 15);
}

#[tokio::test]
async fn one_member_needs_no_intent_but_a_list_does() {
    let rig = Rig::start().await;
    let members = format!("guilds/{}/members", bare(&rig.world.chat("guild").unwrap().id));
    let in_thread = format!("channels/{}/thread-members", rig.address("ideas"));
    let id = |name| bare(&rig.world.person(name).unwrap().discord_id);
    assert_eq!(rig.get(&format!("{members}/{}", id("ben"))).await.ok()["user"]["username"], "ben");
    assert_eq!(rig.get(&format!("{members}/{}", id("eve"))).await.code(), (404, 10007));
    assert_eq!(rig.get(&format!("{in_thread}/{}?with_member=true", id("ada"))).await.ok()["user_id"], id("ada"));
    assert_eq!([rig.get(&members).await.code(), rig.get(&in_thread).await.code()], [(403, 50001); 2]);
    rig.configure("discord", json!({"server_members": true}));
    assert_eq!(rig.get(&format!("{members}?limit=1000")).await.ok().as_array().unwrap().len(), 5);
    assert_eq!(each(&rig.get(&in_thread).await.ok(), "/user_id"), json!([id("ada")]));
}

#[tokio::test]
async fn guilds_channels_and_roles_can_be_looked_up() {
    let rig = Rig::start().await;
    let id = bare(&rig.world.chat("guild").unwrap().id);
    assert_eq!(each(&rig.get("users/@me/guilds").await.ok(), "/id"), json!([id]));
    assert_eq!(rig.get(&format!("users/@me/guilds?after={id}")).await.ok(), json!([]));
    assert_eq!(rig.get(&format!("guilds/{id}?with_counts=true")).await.ok()["approximate_member_count"], 5);
    let roles = each(&rig.get(&format!("guilds/{id}/roles")).await.ok(), "/name");
    assert_eq!(roles, json!(["@everyone", "demo_bot", "moderators", "supporters"]));
    assert_eq!(each(&rig.get(&format!("guilds/{id}/channels")).await.ok(), "/type"), json!([0, 0, 0]));
    assert_eq!(rig.get(&format!("channels/{}", rig.address("ideas"))).await.ok()["parent_id"], rig.address("general"));
    assert_eq!([rig.get("guilds/1").await.code(), rig.get("channels/1").await.code()], [(404, 10004), (404, 10003)]);
    assert_eq!(rig.get("gateway").await.ok()["url"], rig.url("/gateway").replace("http", "ws"));
}

#[tokio::test]
async fn a_body_must_be_json() {
    let rig = Rig::start().await;
    let request = rig.discord(Method::POST, &format!("channels/{}/messages", rig.address("general")));
    assert_eq!(send(request.header("Content-Type", "application/json").body("{")).await.code(), (400, 50109));
    rig.excuse_requests();
}
