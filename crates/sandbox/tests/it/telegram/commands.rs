//! Menus and ephemeral messages.

use postern_sandbox::Standing;
use reqwest::Method;
use serde_json::{Value, json};

use super::buttons::keyboard;
use crate::rig::{KEY, Rig, each, number, send, with};

#[tokio::test]
async fn the_narrowest_menu_wins() {
    let rig = Rig::start().await;
    let (chat, cleo) = (number(&rig.address("group")), number(&rig.world.person("cleo").unwrap().telegram_id));
    let own = json!({"type": "chat_member", "chat_id": chat, "user_id": cleo});
    for (name, scope, status) in [
        ("all", json!({"type": "default"}), 200),
        ("admin", json!({"type": "all_chat_administrators"}), 200),
        ("own", own.clone(), 200),
        ("Bad", own.clone(), 400),
    ] {
        let menu = json!({"commands": [{"command": name, "description": "About it"}], "scope": scope});
        assert_eq!(rig.call("setMyCommands", menu).await.status, status);
    }
    let seen = |person| rig.world.menu("telegram", person, "group").unwrap();
    assert_eq!(["ben", "cleo", "dev"].map(seen), [["admin"], ["own"], ["all"]]);
    assert_eq!(each(&rig.call("getMyCommands", json!({"scope": own})).await.result(), "/command"), json!(["own"]));
    rig.call("deleteMyCommands", json!({"scope": own})).await.result();
    assert_eq!(send(rig.control(Method::GET, KEY, "/menus/telegram/cleo/group")).await.ok(), json!(["all"]));
}

#[tokio::test]
async fn an_ephemeral_message_needs_an_admin_or_a_fresh_press_and_a_new_server() {
    let rig = Rig::start().await;
    let dev = json!({"receiver_user_id": number(&rig.world.person("dev").unwrap().telegram_id)});
    let whisper = async |to: &Value| {
        rig.tell("group", json!({"text": "psst", "reply_markup": keyboard("a"), "ephemeral_message_parameters": to}))
            .await
    };
    assert_eq!(whisper(&dev).await.status, 400);
    rig.world.set_member("group", "telegram", Standing::Admin, "ada").unwrap();
    let sent = whisper(&dev).await.result();
    assert_eq!((&sent["message_id"], rig.written("group").len()), (&json!(0), 0));

    rig.world.set_member("group", "telegram", Standing::Member, "ada").unwrap();
    rig.updates().await;
    rig.world.press("dev", "group", &rig.world.whispers("dev").unwrap()[0].id, "Approve").unwrap();
    let cited = with(dev.clone(), json!({"callback_query_id": rig.updates().await[0]["callback_query"]["id"]}));
    whisper(&cited).await.result();
    rig.world.expire_interactions();
    assert_eq!(whisper(&cited).await.status, 400);

    let first = with(dev.clone(), json!({"ephemeral_message_id": sent["ephemeral_message_id"]}));
    rig.call_in("group", "editEphemeralMessageText", with(first.clone(), json!({"text": "new"}))).await.result();
    rig.call_in("group", "deleteEphemeralMessage", first.clone()).await.result();
    assert_eq!(each(&rig.noted("told"), "/text"), json!(["psst", "psst", "new"]));
    assert_eq!(each(&send(rig.control(Method::GET, KEY, "/whispers/dev")).await.ok(), "/text"), json!(["psst"]));

    rig.configure("telegram", json!({"ephemeral": false}));
    assert_eq!(whisper(&dev).await.result().get("ephemeral_message_id"), None);
    assert_eq!(rig.written("group"), ["psst"]);
    assert_eq!(rig.call_in("group", "deleteEphemeralMessage", first).await.status, 404);
}
