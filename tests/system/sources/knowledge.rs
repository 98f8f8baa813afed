//! Documents, contexts, and a channel's past.

use serde_json::json;

use super::WORD;
use crate::stage::{Stage, on_both_platforms, text_of};

on_both_platforms!(an_agent_searches_and_cites_its_own_collections, contexts_are_pinned_or_bound);

async fn an_agent_searches_and_cites_its_own_collections(stage: Stage) {
    let (room, filler) = (stage.room, "Nothing of note here.\n\n".repeat(200));
    let handbook = format!("{filler}Refunds are paid in {WORD}.\n\n{filler}");
    stage.api.put_document("faq", "handbook.md", handbook.into()).await.unwrap();
    stage.api.put_document("board", "minutes.md", "Refunds will end.".into()).await.unwrap();
    let under = async |ceiling| {
        let change = |policy: &mut serde_json::Value| {
            (policy["agents"]["assistant"]["memory"]["recall"], policy["default"]["capabilities"]) =
                (json!(["faq"]), ceiling);
        };
        stage.open_up(change).await;
    };
    under(json!([])).await;
    assert!(!stage.prompt("ben", room, "@demo_bot refund?").await.0.contains(WORD));
    under(json!(["memory:*"])).await;
    let prompt = stage.prompt("ben", room, "@demo_bot refund?").await.0;
    assert!(
        prompt.contains("[faq/handbook.md]")
            && prompt.contains(WORD)
            && !prompt.contains("will end")
            && prompt.len() < 4000,
        "{prompt}"
    );
    let found = stage.tool("cleo", room, "search_knowledge", json!({"query": "refunds"})).await;
    assert!(found.contains("faq/handbook.md") && !found.contains("will end"), "{found}");

    stage.api.put_document("faq", "handbook.md", "Refunds are paid by post.".into()).await.unwrap();
    let mark = stage.mark();
    assert!(stage.prompt("ben", room, "@demo_bot refund?").await.0.contains("by post"));
    stage.assert_no_leak_after(mark);
    stage.api.delete_document("faq", "handbook.md").await.unwrap();
    assert!(!stage.prompt("ben", room, "@demo_bot refund?").await.0.contains("by post"));
}

async fn contexts_are_pinned_or_bound(stage: Stage) {
    let room = stage.room;
    for (name, key, text) in [
        ("client", "", "Be polite."),
        ("client", "acme", "Acme sells anvils."),
        ("client", "other", WORD),
        ("rota", "", "Ben is on call."),
    ] {
        stage.api.put_context(name, Some(key.into()), text.into()).await.unwrap();
    }
    stage
        .open_up(|policy| policy["bots"][stage.bot]["chats"][stage.chat()]["contexts"] = json!({"client": "acme"}))
        .await;
    let mark = stage.mark();
    let prompt = stage.prompt("cleo", room, "@demo_bot hello").await.0;
    assert!(prompt.contains("Be polite.") && prompt.contains("anvils") && !prompt.contains("on call"), "{prompt}");
    assert!(stage.tool("cleo", room, "bind_context", json!({"name": "client", "key": "other"})).await.contains("pins"));
    assert!(stage.tool("cleo", room, "bind_context", json!({"name": "nothing"})).await.contains("no context"));
    stage.tool("cleo", room, "bind_context", json!({"name": "rota"})).await;
    assert!(stage.prompt("ben", room, "@demo_bot hello").await.0.contains("on call"));
    let why = text_of(&stage.command("ada", room, "why", &[]).await);
    assert!(why.contains("client for acme is pinned") && why.contains("rota is now bound"), "{why}");
    assert!(!stage.prompt("ben", &stage.dm("ben"), "hello").await.0.contains("Context"));
    assert_eq!(stage.tool("ben", room, "unbind_context", json!({"name": "rota"})).await, "It is gone.");
    assert!(!stage.prompt("ben", room, "@demo_bot hello").await.0.contains("on call"));
    stage.assert_no_leak_after(mark);
}

#[tokio::test]
async fn an_owner_backfills_a_served_channel() {
    let stage = Stage::new("discord").await;
    let (dm, general) = (stage.dm("ben"), stage.world.place("general").unwrap().channel.unwrap());
    stage.open_up(|policy| policy["bots"]["discord"]["chats"][stage.chat()]["channels"] = json!({&general: {}})).await;
    let said = stage.world.say("ben", "staff", &format!("the launch is in {WORD}")).unwrap();
    for number in 0..120 {
        stage.world.say("ben", "staff", &format!("aside {number}")).unwrap();
    }
    stage.world.set_roles("guild", "dev", &["moderators"]).unwrap();
    stage.world.say("dev", "staff", "a stranger's launch").unwrap();
    let backfill =
        async |person, value| text_of(&stage.command(person, "staff", "access", &[("backfill", value)]).await);
    assert!(backfill("ada", "true").await.contains("not served"));

    stage.open_up(|_| {}).await;
    let search =
        async |person, place: &str| stage.tool(person, place, "search_history", json!({"query": "launch"})).await;
    assert!(!search("ben", &dm).await.contains(WORD));
    assert!(backfill("ben", "true").await.contains("not open to you"));
    for _ in 0..2 {
        assert!(backfill("ada", "true").await.contains("121 messages"));
    }
    stage.site.store().await.sweep(postern_store::now() + 31 * postern_store::DAY).await.unwrap();
    let found = search("ben", &dm).await;
    assert!(found.matches(WORD).count() == 1 && !found.contains("stranger"), "{found}");
    let mark = stage.mark();
    search("cleo", &stage.dm("cleo")).await;
    search("ben", "general").await;
    stage.delete("staff", &said.id).await;
    search("ben", &dm).await;
    stage.assert_no_leak_after(mark);

    let staff = stage.world.place("staff").unwrap().channel.unwrap().parse().unwrap();
    assert_eq!(stage.api.backfill("discord", staff).await.unwrap().messages, 120);
    stage.api.drop_backfill("discord", staff).await.unwrap();
    assert_eq!(stage.tool("ben", &dm, "search_history", json!({"query": "aside"})).await, r#"{"messages":[]}"#);
}
