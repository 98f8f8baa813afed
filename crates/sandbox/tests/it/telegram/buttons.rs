//! Edits, drafts, buttons and files.

use postern_sandbox::Say;
use serde_json::{Value, json};

use crate::rig::{Rig, each, number, send};

pub fn keyboard(data: &str) -> Value {
    json!({"inline_keyboard": [[{"text": "Approve", "callback_data": data}]]})
}

#[tokio::test]
async fn a_press_is_answered_once_and_an_edit_must_change_something() {
    let rig = Rig::start().await;
    let card = async |data: &str| rig.tell("group", json!({"text": "May I?", "reply_markup": keyboard(data)})).await;
    assert_eq!(card(&"é".repeat(33)).await.description(), "Bad Request: BUTTON_DATA_INVALID");
    let id = card("yes").await.result()["message_id"].take();
    rig.world.press("ben", "group", &id.to_string(), "Approve").unwrap();
    let query = rig.updates().await[0]["callback_query"].take();
    assert_eq!((&query["data"], &query["message"]["message_id"]), (&json!("yes"), &id));
    for (text, status) in [("x".repeat(201), 400), ("Done".into(), 200), ("Again".into(), 400)] {
        assert_eq!(
            rig.call("answerCallbackQuery", json!({"callback_query_id": query["id"], "text": text})).await.status,
            status
        );
    }
    assert_eq!(rig.noted("told"), json!([{"bot": "telegram", "person": "ben", "text": "Done"}]));

    let same = rig
        .call_in("group", "editMessageReplyMarkup", json!({"message_id": id, "reply_markup": keyboard("yes")}))
        .await;
    assert!(same.description().contains("message is not modified"));
    rig.call_in("group", "editMessageText", json!({"message_id": id, "text": "Approved"})).await.result();
    let line = rig.world.wait_line("group", |line| line.edited).await.unwrap();
    assert_eq!((&*line.text, line.buttons.len()), ("Approved", 0));
    rig.call("getUpdates", json!({"allowed_updates": ["message"]})).await.result();
    rig.world.press_data("ben", "group", &line.id, "yes").unwrap();
    assert_eq!(rig.updates().await, json!([]));
}

#[tokio::test]
async fn edits_count_against_the_limits_and_drafts_are_for_private_chats() {
    let rig = Rig::start().await;
    let id = rig.tell("group", json!({"text": "start"})).await.result()["message_id"].take();
    let mut statuses = Vec::new();
    for count in 0..25 {
        statuses.push(
            rig.call_in("group", "editMessageText", json!({"message_id": id, "text": format!("{count}")})).await.status,
        );
    }
    assert!(statuses.starts_with(&[200]) && statuses.contains(&429));
    for (place, status) in [("group", 400), ("telegram-dm-ada", 200)] {
        assert_eq!(rig.call_in(place, "sendMessageDraft", json!({"draft_id": 1, "text": "So"})).await.status, status);
    }
    assert_eq!(rig.noted("draft"), json!([{"bot": "telegram", "place": "telegram-dm-ada", "text": "So"}]));
    assert!(rig.written("telegram-dm-ada").is_empty());
}

#[tokio::test]
async fn files_arrive_as_an_album_whose_caption_can_be_edited() {
    let rig = Rig::start().await;
    let say =
        Say::new("ada", "help", "look").attach("a.png", "image/png", b"pixels").attach("b.txt", "text/plain", b"words");
    let id = rig.world.say_with(say).unwrap().id;
    rig.world.edit("help", &id, "see").unwrap();
    let updates = rig.updates().await;
    assert_eq!(each(&updates, "/message/caption"), json!(["look", null, null]));
    assert_eq!(updates[2]["edited_message"]["caption"], "see");
    for (file, content) in
        [(&updates[0]["message"]["photo"][0], "pixels"), (&updates[1]["message"]["document"], "words")]
    {
        let found = rig.call("getFile", json!({"file_id": file["file_id"]})).await.result();
        let path = format!("/file/bot{}/{}", rig.token("telegram"), found["file_path"].as_str().unwrap());
        assert_eq!(send(rig.http.get(rig.url(&path))).await.text, content);
    }
    let edit = rig.call_in("help", "editMessageText", json!({"message_id": number(&id), "text": "x"})).await;
    assert_eq!(edit.description(), "Bad Request: message can't be edited");
}
