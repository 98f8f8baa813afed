//! Menus, private refusals, albums, supergroups and business chats.

use postern_api::Paging;
use postern_sandbox::{BotSettings, Event, Platform, Standing};
use serde_json::json;

use crate::{
    rig::until,
    stage::{Stage, poll},
};

#[tokio::test]
async fn menus_follow_the_policy() {
    let stage = Stage::new("telegram").await;
    let shows = async |person: &str, place: &str, wanted: fn(&str) -> bool| {
        until(async || stage.world.menu("telegram", person, place).unwrap().join(" "), |menu| wanted(menu)).await;
    };
    shows("ada", "group", |menu| menu.contains("access")).await;
    shows("ada", "telegram-dm-ada", |menu| menu.contains("access")).await;
    shows("cleo", "group", |menu| menu.contains("talk") && !menu.contains("access")).await;
    shows("cleo", "telegram-dm-cleo", |menu| menu.contains("talk") && !menu.contains("access")).await;
    stage
        .amend(|policy| {
            policy["dm"] = json!({});
            policy["bots"]["telegram"]["chats"][stage.chat()]["commands"] = json!(["whoami"]);
        })
        .await;
    shows("cleo", "group", |menu| menu == "whoami").await;
    shows("cleo", "telegram-dm-cleo", str::is_empty).await;
}

#[tokio::test]
async fn a_refusal_goes_to_the_dm_where_no_ephemeral_message_can() {
    for is_old_server in [false, true] {
        let stage = Stage::new("telegram").await;
        match is_old_server {
            true => stage
                .world
                .configure("telegram", BotSettings { ephemeral: Some(false), ..BotSettings::default() })
                .unwrap(),
            false => stage.world.set_member("group", "telegram", Standing::Member, "ada").unwrap(),
        }
        stage.world.say("cleo", "group", "/access@other_bot").unwrap();
        stage.world.say("cleo", "group", "/clear@demo_bot").unwrap();
        stage.reply_with("telegram-dm-cleo", "not open to you").await;
        assert_eq!(stage.count(|event| matches!(event, Event::Stored { .. })), 1);
    }
}

#[tokio::test]
async fn an_album_is_one_turn() {
    postern_test_services::clear_of_the_hour();
    let stage = Stage::new("telegram").await;
    stage.amend(|policy| policy["default"]["limit"] = json!({"turns_per_hour": 2})).await;
    stage.world.say_album("ben", "group", "😀 @demo_bot compare these", 3).unwrap();
    stage.reply_with("group", "compare these").await;
    assert_eq!(stage.count(|event| matches!(event, Event::Model { images: 3, .. })), 1);
    assert!(stage.ask("ben", "group", "@demo_bot my second turn").await.contains("my second turn"));

    stage.world.say_album("cleo", "group", "/talk ephemeral:true my payslips", 2).unwrap();
    stage.reply_with("telegram-dm-cleo", "my payslips").await;
    assert_eq!(
        (stage.count(|event| matches!(event, Event::Model { images: 2, .. })), stage.replies("group").len()),
        (1, 2)
    );
}

#[tokio::test]
async fn a_supergroup_takes_its_policy_and_open_cards_along_once() {
    let stage = Stage::new("telegram").await;
    stage.world.add_bot("other", Platform::Telegram).unwrap();
    stage.world.set_member("group", "other", Standing::Member, "ada").unwrap();
    let old = stage.chat();
    stage
        .amend(|policy| {
            policy["bots"]["other"] = policy["bots"]["telegram"].clone();
            policy["dm"]["members"] = json!([format!("member-of:{old}")]);
            policy["grants"] = json!([{"to": stage.id("ben"), "in": old, "level": "write"}]);
        })
        .await;
    stage.connect("other").await;
    stage.world.say("ben", "group", &poll("Moved?")).unwrap();
    let before = stage.card("group", "Moved?").await;

    let new = stage.world.migrate("group").unwrap().id;
    let card = stage.world.wait_line("group", |line| !line.buttons.is_empty() && line.at > before.at).await.unwrap();
    let policy = until(async || stage.api.policy().await.unwrap().text, |policy| policy.contains(&new)).await;
    assert_eq!((policy.matches(&new).count(), policy.contains(&old)), (4, false));
    stage.approve("ben", "group", &card).await;
    assert_eq!(stage.polls("group"), ["Moved?"]);
    let store = stage.site.store().await;
    let other = store.bot(&stage.tenant.id, "other").await.unwrap().unwrap();
    until(async || store.moved_to(&other, &old).await.unwrap(), Option::is_some).await;
    let audit = stage.api.audit(&Paging::default()).await.unwrap().items;
    assert_eq!(audit.iter().filter(|entry| entry.detail.starts_with("Telegram moved")).count(), 1);
}

#[tokio::test]
async fn a_business_chat_is_served_only_while_its_account_is_an_owners() {
    postern_test_services::clear_of_the_hour();
    let stage = Stage::new("telegram").await;
    let serve = |policy: &mut serde_json::Value| {
        policy["default"]["limit"] = json!({"turns_per_hour": 1});
        policy["bots"]["telegram"]["routes"] = json!([{"chat": "business", "agent": "assistant"}]);
    };
    stage.amend(serve).await;
    for person in ["ada", "ben"] {
        stage.world.connect_business("telegram", person, true).unwrap();
    }
    stage.ask("cleo", "telegram-dm-cleo", "in my own DM").await;
    assert!(stage.ask("cleo", "business-ada-cleo", "hello").await.contains("This is the start of our conversation"));
    assert!(stage.ask("cleo", "business-ada-cleo", "/whoami").await.contains("You said: “/whoami”"));
    assert!(stage.ask("eve", "business-ada-eve", "a stranger elsewhere").await.contains("a stranger elsewhere"));

    let reason = async |person, place| stage.decision_on(person, place, "hello").await.reason.unwrap();
    assert_eq!(reason("cleo", "business-ben-cleo").await, "business_not_owner");
    stage
        .amend(|policy| {
            serve(policy);
            policy["people"][stage.id("ada")]["tier"] = json!("member");
        })
        .await;
    assert_eq!(reason("cleo", "business-ada-cleo").await, "business_not_owner");
}
