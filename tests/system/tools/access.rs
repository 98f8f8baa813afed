//! An owner who changes access by asking the agent, and the records that they can read.

use postern_sandbox::{Script, ToolCall};
use serde_json::{Value, json};

use crate::stage::{Stage, call, on_both_platforms, text_of};

on_both_platforms!(
    an_owner_opens_a_group_but_not_their_tools,
    a_username_is_resolved_through_the_chat_log,
    the_chat_history_is_paged_and_searchable,
);

async fn an_owner_opens_a_group_but_not_their_tools(stage: Stage) {
    let (dm, chat) = (stage.dm("ada"), stage.chat());
    stage
        .amend(|policy| {
            policy["default"] = json!({});
            policy["bots"][stage.bot]["chats"] = json!({});
        })
        .await;
    stage.decision_on("dev", stage.room, "@demo_bot anyone?").await;
    let overview: Value =
        serde_json::from_str(&stage.result("ada", &dm, &call("access_overview", json!({}))).await).unwrap();
    let listed = overview["bots"][0]["chats"].as_array().unwrap().iter().find(|listed| listed["id"] == chat).unwrap();
    assert_eq!(listed["served"], false);

    let edits = json!({"edits": [{"op": "serve_chat", "bot": stage.bot, "chat": chat, "agent": "assistant", "members": ["everyone"]}]});
    let refused = stage.result("ada", &dm, &call("access_update", edits.clone())).await;
    assert!(refused.starts_with("Refused: this widens access"), "{refused}");
    stage.world.say("ada", &dm, &call("access_widen", edits)).unwrap();
    let card = stage.card(&dm, "Opens: ").await;
    assert!(stage.approve("ada", &dm, &card).await.contains("\"revision\""));
    assert_eq!(stage.prompt("dev", stage.room, "@demo_bot hello").await.1, Vec::<String>::new());

    let audit = stage.result("ada", &dm, &call("audit_list", json!({"search": "POLICY.publish"}))).await;
    let audit: Value = serde_json::from_str(&audit).unwrap();
    assert!(audit["entries"][0]["actor"].as_str().unwrap().starts_with(&stage.id("ada")));
    assert!(audit["entries"].as_array().unwrap().iter().all(|entry| entry["action"] == "policy.publish"));
}

async fn a_username_is_resolved_through_the_chat_log(stage: Stage) {
    let dm = stage.dm("ada");
    // On Discord, typing a name would make a mention of it.
    let script = |name: &str, arguments| {
        let tool_calls = vec![ToolCall { name: name.into(), arguments }];
        stage.world.script(Script { tool_calls, times: Some(1), ..Script::default() });
    };
    let explain = json!({"person": "@DEV", "chat": stage.chat()});
    script("access_explain", explain.clone());
    assert!(stage.result("ada", &dm, "why?").await.contains("has not written in a chat that this bot serves"));
    stage.decision_on("dev", stage.room, "@demo_bot let me in").await;
    script("access_explain", explain);
    let explained: Value = serde_json::from_str(&stage.result("ada", &dm, "why?").await).unwrap();
    assert_eq!((&explained["person"], &explained["reason"]), (&stage.id("dev").into(), &"stranger".into()));

    script(
        "access_update",
        json!({"edits": [{"op": "set_tier", "person": "@dev", "tier": "blocked", "note": "@noisy"}]}),
    );
    stage.world.say("ada", &dm, "block them").unwrap();
    let card = stage.card(&dm, "access_update").await;
    assert!(text_of(&card).contains(&format!("@dev is {}", stage.id("dev"))));
    stage.approve("ada", &dm, &card).await;
    let policy = stage.api.policy().await.unwrap().text;
    assert!(policy.contains(&stage.id("dev")) && policy.contains("@noisy"), "{policy}");
}

async fn the_chat_history_is_paged_and_searchable(stage: Stage) {
    for number in 1..=30 {
        stage.world.say("cleo", stage.room, &format!("Überblick {number}")).unwrap();
    }
    stage.world.say("dev", stage.room, "Überblick from a stranger").unwrap();
    // At once, while the last lines are still to be written.
    let place = stage.world.place(stage.room).unwrap();
    let page = async |cursor: &Value| {
        let arguments = json!({"chat": place.chat, "channel": place.channel, "search": "überblick", "cursor": cursor});
        serde_json::from_str::<Value>(&stage.result("ben", &stage.dm("ben"), &call("chat_history", arguments)).await)
            .unwrap()
    };
    let first = page(&Value::Null).await;
    let second = page(&first["next"]).await;
    let texts = [&first, &second].map(|page| page["messages"].as_array().unwrap().clone()).concat();
    let texts: Vec<_> = texts.iter().map(|message| message["text"].as_str().unwrap()).collect();
    assert_eq!(texts, (1..=30).rev().map(|number| format!("Überblick {number}")).collect::<Vec<_>>());
    assert_eq!((&first["left_out_from_non_members"], &second["next"]), (&1.into(), &Value::Null));
}
