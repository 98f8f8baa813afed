//! Each standing against each kind of chat, with Telegram's answers written out.

use postern_policy::Id;
use postern_test_services::{Canned, Http};
use serde_json::{Value, json};

use crate::{
    calls::Caller,
    canned::{at, ok, with},
    rig::bot_at,
};

const REQUESTER: Id = Id::TelegramUser(7);

fn forum(fields: &Value) -> Canned {
    ok(with(json!({"id": -5, "type": "supergroup", "is_forum": true}), fields))
}

/// A word for each tool that the requester may use.
async fn usable(member: &Value, chat: &Value) -> String {
    let mut usable = Vec::new();
    for (word, tool, arguments) in [
        ("read", "read_messages", json!({})),
        ("send", "send_message", json!({"text": "hi"})),
        ("poll", "create_poll", json!({"question": "?", "options": ["a", "b"]})),
        ("sticker", "send_sticker", json!({"sticker": "abc"})),
        ("file", "send_file", json!({"name": "a.txt"})),
        ("react", "add_reaction", json!({"message": "3", "emoji": "👍"})),
        ("pin", "pin_message", json!({"message": "3"})),
        ("unpin", "unpin_message", json!({"message": "3"})),
        ("open", "create_thread", json!({"name": "a"})),
        ("rename", "edit_channel", json!({"channel": "tg:topic:4", "name": "a"})),
        ("close", "delete_channel", json!({"channel": "tg:topic:4"})),
        ("edit", "edit_message", json!({"message": "3", "text": "hi"})),
        ("delete", "delete_message", json!({"message": "3"})),
        ("timeout", "timeout_member", json!({"user": "tg:user:8", "minutes": 5})),
        ("kick", "kick_member", json!({"user": "tg:user:8"})),
        ("ban", "ban_member", json!({"user": "tg:user:8"})),
        ("members", "get_member", json!({"user": "tg:user:8"})),
        ("rights", "get_permissions", json!({"user": "tg:user:8"})),
    ] {
        let server = Http::start([ok(member.clone()), forum(chat), ok(json!({"status": "member"}))]);
        if Caller::new(&*bot_at(&server.url()), REQUESTER, at(-5)).verdict(tool, &arguments).await == "ok" {
            usable.push(word);
        }
    }
    usable.join(" ")
}

#[tokio::test]
async fn a_member_has_the_chats_permissions_less_their_own_restrictions() {
    let all = json!({
        "can_send_messages": true, "can_send_polls": true, "can_send_other_messages": true, "can_pin_messages": true,
    });
    let (member, open) = (json!({"status": "member"}), json!({"permissions": all}));
    let restricted = with(json!({"status": "restricted", "is_member": true}), &all);
    let no_reactions = json!({"can_send_messages": true, "can_react_to_messages": false});
    for (member, chat, expected) in [
        (&member, &open, "read send poll sticker react pin unpin open members"),
        (&member, &json!({}), "read members"),
        (&member, &json!({"permissions": {"can_send_documents": true}}), "read file members"),
        (&member, &json!({"permissions": no_reactions, "has_hidden_members": true}), "read send"),
        (&member, &with(json!({"username": "public"}), &open), "read send poll sticker react open members"),
        (&member, &json!({"type": "channel", "is_forum": false}), "read react"),
        (&restricted, &json!({"permissions": no_reactions}), "read send members"),
        (&json!({"status": "restricted", "is_member": true, "can_send_polls": true}), &open, "read poll members"),
        (&with(restricted.clone(), &json!({"is_member": false})), &open, ""),
        (&json!({"status": "left"}), &open, ""),
        (&json!({"status": "kicked"}), &open, ""),
        (&json!({"status": "something new"}), &open, ""),
    ] {
        assert_eq!(usable(member, chat).await, expected, "{member} in {chat}");
    }
}

#[tokio::test]
async fn an_administrator_has_only_the_rights_that_they_were_given() {
    let (group, channel) = (json!({}), json!({"type": "channel", "is_forum": false}));
    let (in_group, in_channel) = ("read send poll sticker file react", "read react");
    for (rights, chat, base, more) in [
        (&[][..], &group, in_group, ""),
        (&["can_pin_messages"], &group, in_group, "pin unpin "),
        (&["can_manage_topics"], &group, in_group, "open rename "),
        (&["can_delete_messages"], &group, in_group, "edit delete "),
        (&["can_manage_topics", "can_delete_messages"], &group, in_group, "open rename close edit delete "),
        (&["can_restrict_members"], &group, in_group, "timeout kick ban "),
        (&[], &channel, in_channel, ""),
        (&["can_post_messages"], &channel, in_group, ""),
        (&["can_delete_messages"], &channel, in_channel, "delete "),
        (&["can_edit_messages"], &channel, in_channel, "pin unpin "),
    ] {
        let member = with(json!({"status": "administrator"}), &rights.iter().map(|right| (*right, true)).collect());
        assert_eq!(usable(&member, chat).await, format!("{base} {more}members rights"), "{member} in {chat}");
    }
    assert_eq!(usable(&json!({"status": "creator"}), &group).await.split(' ').count(), 18);
}

#[tokio::test]
async fn a_standing_that_telegram_does_not_give_is_none() {
    let creator = || ok(json!({"status": "creator"}));
    for answers in [vec![Canned::new(502, "")], vec![ok(json!(true))], vec![creator(), Canned::new(502, "")]] {
        let bot = bot_at(&Http::start(answers).url());
        assert_eq!(Caller::new(&*bot, REQUESTER, at(-5)).verdict("list_pins", &json!({})).await, "failed");
    }
}

#[tokio::test]
async fn a_reaction_that_the_chat_has_turned_off_is_not_planned() {
    let chat = json!({"available_reactions": [{"type": "paid"}, {"type": "emoji", "emoji": "❤"}]});
    for (emoji, expected) in [("❤\u{fe0f}", "ok"), ("👍", "failed")] {
        let bot = bot_at(&Http::start([ok(json!({"status": "creator"})), forum(&chat)]).url());
        let arguments = json!({"message": "3", "emoji": emoji});
        assert_eq!(Caller::new(&*bot, REQUESTER, at(-5)).verdict("add_reaction", &arguments).await, expected);
    }
}

#[tokio::test]
async fn only_an_administrator_learns_who_is_anonymous_restricted_or_banned() {
    for (other, seen_by_member, seen_by_creator) in [
        (json!({"status": "administrator", "is_anonymous": true}), None, "administrator"),
        (json!({"status": "restricted", "is_member": true}), Some("member"), "restricted"),
        (json!({"status": "kicked"}), None, "banned"),
    ] {
        for (viewer, expected) in [("member", seen_by_member), ("creator", Some(seen_by_creator))] {
            let other = ok(with(json!({"user": {"id": 8}}), &other));
            let bot = bot_at(&Http::start([ok(json!({"status": viewer})), forum(&json!({})), other]).url());
            let shown =
                Caller::new(&*bot, REQUESTER, at(-5)).perform("get_member", &json!({"user": "tg:user:8"})).await;
            assert_eq!(shown.ok().map(|shown| shown["status"].clone()), expected.map(Value::from));
        }
    }
}

#[tokio::test]
async fn arguments_that_cannot_run_are_refused_before_any_request() {
    let server = Http::start([Canned::new(502, "")]);
    let bot = bot_at(&server.url());
    let caller = Caller::new(&*bot, REQUESTER, at(-5));
    let poll = |question: &str, options: &[&str]| json!({"question": question, "options": options});
    for (tool, arguments, cause) in [
        ("send_message", json!({"text": "word ".repeat(1000)}), "one message"),
        ("send_message", json!({"text": " "}), "empty"),
        ("send_message", json!({"text": "hi", "channel": "discord:channel:1"}), "not a Telegram topic"),
        ("send_message", json!({"text": "hi", "channel": "tg:topic:0"}), "not a Telegram topic"),
        ("delete_message", json!({"message": "+3"}), "a number"),
        ("unpin_message", json!({"message": "0"}), "a number"),
        ("add_reaction", json!({"message": "3", "emoji": "🦀"}), "👍"),
        ("create_poll", poll("?", &["a"]), "2 to 10"),
        ("create_poll", poll("?", &["a", " "]), "1 to 100"),
        ("create_poll", poll(&"?".repeat(301), &["a", "b"]), "1 to 300"),
        ("send_sticker", json!({"sticker": "https://example.com/a.webp"}), "file id"),
        ("create_thread", json!({"name": "a".repeat(129)}), "1 to 128"),
        ("edit_channel", json!({"channel": "tg:topic:4", "name": "a", "topic": "b"}), "only be renamed"),
        ("timeout_member", json!({"user": "tg:user:8", "minutes": 40321}), "at most 40320"),
        ("ban_member", json!({"user": "tg:chat:-8"}), "not a user"),
        ("read_messages", json!({"limit": 101}), "1 to 100"),
        ("list_roles", json!({}), "no such tool"),
    ] {
        let error = caller.plan(tool, &arguments).await.unwrap_err().to_string();
        assert!(error.contains(cause), "{tool}: {error}");
    }
    assert!(server.requests().is_empty());
}
