use postern_chat::{MenuItem, MenuScope, PlatformError, Update};
use postern_policy::Id;
use postern_sandbox::{ChatKind, Standing};
use postern_test_services::{Canned, Http};
use secrecy::ExposeSecret;
use serde_json::json;

use crate::{
    canned::{bodies, methods, ok, refused},
    rig::{Feed, Rig, bot_at},
};

const MENU: [MenuItem; 1] = [MenuItem { name: "help", description: "Help", options: &[] }];

#[tokio::test]
async fn a_menu_is_set_or_removed_only_if_it_differs() {
    let shown = json!([{"command": "help", "description": "Help"}]);
    for (before, items, change) in [
        (shown.clone(), &MENU[..], None),
        (json!([]), &[], None),
        (json!([]), &MENU, Some("setMyCommands")),
        (shown, &[], Some("deleteMyCommands")),
    ] {
        let server = Http::start([ok(before), ok(json!(true))]);
        let scope = MenuScope::Member { chat: Id::TelegramChat(-5), person: Id::TelegramUser(7) };
        bot_at(&server.url()).set_menu(scope, items).await.unwrap();
        assert_eq!(methods(&server).get(1).map(String::as_str), change);
        assert_eq!(
            bodies(&server).pop().unwrap()["scope"],
            json!({"type": "chat_member", "chat_id": -5, "user_id": 7})
        );
    }
}

#[tokio::test]
async fn a_chat_out_of_reach_has_no_menu_and_is_left_already() {
    let bot = bot_at(&Http::start([refused(400, "Bad Request: chat not found")]).url());
    for scope in [MenuScope::Chat(Id::TelegramUser(7)), MenuScope::Everywhere] {
        assert!(matches!(bot.set_menu(scope, &MENU).await, Err(PlatformError::Refused(_))));
    }
    assert_eq!(bot.leave(Id::TelegramChat(-5)).await, Ok(()));
}

#[tokio::test]
async fn a_managed_bot_is_reported_and_its_token_fetched() {
    let server = Http::start([ok(json!("50:t0k3n"))]);
    let bot = bot_at(&server.url());
    let update = json!({"update_id": 3, "managed_bot": {"user": {"id": 7}, "bot": {"id": 50}}});
    let [Update::Managed { by, bot: made }] = bot.read_webhook(&update.to_string())[..] else { panic!() };
    assert_eq!((by, bot.managed_token(made).await.unwrap().expose_secret()), (Id::TelegramUser(7), "50:t0k3n"));
    assert_eq!(bodies(&server), [json!({"user_id": 50})]);
}

#[tokio::test]
async fn each_scope_reaches_those_whom_it_names() {
    let rig = Rig::start().await;
    let (chat, person) = (rig.chat("group"), rig.person("ada"));
    for (scope, place) in [
        (MenuScope::Dms, "telegram-dm-ada"),
        (MenuScope::Chat(person), "telegram-dm-ada"),
        (MenuScope::Groups, "forum"),
        (MenuScope::Chat(chat), "group"),
        (MenuScope::Member { chat, person }, "group"),
    ] {
        for items in [&MENU[..], &[]] {
            rig.bot.set_menu(scope, items).await.unwrap();
            assert_eq!(rig.world.menu("telegram", "ada", place).unwrap().len(), items.len(), "{scope:?}");
        }
    }
}

#[tokio::test]
async fn a_group_is_counted_and_left() {
    let rig = Rig::start().await;
    let mut feed = rig.connect().await;
    rig.world.add_chat("club", ChatKind::Group).unwrap();
    rig.world.set_member("club", "telegram", Standing::Member, "ben").unwrap();
    let Update::Chat(mut chat) = feed.update().await else { panic!() };
    rig.bot.complete(&mut chat).await;
    assert!(chat.size > Some(1));
    for _ in 0..2 {
        rig.bot.leave(chat.id).await.unwrap();
    }
    while !matches!(feed.update().await, Update::Left(left) if left == chat.id) {}
}

#[tokio::test]
async fn a_move_that_only_a_send_has_met_is_reported() {
    let rig = Rig::start().await;
    let moved = json!({"ok": false, "description": "upgraded", "parameters": {"migrate_to_chat_id": -1005}});
    let server = Http::start([Canned::new(400, moved), ok(json!({"message_id": 1})), ok(json!([]))]);
    let bot = bot_at(&server.url());
    bot.post(&rig.outgoing("group", "hi"), &[]).await.unwrap();
    let Update::Moved { from, to } = Feed::new(&*bot, None).update().await else { panic!("no move") };
    assert_eq!((from, to), (rig.chat("group"), Id::TelegramChat(-1005)));
}
