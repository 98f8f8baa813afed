//! Lists kept outside the policy.

use chrono::{SubsecRound, TimeDelta, Utc};
use postern_api::{ListEntry, ListTerm};
use postern_policy::Id;
use postern_store::{Actor, accounts::Role, lists, now};
use serde_json::{Value, json};

use crate::support::{App, STRANGER, dm, page, refusal};

#[tokio::test]
async fn an_entry_admits_until_it_expires_or_is_removed() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    let outcome = async |update| tenant.decide(dm(update, STRANGER, "hello")).await.outcome;
    let (id, expires_at) = (Id::TelegramUser(STRANGER), Some(Utc::now().trunc_subsecs(3) + TimeDelta::days(30)));
    tenant.api.put_list_entry("another", id, &ListTerm::default()).await.unwrap();
    assert_eq!(outcome(1).await, "ignore");

    let entry = tenant.api.put_list_entry("subscribers", id, &ListTerm { expires_at }).await.unwrap();
    assert_eq!((entry, outcome(2).await.as_str()), (ListEntry { id, expires_at }, "answer"));

    let lapsed = lists::Model {
        tenant_id: tenant.id.clone(),
        list: "subscribers".into(),
        member: id.to_string(),
        expires_at: Some(now()),
    };
    app.store().put_list_entry(lapsed, &Actor::named("time")).await.unwrap();
    assert_eq!(outcome(3).await, "ignore");

    tenant.api.put_list_entry("subscribers", id, &ListTerm::default()).await.unwrap();
    assert_eq!(outcome(4).await, "answer");
    tenant.api.delete_list_entry("subscribers", id).await.unwrap();
    assert_eq!(outcome(5).await, "ignore");
    assert_eq!(refusal(tenant.api.delete_list_entry("subscribers", id).await).status, 404);
}

#[tokio::test]
async fn an_editor_takes_nobody_off_a_list_that_a_hook_or_a_route_reads() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_model().await;
    let policy = r#"version: 1
agents: { helper: { model: main/scripted } }
groups: { novices: [list:new] }
bots:
  nova:
    platform: telegram
    dm: { agent: helper, members: [list:paid] }
    routes: [{ for: [group:novices], agent: helper }]
    hooks: { sender: [{ when: 'facts["list:banned"]', tier: blocked }] }
"#;
    tenant.api.put_policy(policy, Some(0), true).await.unwrap();
    let editor = tenant.member(1, Role::Editor).await;
    for (list, status) in [("banned", 403), ("new", 403), ("paid", 204)] {
        let path = tenant.path(&format!("/lists/{list}/tg:user:5"));
        tenant.raw.put(&path, json!({})).await.expect(200);
        editor.call("DELETE", &path, Value::Null).await.expect(status);
    }
    tenant.api.delete_list_entry("banned", Id::TelegramUser(5)).await.unwrap();
}

#[tokio::test]
async fn lists_are_counted_and_paged_and_an_entry_needs_no_body() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    for user in [1, 2, 3, 3] {
        tenant.raw.put(&tenant.path(&format!("/lists/paid/tg:user:{user}")), Value::Null).await.expect(200);
    }
    let lists = tenant.api.lists().await.unwrap();
    assert_eq!((lists.len(), lists[0].name.as_str(), lists[0].entries), (1, "paid", 3));
    let first = tenant.api.list_entries("paid", &page(2, None)).await.unwrap();
    let last = tenant.api.list_entries("paid", &page(2, first.next)).await.unwrap();
    assert_eq!((first.items.len(), last.items[0].id, last.next), (2, Id::TelegramUser(3), None));
}

#[tokio::test]
async fn an_entry_that_could_never_match_is_refused() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    for (id, body, code, cause) in [
        ("@kim", json!({}), "invalid_id", "`discord:user:123`"),
        ("discord:role:5", json!({}), "invalid_id", "can't send"),
        ("tg:user:5", json!({ "expires_at": "2020-01-01T00:00:00Z" }), "invalid_body", "past"),
        ("tg:user:5", json!({ "expires_at": "2099-01-01" }), "invalid_body", "2027-06-01T00:00:00Z"),
        ("tg:user:5", json!({ "expires": "2099-01-01T00:00:00Z" }), "invalid_body", "`expires_at`"),
    ] {
        let detail = tenant.raw.put(&tenant.path(&format!("/lists/paid/{id}")), body).await.refused(422, code);
        assert!(detail.contains(cause), "{detail}");
    }
    assert_eq!(tenant.api.lists().await.unwrap(), []);
}
