//! The staff console's routes.

use postern_api::Paging;
use postern_policy::Id;
use postern_server::admin;
use serde_json::{Value, json};

use crate::{
    description::operations,
    support::{App, Caller, GROUP, OWNER, POLICY, dm, joined_group},
};

async fn list(staff: &Caller, what: &str) -> Vec<Value> {
    staff.get(&format!("/api/v1/staff/{what}")).await.expect(200).json()["items"].as_array().unwrap().clone()
}

#[tokio::test]
async fn staff_see_slots_queues_and_tenants_but_no_content() {
    let app = App::start().await;
    let (tenant, staff) = (app.tenant("acme").await.with_bot().await, app.staff().await);
    let policy = POLICY.replace("main/scripted", "main/scripted, prompt: confidential prompt");
    tenant.api.put_policy(&policy, None, true).await.unwrap();
    tenant.deliver(joined_group(GROUP, "confidential title", "member")).await.expect(200);
    tenant.raw.put(&tenant.path("/lists/confidential/tg:user:5"), json!({})).await.expect(200);
    tenant.decide(dm(2, OWNER, "confidential message")).await;

    let slot = list(&staff, "slots").await.remove(0);
    assert_eq!((&slot["tenant"], &slot["inbox"], &slot["revision_lag"]), (&json!(tenant.id), &json!(1), &json!(2)));
    let overview = list(&staff, "tenants").await.remove(0);
    assert_eq!((&overview["name"], &overview["bots"], &overview["revision"]), (&json!("acme"), &json!(1), &json!(2)));
    let trace = json!({ "tenant": tenant.id, "tenant_name": "acme", "bot": "telegram", "present": true });
    assert_eq!(list(&staff, &format!("chats/tg:chat:{GROUP}")).await, [trace]);

    app.offer_model(&tenant).await;
    for (_, path, _) in
        operations(&app).await.iter().filter(|(method, path, _)| method == "GET" && path.contains("/staff/"))
    {
        let path = path.replace("tenants/{id}", &format!("tenants/{}", tenant.id));
        let seen = staff.get(&path.replace("{id}", &format!("tg:chat:{GROUP}"))).await.expect(200).text;
        assert!(!seen.contains("confidential") && !seen.contains("tg:user:7001"), "{seen}");
    }
}

#[tokio::test]
async fn each_act_takes_effect_and_is_audited_for_staff_and_for_the_tenant() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    admin::add_staff(app.store(), Id::TelegramUser(9)).await.unwrap();
    let staff = app.browser(&app.user(9, "command line").await).await;
    tenant.api.put_bot("discord", &tenant.settings("discord")).await.unwrap();
    let bot = tenant.stored_bot("discord").await.id;
    let act =
        async |method, path: &str, body| staff.call(method, &format!("/api/v1/staff/{path}"), body).await.expect(204);

    act("PUT", &format!("bots/{bot}/shards"), json!({ "shards": 2 })).await;
    app.with_live_worker("w1", act("POST", &format!("slots/{bot}-1/move"), json!({ "worker": "w1" }))).await;
    let pins: Vec<_> = list(&staff, "slots").await.iter().map(|slot| slot["pinned_to"].clone()).collect();
    assert_eq!(pins, [Value::Null, json!("w1")]);
    act("POST", &format!("slots/{bot}-0/restart"), Value::Null).await;
    act("POST", "workers/w1/drain", Value::Null).await;
    assert_eq!(list(&staff, "workers").await[0]["draining"], true);
    for (verb, status) in [("suspend", "suspended"), ("resume", "connecting")] {
        act("POST", &format!("tenants/{}/{verb}", tenant.id), Value::Null).await;
        assert_eq!(tenant.api.bot("discord").await.unwrap().status, status);
    }
    list(&staff, "chats/discord:guild:5").await;

    let audit = list(&staff, "audit?limit=7").await;
    assert!(audit.iter().all(|entry| entry["actor"] == "command line (tg:user:9)"), "{audit:?}");
    let actions =
        ["bot.shards", "slot.move", "bot.restart", "worker.drain", "tenant.suspend", "tenant.resume", "chat.trace"];
    assert_eq!(Vec::from_iter(audit.iter().rev().map(|entry| entry["action"].clone())), actions);
    assert!(tenant.audited().await.ends_with(&["bot.restart", "tenant.suspend", "tenant.resume"].map(String::from)));
    assert!(
        tenant.api.audit(&Paging::default()).await.unwrap().items.iter().take(5).all(|entry| entry.actor == "Staff")
    );
}

#[tokio::test]
async fn an_act_that_makes_no_sense_is_refused_and_leaves_no_record() {
    let app = App::start().await;
    let (tenant, staff) = (app.tenant("acme").await.with_bot().await, app.staff().await);
    let bot = tenant.stored_bot("telegram").await.id;
    app.store().heartbeat("leaving", "leaving", true).await.unwrap();
    let before = list(&staff, "audit").await;
    for (method, path, body, status, cause) in [
        ("POST", "workers/nobody/drain".to_owned(), json!({}), 404, "worker"),
        ("POST", "tenants/nobody/suspend".to_owned(), json!({}), 404, "tenant"),
        ("POST", "slots/first/restart".to_owned(), json!({}), 422, "BOT_ID-SHARD"),
        ("POST", format!("slots/{bot}-1/restart"), json!({}), 404, "slot"),
        ("POST", format!("slots/{bot}-0/move"), json!({ "worker": "leaving" }), 422, "draining"),
        ("PUT", format!("bots/{bot}/shards"), json!({ "shards": 2 }), 422, "Discord"),
        ("GET", "chats/12345".to_owned(), Value::Null, 422, "not an id"),
        ("GET", "chats/discord:channel:5".to_owned(), Value::Null, 422, "discord:guild:"),
    ] {
        let refusal = staff.call(method, &format!("/api/v1/staff/{path}"), body).await.expect(status).text;
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert_eq!(list(&staff, "audit").await, before);
}

#[tokio::test]
async fn someone_taken_off_the_staff_loses_the_console_at_once() {
    let app = App::start().await;
    let browser = app.browser(&app.user(9, "Ada").await).await;
    admin::add_staff(app.store(), Id::TelegramUser(9)).await.unwrap();
    browser.get("/api/v1/staff/tenants").await.expect(200);
    admin::remove_staff(app.store(), Id::TelegramUser(9)).await.unwrap();
    browser.get("/api/v1/staff/tenants").await.refused(403, "forbidden");
}

#[tokio::test]
async fn tenants_and_slots_come_whole_unless_searched_or_paged() {
    let app = App::start().await;
    let (tenant, staff) = (app.tenant("Acme").await, app.staff().await);
    for number in 1..60 {
        app.store().create_tenant(&format!("Club {number}"), &admin::command_line()).await.unwrap();
    }
    tenant.api.put_bot("discord", &tenant.settings("discord")).await.unwrap();
    app.store().raise_shards(&tenant.stored_bot("discord").await, 60, &admin::command_line()).await.unwrap();
    let get = async |path: &str| staff.get(&format!("/api/v1/staff/{path}")).await.expect(200).json();

    for what in ["tenants", "slots"] {
        let (all, first) = (list(&staff, what).await, get(&format!("{what}?limit=40")).await);
        let last = get(&format!("{what}?cursor={}", first["next"].as_str().unwrap())).await;
        assert_eq!((all.len(), &first["items"]), (60, &json!(all[..40])));
        assert_eq!(last, json!({ "items": all[40..], "next": null }));
    }
    for (query, count) in [
        ("tenants?q=club+5", 11),
        ("tenants?q=ACME&limit=1", 1),
        (&format!("tenants?q={}", tenant.id), 1),
        ("slots?q=acme", 60),
        ("slots?q=Connecting&limit=5", 5),
        ("slots?q=club", 0),
    ] {
        assert_eq!(list(&staff, query).await.len(), count, "{query}");
    }
    assert_eq!(get("slots/totals").await, json!({ "slots": 60, "connected": 0, "behind": 0, "queued": 0 }));
}
