//! Cards, widgets and files: who gets in, what a press may do, and that nothing private gets out through them.

use postern_sandbox::{Event, Line, Script, Standing, ToolCall};
use serde_json::{Value, json};

use super::browsing::{Browser, PUBLIC_URL, hosted};
use crate::{
    rig::until,
    stage::{Stage, call, text_of},
};

macro_rules! hosted_on_both_platforms {
    ($($test:ident),+ $(,)?) => {
        mod discord { $(#[tokio::test] async fn $test() { super::$test(super::hosted("discord").await).await })+ }
        mod telegram { $(#[tokio::test] async fn $test() { super::$test(super::hosted("telegram").await).await })+ }
    };
}

hosted_on_both_platforms!(
    a_card_turns_its_pages_for_its_audience_alone,
    a_button_is_a_turn_of_whoever_presses_it,
    a_send_is_a_proposal_under_the_pressers_access,
    a_send_carries_its_cards_sources_to_another_place,
    what_can_never_work_is_refused_at_once,
    a_page_follows_its_audience_and_the_browser_rule,
    a_widgets_sign_in_and_the_dashboards_stay_apart,
    a_form_needs_its_pages_proof_and_is_taken_once,
    a_file_goes_out_as_an_attachment,
    what_a_restricted_place_said_stays_with_its_readers,
    what_a_dm_or_a_private_memory_holds_stays_with_its_person,
);

const WORD: &str = "zanzibarite";
const NOT_OPEN: &str = "This is not open to you.";
const CLOSED: &str = "This has been closed, or has expired.";

/// Everyone's calls run unasked.
async fn trust(stage: &Stage, change: impl FnOnce(&mut Value)) {
    let grants = ["ada", "ben", "cleo"].map(|person| stage.grant_of(person, "auto")[0].clone());
    stage
        .amend(|policy| {
            policy["grants"] = json!(grants);
            change(policy);
        })
        .await;
}

fn page_of(title: &str, text: &str) -> Value {
    json!({"title": title, "blocks": [{"type": "text", "text": text}]})
}

fn url_in(result: &str) -> String {
    result.split_at(result.find(PUBLIC_URL).unwrap_or_else(|| panic!("{result}"))).1.to_owned()
}

async fn open(stage: &Stage, person: &str, place: &str, arguments: Value) -> String {
    url_in(&stage.result(person, place, &call("open_widget", arguments)).await)
}

async fn post_card(stage: &Stage, person: &str, place: &str, card: Value) -> Line {
    assert_eq!(stage.result(person, place, &call("send_card", card.clone())).await, "Posted.");
    stage.card(place, card["title"].as_str().unwrap()).await
}

/// Has the model make these calls, each after the result before it, and gives each one's result.
async fn chain(stage: &Stage, (person, place): (&str, &str), calls: &[(&str, Value)]) -> Vec<String> {
    let (mark, request) = (stage.mark(), format!("errand {}", stage.mark()));
    for (index, (name, arguments)) in calls.iter().enumerate() {
        stage.world.script(Script {
            when: Some(request.clone()),
            after_tool: (index > 0).then(String::new),
            tool_calls: vec![ToolCall { name: (*name).into(), arguments: arguments.clone() }],
            times: Some(1),
            ..Script::default()
        });
    }
    let (when, reply) = (Some(request.clone()), Some(format!("Done with {mark}.")));
    stage.world.script(Script { when, after_tool: Some(String::new()), reply, times: Some(1), ..Script::default() });
    stage.world.say(person, place, &format!("@demo_bot {request}")).unwrap();
    stage.reply_with(place, &format!("Done with {mark}.")).await;
    let last = |event| if let Event::Model { messages, .. } = event { messages.last().cloned() } else { None };
    let turns = stage.world.record_after(mark).into_iter().filter_map(|entry| last(entry.event));
    turns.filter(|turn| turn.role == "tool").map(|turn| turn.text).collect()
}

/// Neither the room, nor these people's DMs, nor anything whispered to them has the planted word.
fn assert_unseen_by(stage: &Stage, people: &[&str]) {
    let places = people.iter().map(|person| stage.dm(person)).chain([stage.room.to_owned()]);
    let mut lines: Vec<_> = places.flat_map(|place| stage.world.transcript(&place).unwrap().messages).collect();
    lines.extend(people.iter().flat_map(|person| stage.world.whispers(person).unwrap()));
    for line in lines.iter().filter(|line| line.bot) {
        assert!(!format!("{line:?}").contains(WORD) && line.attachments.is_empty(), "{line:?}");
    }
}

async fn assert_kept_out(browser: &mut Browser, url: &str, status: u16) {
    let page = browser.get(url).await;
    assert!(page.status == status && !page.html.contains(WORD), "{page:?}");
}

fn model_requests(stage: &Stage) -> usize {
    stage.count(|event| matches!(event, Event::Model { .. }))
}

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

async fn a_page_follows_its_audience_and_the_browser_rule(stage: Stage) {
    trust(&stage, |_| {}).await;
    let url = open(&stage, "ben", stage.room, page_of("Plans", &format!("<script>{WORD}</script>"))).await;
    let unknown = Browser::new(&stage).get(&url).await.html;
    assert!(unknown.contains("Continue with") && !unknown.contains("Plans"));
    let mut browsers = Vec::new();
    for person in ["ada", "ben", "cleo", "dev"] {
        browsers.push(Browser::of(&stage, person, &url).await);
    }
    let page = browsers[1].get(&url).await;
    assert!(page.html.contains(&format!("&lt;script&gt;{WORD}")) && !page.html.contains("<script"), "{page:?}");
    let policy = page.headers["content-security-policy"].to_str().unwrap();
    assert!(policy.starts_with("default-src 'none'") && !policy.contains("script-src"));
    let mut statuses = async || {
        let mut statuses = Vec::new();
        for browser in &mut browsers {
            let page = browser.get(&url).await;
            assert_eq!(page.html.contains(WORD), page.status == 200);
            statuses.push(page.status);
        }
        statuses
    };
    assert_eq!(statuses().await, [200, 200, 403, 403]);
    stage.result("ben", stage.room, &call("widen_widget", json!({}))).await;
    assert_eq!(statuses().await, [200, 200, 200, 403]);
    trust(&stage, |policy| policy["default"]["browser"] = json!("owners")).await;
    assert_eq!(statuses().await, [200, 403, 403, 403]);
    trust(&stage, |policy| policy["default"]["browser"] = json!("off")).await;
    assert_eq!(statuses().await, [403; 4]);
    assert_eq!(Browser::new(&stage).get(&format!("{url}/sign-in")).await.status, 403);

    trust(&stage, |_| {}).await;
    stage
        .world
        .set_member(if stage.bot == "discord" { "guild" } else { "group" }, "cleo", Standing::Left, "cleo")
        .unwrap();
    assert_eq!(statuses().await, [200, 200, 403, 403]);
    stage.result("ben", stage.room, &call("close_widget", json!({}))).await;
    assert_eq!(statuses().await, [404; 4]);
}

async fn a_widgets_sign_in_and_the_dashboards_stay_apart(stage: Stage) {
    trust(&stage, |_| {}).await;
    let url = open(&stage, "ben", stage.room, page_of("One", WORD)).await;
    let other = open(&stage, "ben", stage.room, page_of("Two", WORD)).await;
    let (me, mut visitor) = (format!("{PUBLIC_URL}/api/v1/me"), Browser::of(&stage, "ben", &url).await);
    assert_eq!(Vec::from_iter(visitor.cookies.keys()), ["__Secure-postern_widget"]);
    assert!(visitor.get(&url).await.html.contains(WORD));
    assert_kept_out(&mut visitor, &other, 200).await;
    let pass = visitor.cookies["__Secure-postern_widget"].clone();
    visitor.cookies.insert("__Host-postern_session".to_owned(), pass);
    assert_eq!(visitor.get(&me).await.status, 401);

    let mut user = Browser::new(&stage);
    user.sign_in("ben", &format!("{PUBLIC_URL}/api/v1/auth/{}/start", stage.bot)).await;
    assert_eq!(user.get(&me).await.status, 200);
    assert_kept_out(&mut user, &url, 200).await;
}

async fn a_form_needs_its_pages_proof_and_is_taken_once(stage: Stage) {
    let room = stage.room;
    trust(&stage, |_| {}).await;
    let fields =
        json!([{"label": "Dish", "required": true}, {"label": "Size", "kind": "choice", "options": ["S", "L"]}]);
    let form = |title: &str, send: bool| json!({"type": "form", "title": title, "fields": fields, "send": send});
    let url =
        open(&stage, "ben", room, json!({"title": "Food", "blocks": [form("Ask", false), form("Tell", true)]})).await;
    let (mut ben, mut ada) = (Browser::of(&stage, "ben", &url).await, Browser::of(&stage, "ada", &url).await);
    let (page, asking) = (ben.get(&url).await, format!("{url}/forms/0"));
    let filled = [("proof", page.proof()), ("field-0", "noodles"), ("field-1", "L")];

    assert_eq!(ben.post(&asking, &filled[1..]).await.status, 401);
    assert_eq!(ada.post(&asking, &filled).await.status, 401);
    assert_eq!(ben.post_from("cross-site", &asking, &filled).await.status, 403);
    let wrong = ben.post(&asking, &[filled[0], filled[1], ("field-1", "XL")]).await;
    assert!(wrong.status == 422 && wrong.html.contains("has no such option") && wrong.html.contains("noodles"));
    assert!(ben.post(&asking, &filled[..1]).await.html.contains("must be filled in"));
    for _ in 0..2 {
        assert!(ben.post(&asking, &filled).await.html.contains("Passed on"));
    }
    ben.post(&format!("{url}/forms/1"), &[filled[0], ("field-0", "*rice* <b>")]).await;
    assert_eq!(stage.reply_with(room, "Tell, from").await, "Tell, from Ben Example\nDish: *rice* <b>");
    assert_eq!(stage.turns_on("Dish: noodles\n  Size: L"), 1);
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

#[tokio::test]
async fn on_discord_a_press_gives_a_link_that_works_once_or_else_the_page_itself() {
    let stage = hosted("discord").await;
    trust(&stage, |_| {}).await;
    let url = open(&stage, "ben", "general", page_of("Plans", WORD)).await;
    let card = stage.card("general", "Plans").await;
    assert!(card.links.is_empty());
    assert_eq!(stage.press("cleo", "general", &card, "Open").await, NOT_OPEN);
    stage.world.press("ben", "general", &card.id, "Open").unwrap();
    let link = stage.world.wait_whisper("ben", |line| !line.links.is_empty()).await.unwrap().links.remove(0);
    let (entrance, pass) = link.split_once("#pass=").unwrap();
    let mut ben = Browser::new(&stage);
    assert_eq!(ben.post(entrance, &[("proof", pass)]).await.status, 303);
    assert!(ben.get(&url).await.html.contains(WORD));
    assert_eq!(Browser::new(&stage).post(entrance, &[("proof", pass)]).await.status, 401);

    trust(&stage, |policy| policy["default"]["browser"] = json!("owners")).await;
    assert_kept_out(&mut ben, &url, 403).await;
    stage.world.press("ben", "general", &card.id, "Open").unwrap();
    assert!(stage.world.wait_whisper("ben", |line| line.text.contains(WORD)).await.unwrap().buttons.is_empty());
}

#[tokio::test]
async fn on_telegram_a_link_from_a_group_is_judged_by_the_groups_rule() {
    let stage = hosted("telegram").await;
    trust(&stage, |_| {}).await;
    let form = json!({"type": "form", "title": WORD, "fields": [{"label": "Dish"}]});
    let url = open(&stage, "ben", "group", json!({"title": "Plans", "blocks": [form]})).await;
    stage.result("ben", "group", &call("widen_widget", json!({}))).await;
    trust(&stage, |policy| (policy["dm"], policy["default"]["browser"]) = (json!({}), json!("off"))).await;
    let link = stage.card("group", "Plans").await.links.remove(0);
    let start = format!("/start {}", link.strip_prefix("https://t.me/demo_bot?start=").unwrap());
    for person in ["dev", "cleo"] {
        stage.world.say(person, &stage.dm(person), &start).unwrap();
    }
    let app = stage.card(&stage.dm("cleo"), "Plans").await.links.remove(0);
    assert_eq!((&app, stage.replies(&stage.dm("dev")).len()), (&format!("{url}/app"), 0));

    let launch = async |init_data: &str| Browser::new(&stage).post(&app, &[("proof", init_data)]).await;
    let signed = |bot, person, age| stage.world.init_data(bot, person, age).unwrap();
    let page = launch(&signed("telegram", "cleo", 5)).await;
    assert!(page.html.contains(WORD) && !page.headers.contains_key("set-cookie"), "{page:?}");
    stage.world.add_bot("second", postern_sandbox::Platform::Telegram).unwrap();
    let [dev, cleo] = ["dev", "cleo"].map(|person| stage.id(person).replace("tg:user:", ""));
    for (init_data, status) in [
        (signed("telegram", "dev", 5), 403),
        (signed("telegram", "dev", 5).replace(&dev, &cleo), 401),
        (signed("telegram", "cleo", 3700), 401),
        (signed("second", "cleo", 5), 401),
        (String::new(), 401),
    ] {
        let page = launch(&init_data).await;
        assert!(page.status == status && !page.html.contains(WORD), "{page:?}");
    }
    Browser::new(&stage).post(&format!("{url}/forms/0"), &[("proof", page.proof()), ("field-0", "stew")]).await;
    stage.reply_with("group", "Dish: stew").await;
}

#[tokio::test]
async fn a_business_chats_widget_opens_only_inside_telegram() {
    let stage = hosted("telegram").await;
    let route = json!([{"chat": "business", "agent": "assistant"}]);
    trust(&stage, |policy| policy["bots"]["telegram"]["routes"] = route).await;
    stage.world.connect_business("telegram", "ada", true).unwrap();
    assert_eq!(
        stage.result("cleo", "business-ada-cleo", &call("open_widget", page_of("Offer", WORD))).await,
        "Posted."
    );
    let link = stage.card("business-ada-cleo", "Offer").await.links.remove(0);
    stage.world.say("cleo", &stage.dm("cleo"), &format!("/start {}", link.split_once('=').unwrap().1)).unwrap();
    let app = stage.card(&stage.dm("cleo"), "Offer").await.links.remove(0);
    let (mut browser, init_data) = (Browser::new(&stage), stage.world.init_data("telegram", "cleo", 0).unwrap());
    assert!(browser.post(&app, &[("proof", &init_data)]).await.html.contains(WORD));
    assert_kept_out(&mut browser, app.strip_suffix("/app").unwrap(), 403).await;
}

#[tokio::test]
async fn without_a_public_url_a_private_widget_is_read_in_the_chat() {
    let stage = Stage::new("discord").await;
    trust(&stage, |_| {}).await;
    let chart = json!({"type": "chart", "title": "Sold", "kind": "bar", "labels": [WORD], "series": [{"name": "Cups", "values": [12]}]});
    let request = call("open_widget", json!({"title": "Plans", "blocks": [chart]}));
    stage.command("ben", "general", "talk", &[("text", request.trim_start_matches("@demo_bot "))]).await;
    let card = stage.world.wait_whisper("ben", |line| line.buttons == ["Open"]).await.unwrap();
    stage.world.press("ben", "general", &card.id, "Open").unwrap();
    let page = stage.world.wait_whisper("ben", |line| line.text.contains(WORD)).await.unwrap();
    assert!(page.text.contains("Cups") && page.text.contains("12") && page.links.is_empty());
    assert_unseen_by(&stage, &["ada", "cleo"]);
}
