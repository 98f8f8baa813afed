//! Look-ups.

use postern_sandbox::Standing;
use serde_json::json;

use crate::rig::{Rig, number, send};

#[tokio::test]
async fn each_standing_has_its_status() {
    let rig = Rig::start().await;
    rig.world.set_member("group", "dev", Standing::Restricted, "ada").unwrap();
    let chat = number(&rig.address("group"));
    let statuses =
        [("ada", "creator"), ("ben", "administrator"), ("cleo", "member"), ("dev", "restricted"), ("eve", "left")];
    for (name, status) in statuses {
        let user = number(&rig.world.person(name).unwrap().telegram_id);
        assert_eq!(
            rig.call("getChatMember", json!({"chat_id": chat, "user_id": user})).await.result()["status"],
            status
        );
    }
}

#[tokio::test]
async fn a_chat_can_be_looked_up_until_the_bot_leaves() {
    let rig = Rig::start().await;
    let chat = json!({"chat_id": number(&rig.address("forum"))});
    assert_eq!(rig.call("getChat", chat.clone()).await.result()["is_forum"], true);
    assert_eq!(rig.call("getChatMemberCount", chat.clone()).await.result(), 5);
    rig.call("leaveChat", chat.clone()).await.result();
    assert_eq!(rig.call("getChat", chat).await.description(), "Forbidden: bot is not a member of the supergroup chat");
}

#[tokio::test]
async fn parameters_may_come_in_the_query_or_a_form() {
    let rig = Rig::start().await;
    let url = rig.url(&format!("/bot{}/sendMessage?chat_id={}", rig.token("telegram"), rig.address("group")));
    assert_eq!(send(rig.http.post(url).form(&[("text", "42")])).await.result()["text"], "42");
}
