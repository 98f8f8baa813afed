use postern_chat::{Bot, PressReply, SendError, Update, Whisper};
use postern_policy::Id;
use postern_test_services::{Canned, Http};
use serde_json::{Value, json};

use crate::{
    canned::{at, bodies, methods, ok, refused},
    rig::{bot_at, outgoing},
};

const PROBE: &str = "deleteEphemeralMessage";

fn standing(status: &str) -> Canned {
    ok(json!({"status": status}))
}

fn sent() -> Canned {
    ok(json!({"message_id": 10}))
}

fn chats(server: &Http) -> Vec<Value> {
    bodies(server).iter().map(|body| body["chat_id"].clone()).collect()
}

async fn whisper(bot: &dyn Bot, chat: i64, private: bool, replaces: Option<&str>) -> Result<String, SendError> {
    let to = Whisper { person: Id::TelegramUser(7), handle: None, private };
    bot.whisper(&outgoing(bot, at(chat), "secret"), &to, replaces, &[]).await.map(Option::unwrap)
}

#[tokio::test]
async fn an_administrator_asks_once_whether_the_server_knows_ephemeral_messages() {
    let (admin, shown) = (standing("administrator"), ok(json!({"message_id": 0, "ephemeral_message_id": 3})));
    let server = Http::start([admin.clone(), refused(400, "Bad Request"), shown.clone(), admin, shown]);
    let bot = bot_at(&server.url());
    whisper(&*bot, -5, true, None).await.unwrap();
    let name = whisper(&*bot, -5, true, None).await.unwrap();
    whisper(&*bot, -5, true, Some(&name)).await.unwrap();
    let again = ["getChatMember", "sendMessage", "editEphemeralMessageText"];
    assert_eq!(methods(&server), [["getChatMember", PROBE, "sendMessage"], again].concat());
    let bodies = bodies(&server);
    assert_eq!(bodies[2]["ephemeral_message_parameters"], json!({"receiver_user_id": 7}));
    assert_eq!(bodies[2]["receiver_user_id"], 7, "a server of Bot API 10.2 would post it for everyone");
    assert_eq!(bodies[5], json!({"chat_id": -5, "text": "secret", "receiver_user_id": 7, "ephemeral_message_id": 3}));
}

#[tokio::test]
async fn an_older_server_never_gets_the_text_for_the_group() {
    let server = Http::start([standing("administrator"), refused(404, "Not Found"), sent()]);
    let bot = bot_at(&server.url());
    let name = whisper(&*bot, -5, true, None).await.unwrap();
    whisper(&*bot, -5, true, None).await.unwrap();
    whisper(&*bot, -5, true, Some(&name)).await.unwrap();
    assert_eq!(methods(&server)[2..], ["sendMessage", "sendMessage", "editMessageText"]);
    assert_eq!(chats(&server)[2..], [7, 7, 7]);
}

#[tokio::test]
async fn a_reply_that_came_out_public_is_deleted_and_that_is_not_risked_again() {
    let server = Http::start([standing("administrator"), refused(400, "Bad Request"), sent()]);
    let bot = bot_at(&server.url());
    for _ in 0..2 {
        whisper(&*bot, -5, true, None).await.unwrap();
    }
    assert_eq!(methods(&server)[2..], ["sendMessage", "deleteMessage", "sendMessage", "sendMessage"]);
    assert_eq!(chats(&server)[2..], [-5, -5, 7, 7]);
}

#[tokio::test]
async fn without_ephemeral_messages_only_what_is_not_private_goes_to_the_group() {
    let server = Http::start([standing("member"), sent(), standing("member"), sent()]);
    let bot = bot_at(&server.url());
    let public = whisper(&*bot, -5, false, None).await.unwrap();
    whisper(&*bot, -5, true, None).await.unwrap();
    whisper(&*bot, 7, true, None).await.unwrap();
    assert!(matches!(whisper(&*bot, -5, true, Some(&public)).await, Err(SendError::Refused(_))));
    let anonymous = Whisper { person: Id::TelegramChat(-5), handle: None, private: true };
    let outcome = bot.whisper(&outgoing(&*bot, at(-5), "secret"), &anonymous, None, &[]).await;
    assert!(matches!(outcome, Err(SendError::Refused(_))));
    assert_eq!(chats(&server), [-5, -5, -5, 7, 7]);
}

#[tokio::test]
async fn a_page_replaces_only_a_private_message() {
    for (message, method, chat) in [
        (json!({"message_id": 0, "ephemeral_message_id": 3, "chat": {"id": -5}}), "editEphemeralMessageText", -5),
        (json!({"message_id": 9, "chat": {"id": 7}}), "editMessageText", 7),
        (json!({"message_id": 9, "chat": {"id": -5}}), "sendMessage", 7),
    ] {
        let server = Http::start([standing("member")]);
        let bot = bot_at(&server.url());
        let update = json!({"update_id": 3, "callback_query": {"id": "q", "from": {"id": 7}, "message": message}});
        let Some(Update::Press(press)) = bot.read_webhook(&update.to_string()).pop() else { panic!() };
        let page = PressReply::Page { chunk: bot.render("two").remove(0), buttons: Vec::new() };
        bot.answer_press(&press, &page).await.unwrap();
        let methods = methods(&server);
        assert_eq!((&*methods[0], &**methods.last().unwrap()), ("answerCallbackQuery", method));
        assert_eq!(chats(&server).pop().unwrap(), chat);
    }
}
