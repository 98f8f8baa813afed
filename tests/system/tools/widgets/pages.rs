//! Who gets into a widget's page, and by which proof.

use super::*;

hosted_on_both_platforms!(
    a_page_follows_its_audience_and_the_browser_rule,
    a_widgets_sign_in_and_the_dashboards_stay_apart,
    a_form_needs_its_pages_proof_and_is_taken_once,
);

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
