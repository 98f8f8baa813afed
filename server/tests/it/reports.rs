//! Statistics, usage, searches and CSV downloads.

use std::time::Instant;

use postern_api::{DecisionFilter, Paging};
use serde_json::json;

use crate::support::{App, MEMBER, OWNER, STRANGER, dm, in_group, refusal, typed};

#[tokio::test]
async fn stats_and_usage_add_up_and_take_the_tenants_prices() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    app.spend(&tenant, 1, 500_000).await;
    let mut chatter = in_group(MEMBER, "hi");
    chatter["mentions_bot"] = json!(false);
    app.log(&tenant, [in_group(MEMBER, "hi"), in_group(STRANGER, "hi"), chatter]).await;
    for (query, length) in [(json!({}), 7), (json!({ "step": "hour", "days": 2, "bot": "telegram" }), 48)] {
        let points = tenant.api.stats(&typed(query)).await.unwrap();
        let sums = points
            .iter()
            .fold((0, 0, 0), |sum, point| (sum.0 + point.turns, sum.1 + point.refusals, sum.2 + point.tokens));
        assert_eq!((points.len(), sums), (length, (2, 1, 500_000)));
    }
    assert_eq!(refusal(tenant.api.stats(&typed(json!({ "days": 8 }))).await).status, 400);

    let all = typed(json!({}));
    assert_eq!(tenant.api.usage(&all).await.unwrap().cost, None);
    tenant
        .api
        .put_prices(&typed(json!({ "currency": "EUR", "per_million": 9, "bots": { "telegram": 3 } })))
        .await
        .unwrap();
    let usage = tenant.api.usage(&all).await.unwrap();
    assert_eq!((usage.tokens, usage.cost, usage.days.len()), (500_000, Some(1.5), 30));
    assert_eq!(usage.days.iter().map(|day| day.tokens).sum::<u64>(), 500_000);
    assert_eq!(tenant.api.usage_by_chat(&all, &Paging::default()).await.unwrap().items, usage.bots);
    let file = tenant.raw.get(&tenant.path("/usage.csv")).await.text;
    assert_eq!(file.lines().nth(1).unwrap(), r#""telegram","","","500000","1.500000","EUR""#);
    assert_eq!(refusal(tenant.api.put_prices(&typed(json!({ "per_million": -1 }))).await).status, 422);
}

#[tokio::test]
async fn text_stays_text_in_a_download_of_any_length() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    let texts = ["=1+1", " @SUM(A1)", "-2", "\t+3", "123456789012345678", "a \"b\",\nc;=1"];
    app.log(&tenant, texts.into_iter().chain(["filler"; 1200]).map(|text| in_group(OWNER, text))).await;
    let file = tenant.raw.get(&tenant.path("/decisions.csv")).await.expect(200);
    assert_eq!(file.header("content-disposition"), r#"attachment; filename="activity.csv""#);
    let cells =
        Vec::from_iter(csv::Reader::from_reader(file.text.as_bytes()).records().map(|row| row.unwrap()[13].to_owned()));
    assert_eq!(cells[1200..], ["a \"b\",\nc;=1", "'123456789012345678", "'\t+3", "'-2", "' @SUM(A1)", "'=1+1"]);
    tenant.raw.get(&tenant.path("/decisions.csv?outcome=maybe")).await.refused(400, "bad_request");

    tenant.api.create_token(&typed(json!({ "name": "=cmd", "role": "viewer" }))).await.unwrap();
    assert!(tenant.raw.get(&tenant.path("/audit.csv")).await.text.contains(r#""token.create","'=cmd""#));
}

#[tokio::test]
async fn a_pasted_link_finds_its_message() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    let numbered = |id: &str| {
        let mut event = in_group(OWNER, r#""message_id":"77""#);
        (event["message_id"], event["chat"]["id"]) = (json!(id), json!("tg:chat:-1001234567890"));
        event
    };
    let ids = app.log(&tenant, ["77", "770", "1234567890123456789"].map(numbered)).await;
    tenant.decide(dm(77, OWNER, "the same number in another chat")).await;
    let search = async |link: &str| {
        tenant
            .api
            .search_decisions(&DecisionFilter::default(), &typed(json!({ "link": link })), &Paging::default())
            .await
    };
    for (link, index) in [
        ("https://t.me/c/1234567890/77", 0),
        (" t.me/c/1234567890/5/770?single ", 1),
        ("<https://canary.discord.com/channels/@me/2/1234567890123456789>", 2),
    ] {
        assert_eq!(
            Vec::from_iter(search(link).await.unwrap().items.into_iter().map(|row| row.id)),
            [ids[index].clone()]
        );
    }
    for link in ["https://discord.com/channels/1/2", "https://t.me/c/1234567890", "https://example.com/c/1/2", "hello"]
    {
        assert_eq!(refusal(search(link).await).status, 400, "{link}");
    }
}

#[tokio::test]
async fn a_cursor_that_is_no_pages_is_refused_everywhere() {
    let app = App::start().await;
    let (tenant, staff) = (app.tenant("acme").await, app.staff().await);
    let mut checked = 0;
    for (method, path, operation) in crate::description::operations(&app).await {
        if operation["parameters"].as_array().into_iter().flatten().any(|parameter| parameter["name"] == "cursor") {
            let path = format!("{}?cursor=nonsense", path.replace("{tenant}", &tenant.id).replace("{name}", "paid"));
            let caller = if path.contains("/staff/") { &staff } else { &tenant.raw };
            let detail = caller.call(&method, &path, json!({})).await.refused(400, "bad_request");
            assert!(detail.contains("`cursor`"), "{path}: {detail}");
            checked += 1;
        }
    }
    assert!(checked > 12, "{checked}");
}

#[tokio::test]
async fn ten_thousand_rows_come_a_page_at_a_time() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    app.log(&tenant, (10_000..20_000).map(|from| in_group(from, "hi"))).await;
    let file = String::from_iter((10_000..20_000).map(|user| format!("tg:user:{user}\n")));
    assert_eq!(tenant.api.import_list("paid", file.into(), &typed(json!({}))).await.unwrap().imported, 10_000);
    for (path, length) in [
        ("/decisions", 50),
        ("/decisions?sender=tg:user:10000", 1),
        ("/lists/paid", 50),
        ("/directory", 50),
        ("/directory?q=user1999", 10),
        ("/stats", 7),
    ] {
        let started = Instant::now();
        assert_eq!(
            tenant.raw.get(&tenant.path(path)).await.json()["items"].as_array().unwrap().len(),
            length,
            "{path}"
        );
        println!("{path}: {:?}", started.elapsed());
    }
    let (started, replay) = (Instant::now(), tenant.api.replay(&typed(json!({}))).await.unwrap());
    println!("replay: {:?}", started.elapsed());
    assert_eq!(replay.cut, replay.replayed < 10_000);
}
