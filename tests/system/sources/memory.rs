//! Lines of memory, private facts and preferences.

use serde_json::json;

use super::WORD;
use crate::stage::{Stage, call, on_both_platforms, text_of};

on_both_platforms!(
    what_was_learned_in_a_place_stays_with_its_readers,
    a_private_fact_never_comes_up_in_public,
    only_a_preference_follows_a_person_into_public,
    a_member_without_the_capability_gets_no_memory,
    an_agent_reads_only_its_own_lines,
    a_correction_outlasts_what_it_corrects,
    a_private_fact_is_reviewed_in_no_chat,
    people_list_and_forget_what_is_kept_about_them,
);

async fn what_was_learned_in_a_place_stays_with_its_readers(stage: Stage) {
    stage.open_up(|_| {}).await;
    stage.tool("ben", stage.vault(), "remember", json!({"text": format!("the launch is in {WORD}")})).await;
    stage.tool("ada", &stage.dm("ada"), "remember", json!({"text": format!("{WORD} is my launch code")})).await;
    stage.ask("ada", stage.vault(), "/clear").await;
    let prompt = stage.prompt("ada", stage.vault(), "@demo_bot where?").await.0;
    assert!(prompt.contains("the launch is in") && !prompt.contains("launch code"), "{prompt}");
    let search =
        async |person, place: &str| stage.tool(person, place, "search_memory", json!({"query": "launch"})).await;
    let found = search("ben", &stage.dm("ben")).await;
    assert!(found.contains(WORD) && !found.contains("launch code"), "{found}");

    stage.shut_ben_out();
    let mark = stage.mark();
    for (person, place) in [("ada", stage.room), ("cleo", &stage.dm("cleo")), ("ben", &stage.dm("ben"))] {
        assert_eq!(search(person, place).await, "[]");
    }
    assert!(stage.ask("ben", &stage.dm("ben"), "/memory").await.contains("a place that you can't read"));
    stage.assert_no_leak_after(mark);
}

async fn a_private_fact_never_comes_up_in_public(stage: Stage) {
    let dm = stage.dm("ben");
    stage.open_up(|_| {}).await;
    stage.tool("ben", &dm, "remember", json!({"text": format!("my allergy is {WORD}"), "private": true})).await;
    stage.ask("ben", &dm, "/new").await;
    assert!(stage.prompt("ben", &dm, "hello").await.0.contains(WORD));
    let mark = stage.mark();
    for (person, place) in [("ben", stage.room), ("ada", stage.room), ("ada", &stage.dm("ada"))] {
        assert_eq!(stage.tool(person, place, "search_memory", json!({"query": "allergy"})).await, "[]");
    }
    stage.assert_no_leak_after(mark);
}

async fn only_a_preference_follows_a_person_into_public(stage: Stage) {
    let dm = stage.dm("ben");
    stage.open_up(|_| {}).await;
    let set = async |preference, value| {
        stage.tool("ben", &dm, "set_preference", json!({"preference": preference, "value": value})).await
    };
    for (preference, value) in [("language", "pt-BR"), ("tone", "brief"), ("name", "Benny")] {
        assert!(set(preference, value).await.starts_with("Kept"));
    }
    for preference in ["language", "tone", "allergy"] {
        assert!(set(preference, WORD).await.starts_with("Failed"));
    }
    let name = postern_sandbox::ToolCall {
        name: "set_preference".into(),
        arguments: json!({"preference": "name", "value": WORD}),
    };
    stage.world.script(postern_sandbox::Script {
        when: Some("smuggle".into()),
        tool_calls: vec![name],
        ..Default::default()
    });
    assert!(stage.ask("ben", &dm, "smuggle").await.contains("own message"));
    let mark = stage.mark();
    assert!(!stage.prompt("cleo", stage.room, "@demo_bot hello").await.0.contains("Benny"));
    let prompt = stage.prompt("ben", stage.room, "@demo_bot hello").await.0;
    assert!(["language: pt-BR", "tone: brief", "name: Benny"].iter().all(|it| prompt.contains(it)), "{prompt}");
    stage.assert_no_leak_after(mark);
}

async fn a_member_without_the_capability_gets_no_memory(stage: Stage) {
    let room = stage.room;
    stage.open_up(|policy| policy["default"]["capabilities"] = json!(["memory:write"])).await;
    stage.tool("ada", room, "remember", json!({"text": WORD})).await;
    stage.ask("ada", room, "/clear").await;
    let mark = stage.mark();
    assert!(!stage.prompt("ben", room, "@demo_bot hello").await.1.contains(&"search_memory".to_owned()));
    assert!(stage.tool("ben", room, "search_memory", json!({})).await.contains("no such tool"));
    stage.assert_no_leak_after(mark);
    assert!(stage.prompt("ada", room, "@demo_bot hello").await.0.contains(WORD));
}

async fn an_agent_reads_only_its_own_lines(stage: Stage) {
    let room = stage.room;
    stage.open_up(|_| {}).await;
    let id = stage.tool("ada", room, "remember", json!({"text": WORD})).await.split('`').nth(1).unwrap().to_owned();
    assert!(stage.tool("ben", room, "forget_memory", json!({"id": id})).await.contains("someone else made that"));
    stage.ask("ada", room, "/clear").await;
    let with = async |memory| stage.open_up(|policy| policy["agents"]["assistant"]["memory"] = memory).await;
    with(json!({"write": "other"})).await;
    assert_eq!(stage.tool("ada", room, "search_memory", json!({})).await, "[]");
    with(json!({"read": ["shared"]})).await;
    assert!(stage.tool("ada", room, "search_memory", json!({})).await.contains(WORD));
    assert!(stage.tool("ada", room, "forget_memory", json!({"id": id})).await.starts_with("Failed"));
    assert!(stage.tool("ada", room, "remember", json!({"text": "x"})).await.contains("writes no line"));
    with(json!({"write": "shared"})).await;
    assert_eq!(stage.tool("ada", room, "forget_memory", json!({"id": id})).await, "It is gone.");
    assert_eq!(stage.tool("ada", room, "search_memory", json!({})).await, "[]");
}

async fn a_correction_outlasts_what_it_corrects(stage: Stage) {
    let room = stage.room;
    stage.open_up(|_| {}).await;
    let old = stage.tool("ada", room, "remember", json!({"text": "The launch is Monday"})).await;
    let calls = [
        call("search_memory", json!({})),
        call("remember", json!({"text": "The launch is Friday"})),
        call("forget_memory", json!({"id": old.split('`').nth(1)})),
    ];
    assert!(stage.ask("ada", room, &calls.join(" ")).await.contains("It is gone"));
    let left = stage.tool("ada", room, "search_memory", json!({})).await;
    assert!(left.contains("Friday") && !left.contains("Monday"), "{left}");
}

async fn a_private_fact_is_reviewed_in_no_chat(stage: Stage) {
    stage.ask("ben", &stage.dm("ben"), &call("remember", json!({"text": WORD, "private": true}))).await;
    assert!(stage.incident("card_undelivered").await.detail.contains("private fact"));
    assert_eq!((stage.approvals(true).await.len(), stage.replies(&stage.dm("ada")).len()), (1, 0));
}

async fn people_list_and_forget_what_is_kept_about_them(stage: Stage) {
    let (room, dm) = (stage.room, stage.dm("cleo"));
    stage.open_up(|_| {}).await;
    stage.tool("cleo", &dm, "remember", json!({"text": format!("I live in {WORD}"), "private": true})).await;
    stage.tool("ada", room, "remember", json!({"text": "Cleo likes tea", "about": stage.id("cleo")})).await;
    assert_eq!(text_of(&stage.command("ben", room, "memory", &[]).await), "I keep nothing about you.");
    let listed = text_of(&stage.command("cleo", room, "memory", &[]).await);
    assert!(
        listed.contains(WORD) && listed.contains("likes tea") && !stage.replies(room).concat().contains(WORD),
        "{listed}"
    );

    let id = listed.split_once(" private:").unwrap().0.split_whitespace().last().unwrap();
    assert!(text_of(&stage.command("ben", room, "memory", &[("forget", id)]).await).contains("nothing like that"));
    assert!(stage.ask("cleo", &dm, &format!("/memory forget {id}")).await.starts_with("Forgotten: 1"));
    stage.ask("cleo", &dm, "/new").await;
    assert!(!stage.prompt("cleo", &dm, "where do I live?").await.0.contains(WORD));
    assert!(text_of(&stage.command("cleo", room, "memory", &[("forget", "all")]).await).starts_with("Forgotten: 1"));
    assert_eq!(stage.ask("cleo", &dm, "/memory").await, "I keep nothing about you.");
}
