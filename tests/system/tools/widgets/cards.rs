//! What an agent posts in a chat, and what a press on it may do.

use super::*;

hosted_on_both_platforms!(
    a_card_turns_its_pages_for_its_audience_alone,
    a_button_is_a_turn_of_whoever_presses_it,
    a_send_is_a_proposal_under_the_pressers_access,
    a_send_carries_its_cards_sources_to_another_place,
    what_can_never_work_is_refused_at_once,
    a_file_goes_out_as_an_attachment,
);

async fn a_card_turns_its_pages_for_its_audience_alone(stage: Stage) {
    let room = stage.room;
    trust(&stage, |_| {}).await;
    let card = post_card(&stage, "ben", room, json!({"title": "Menu", "pages": ["Soup", "Cake"]})).await;
    assert_eq!(card.buttons, ["Next"]);
    stage.reply_with(room, "Tool result").await;
    let turn = async |person| {
        stage.world.press(person, room, &card.id, "Next").unwrap();
        stage.world.wait_whisper(person, |line| text_of(line).contains("Cake")).await.unwrap()
    };
    let asked = model_requests(&stage);
    assert_eq!(turn("ben").await.buttons, ["Previous"]);
    assert!(text_of(&turn("ada").await).contains("(2 of 2)"));
    assert_eq!(stage.press("cleo", room, &card, "Next").await, NOT_OPEN);
    assert_eq!((model_requests(&stage), stage.approvals(true).await.len()), (asked, 0));

    let widen = call("widen_widget", json!({"title": "Menu"}));
    assert!(stage.result("cleo", room, &widen).await.contains("only they or an owner"));
    assert!(stage.result("ben", room, &widen).await.contains("can now use it"));
    turn("cleo").await;
    assert_eq!(stage.press("dev", room, &card, "Next").await, NOT_OPEN);
    trust(&stage, |policy| policy["people"][stage.id("cleo")]["tier"] = json!("blocked")).await;
    assert_eq!(stage.press("cleo", room, &card, "Next").await, NOT_OPEN);

    assert_eq!(stage.result("ben", room, &call("close_widget", json!({}))).await, "It is closed.");
    assert_eq!(stage.press("ben", room, &card, "Next").await, CLOSED);
}

async fn a_button_is_a_turn_of_whoever_presses_it(stage: Stage) {
    postern_test_services::clear_of_the_hour();
    let room = stage.room;
    trust(&stage, |policy| policy["default"]["limit"] = json!({"turns_per_hour": 1})).await;
    let buttons = json!([{"label": "Tea", "value": "one green tea"}]);
    let card = json!({"title": "Order", "pages": ["Pick"], "buttons": buttons, "for_members": true});
    let (card, mark) = (post_card(&stage, "ada", room, card).await, stage.mark());
    assert!(stage.press("cleo", room, &card, "Tea").await.starts_with("Passed on"));
    let turn = stage.request_after(mark, "user").await.0.pop().unwrap().text;
    assert!(turn.contains(&stage.id("cleo")) && turn.contains("one green tea"), "{turn}");
    assert!(stage.press("cleo", room, &card, "Tea").await.contains("this hour's limit"));
}

async fn a_send_is_a_proposal_under_the_pressers_access(stage: Stage) {
    let room = stage.room;
    stage.grant("ben", "auto").await;
    let buttons = json!([{"label": "Announce", "send": "Lunch is served"}]);
    let card = json!({"title": "Lunch", "pages": ["Ready?"], "buttons": buttons, "for_members": true});
    let card = post_card(&stage, "ben", room, card).await;
    stage.reply_with(room, "Tool result").await;
    let asked = model_requests(&stage);
    let sent = async || stage.replies(room).iter().filter(|reply| *reply == "Lunch is served").count();
    assert!(stage.press("ben", room, &card, "Announce").await.starts_with("Proposed"));
    until(sent, |sent| *sent == 1).await;

    // Cleo has no grant, so an owner reviews hers.
    stage.press("cleo", room, &card, "Announce").await;
    let review = stage.card(&stage.dm("ada"), "Lunch is served").await;
    assert!(text_of(&review).contains(&stage.id("cleo")) && text_of(&review).contains("send_message"));
    assert_eq!(sent().await, 1);
    stage.press("ada", &stage.dm("ada"), &review, "Approve").await;
    until(sent, |sent| *sent == 2).await;

    // An owner sees the words of someone else's button before they go out under her access.
    stage.press("ada", room, &card, "Announce").await;
    let own = stage.card(room, "Lunch is served").await;
    stage.press("ada", room, &own, "Deny").await;
    stage.reply_with(room, "was not sent").await;

    stage.amend(|policy| policy["default"]["capabilities"] = json!(["cards:send"])).await;
    stage.press("ben", room, &card, "Announce").await;
    stage.reply_with(room, "was not sent. Refused").await;
    assert_eq!((sent().await, model_requests(&stage)), (2, asked));
}

async fn a_send_carries_its_cards_sources_to_another_place(stage: Stage) {
    let (from, to) = if stage.bot == "discord" { ("general", "support") } else { ("help", "news") };
    let (target, serve) = (stage.world.place(to).unwrap(), json!({"agent": "assistant", "members": "listed"}));
    trust(&stage, |policy| policy["bots"][stage.bot]["chats"][target.chat.as_ref().unwrap()] = serve).await;
    let card = |title: &str, text: &str| json!({"title": title, "pages": ["a"], "buttons": [{"label": "Go", "send": text, "channel": target.channel}]});
    let open = post_card(&stage, "ada", from, card("Open", "for all")).await;
    stage.press("ada", from, &open, "Go").await;
    stage.reply_with(from, "proposed was sent").await;

    // From a private task it goes out only on its person's word, whatever their grant.
    let request = call("send_card", card("Mine", "once private")).replace("@demo_bot", "/talk ephemeral:true");
    stage.world.say("ada", from, &request).unwrap();
    let dm = stage.dm("ada");
    stage.press("ada", &dm, &stage.card(&dm, "Mine").await, "Go").await;
    let approval = stage.card(&dm, "send_message").await;
    assert_eq!(stage.replies(to), ["for all"]);
    stage.press("ada", &dm, &approval, "Approve").await;
    stage.reply_with(&dm, "proposed was sent").await;

    if stage.bot == "discord" {
        let restricted = post_card(&stage, "ada", "staff", card("Staff", WORD)).await;
        stage.press("ada", "staff", &restricted, "Go").await;
        stage.reply_with("staff", "not everyone there may see").await;
    }
    assert_eq!(stage.replies(to), ["for all", "once private"]);
}

async fn what_can_never_work_is_refused_at_once(stage: Stage) {
    trust(&stage, |_| {}).await;
    let dm = stage.dm("ada");
    let channel = stage.world.place(if stage.bot == "discord" { "general" } else { "help" }).unwrap().channel;
    let sending = json!([{"label": "Go", "send": "hi", "channel": channel}]);
    let table = json!({"type": "table", "title": "T", "columns": ["A"], "rows": [[1, 2]]});
    for (tool, arguments, cause) in [
        ("send_card", json!({"title": "A", "pages": ["a"], "buttons": sending}), "stays in the server, group or DM"),
        ("send_card", json!({"title": "A", "pages": ["a"], "for_members": true}), "only what was asked for in public"),
        ("send_card", json!({"title": "A", "pages": []}), "1 to 20 `pages`"),
        ("send_card", json!({"title": "A", "pages": ["a"], "hours": 169}), "`hours` is 1 to 168"),
        ("open_widget", json!({"title": "A", "blocks": [table]}), "block 1: each row has one cell"),
        ("open_widget", json!({"title": "A", "blocks": [{"type": "script"}]}), "unknown variant `script`"),
        ("close_widget", json!({}), "no such card or widget"),
        ("send_file", json!({"name": "none.txt"}), "no file of that name"),
    ] {
        let result = chain(&stage, ("ada", &dm), &[(tool, arguments)]).await.remove(0);
        assert!(result.contains(cause), "{tool}: {result}");
    }
    if stage.bot == "discord" {
        stage.world.add_chat("other", postern_sandbox::ChatKind::Guild).unwrap();
        let channel = stage.world.add_channel("yonder", "other").unwrap().channel;
        for who in ["ada", "discord"] {
            stage.world.set_member("other", who, Standing::Admin, "ada").unwrap();
        }
        let card =
            json!({"title": "A", "pages": ["a"], "buttons": [{"label": "Go", "send": "hi", "channel": channel}]});
        assert!(stage.result("ada", stage.room, &call("send_card", card)).await.contains("stays in the server"));
    }
}

async fn a_file_goes_out_as_an_attachment(stage: Stage) {
    let room = stage.room;
    trust(&stage, |_| {}).await;
    let calls =
        [("write_file", json!({"name": "menu.csv", "text": "soup,3"})), ("send_file", json!({"name": "menu.csv"}))];
    chain(&stage, ("cleo", room), &calls).await;
    let posted = stage.world.wait_line(room, |line| line.attachments == ["menu.csv"]).await.unwrap();
    assert_eq!(stage.world.download("dev", room, &posted.id).unwrap(), b"soup,3");

    if stage.bot == "discord" {
        stage.world.set_permissions(room, "cleo", 0, 1 << 15).unwrap();
        assert!(chain(&stage, ("cleo", room), &calls).await[1].contains("ATTACH_FILES"));
    }
    trust(&stage, |policy| policy["default"]["capabilities"] = json!(["messages:send", "files:write"])).await;
    assert!(chain(&stage, ("cleo", room), &calls).await[1].contains("no such tool"));
}
