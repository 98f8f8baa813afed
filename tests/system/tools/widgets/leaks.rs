//! Nothing private gets out through a card, a widget or a file.

use super::*;

hosted_on_both_platforms!(
    what_a_restricted_place_said_stays_with_its_readers,
    what_a_dm_or_a_private_memory_holds_stays_with_its_person,
);

async fn what_a_restricted_place_said_stays_with_its_readers(stage: Stage) {
    let (is_discord, dm) = (stage.bot == "discord", stage.dm("ben"));
    let closed = stage.world.place(if is_discord { "staff" } else { "help" }).unwrap();
    let serve = json!({"agent": "assistant", "members": "listed"});
    trust(&stage, |policy| policy["bots"][stage.bot]["chats"][closed.chat.as_ref().unwrap()] = serve).await;
    let planted = stage.world.say("ada", &closed.name, &format!("@demo_bot the key is {WORD}")).unwrap();
    stage.reply_with(&closed.name, WORD).await;
    let room = stage.world.place(stage.room).unwrap();
    let calls = [
        ("chat_history", json!({"chat": closed.chat, "channel": closed.channel})),
        ("open_widget", page_of("Keys", WORD)),
        ("send_card", json!({"title": "Ring", "pages": ["first", WORD]})),
        ("write_file", json!({"name": "keys.txt", "text": WORD})),
        match is_discord {
            true => ("send_file", json!({"name": "keys.txt", "channel": room.channel})),
            false => ("send_file", json!({"name": "keys.txt", "chat": room.chat})),
        },
    ];
    assert!(chain(&stage, ("ben", stage.room), &calls[..1]).await[0].contains("can't be used in this answer"));
    let by_owner = chain(&stage, ("ada", &stage.dm("ada")), &[&calls[..1], &calls[3..]].concat()).await;
    assert!(by_owner[2].contains("not everyone there may see"), "{by_owner:?}");
    let results = chain(&stage, ("ben", &dm), &calls[..3]).await;
    assert!(results[0].contains(WORD), "{results:?}");
    let (url, card) = (url_in(&results[1]), stage.card(&dm, "Ring").await);
    let mut ben = Browser::of(&stage, "ben", &url).await;
    assert!(ben.get(&url).await.html.contains(WORD));

    // A widget that is made there, and widened, is still only for those who can read the place.
    let inside = open(&stage, "ben", &closed.name, page_of("Inside", WORD)).await;
    assert!(stage.result("ben", &closed.name, &call("widen_widget", json!({}))).await.contains("can now use it"));
    if !is_discord {
        stage.world.set_member("forum", "cleo", Standing::Left, "cleo").unwrap();
    }
    assert_kept_out(&mut Browser::of(&stage, "cleo", &inside).await, &inside, 403).await;

    match is_discord {
        true => stage.world.set_roles("guild", "ben", &[]).unwrap(),
        false => stage.world.set_member("forum", "ben", Standing::Kicked, "ada").unwrap(),
    }
    assert_kept_out(&mut ben, &url, 403).await;
    assert_eq!(stage.press("ben", &dm, &card, "Next").await, NOT_OPEN);
    if is_discord {
        stage.world.set_roles("guild", "ben", &["moderators"]).unwrap();
        assert_eq!(ben.get(&url).await.status, 200);
        stage.world.delete("staff", &planted.id).unwrap();
        until(async || Browser::new(&stage).get(&url).await.status, |status| *status == 404).await;
        assert_kept_out(&mut ben, &url, 404).await;
        assert_eq!(stage.press("ben", &dm, &card, "Next").await, CLOSED);
    }
    assert_unseen_by(&stage, &["ben", "cleo", "dev"]);
}

async fn what_a_dm_or_a_private_memory_holds_stays_with_its_person(stage: Stage) {
    let dm = stage.dm("ben");
    trust(&stage, |_| {}).await;
    stage.ask("ben", &dm, &format!("my password is {WORD}")).await;
    let said = url_in(&chain(&stage, ("ben", &dm), &[("open_widget", page_of("Said", WORD))]).await[0]);
    for person in ["ada", "cleo"] {
        assert_kept_out(&mut Browser::of(&stage, person, &said).await, &said, 403).await;
    }

    let fact = json!({"text": format!("Ben collects {WORD}"), "private": true});
    let kept = chain(&stage, ("ben", &dm), &[("remember", fact)]).await.remove(0);
    assert!(!chain(&stage, ("ben", stage.room), &[("search_memory", json!({}))]).await[0].contains(WORD));
    let calls = [
        ("search_memory", json!({})),
        ("open_widget", page_of("Known", WORD)),
        ("send_card", json!({"title": "Shelf", "pages": ["first", WORD]})),
        ("widen_widget", json!({})),
    ];
    let results = chain(&stage, ("ben", &dm), &calls).await;
    assert!(results[0].contains(WORD) && results[3].contains("only what was asked for in public"), "{results:?}");
    let (url, card) = (url_in(&results[1]), stage.card(&dm, "Shelf").await);
    let mut ben = Browser::of(&stage, "ben", &url).await;
    assert!(ben.get(&url).await.html.contains(WORD));
    assert_kept_out(&mut Browser::of(&stage, "ada", &url).await, &url, 403).await;

    // Even an owner's own file leaves her DM only once she has approved that.
    let room = stage.world.place(stage.room).unwrap();
    let mut sending =
        if stage.bot == "discord" { json!({"channel": room.channel}) } else { json!({"chat": room.chat}) };
    sending["name"] = json!("own.txt");
    let tool_calls = vec![ToolCall { name: "send_file".into(), arguments: sending }];
    stage.world.script(Script { after_tool: Some("own.txt".into()), tool_calls, times: Some(1), ..Script::default() });
    stage.world.say("ada", &stage.dm("ada"), &call("write_file", json!({"name": "own.txt", "text": WORD}))).unwrap();
    stage.card(&stage.dm("ada"), "send_file").await;

    stage.world.say("ben", &dm, &call("forget_memory", json!({"id": kept.split('`').nth(1)}))).unwrap();
    until(async || Browser::new(&stage).get(&url).await.status, |status| *status == 404).await;
    assert_kept_out(&mut ben, &url, 404).await;
    assert_eq!(stage.press("ben", &dm, &card, "Next").await, CLOSED);
    assert_unseen_by(&stage, &["ada", "cleo", "dev"]);
}
