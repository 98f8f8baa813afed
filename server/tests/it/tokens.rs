//! API tokens.

use chrono::{TimeDelta, Utc};
use postern_api::{Client, NewApiToken, Paging};
use postern_server::admin;
use postern_store::{
    accounts::{NewToken, Role, User},
    now,
};
use secrecy::ExposeSecret;
use serde_json::{Value, json};

use crate::support::{App, refusal};

#[tokio::test]
async fn a_token_works_until_it_is_revoked_and_is_named_in_the_audit_log() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    let new = NewApiToken { name: "deploy".into(), role: postern_api::Role::Admin, expires_at: None };
    let issued = tenant.api.create_token(&new).await.unwrap();
    let client = Client::with_token(&app.origin, &issued.token).unwrap();
    assert_eq!(client.me().await.unwrap().tenants[0].id, tenant.id);
    assert_eq!(refusal(client.create_tenant("another").await).code, "forbidden");

    client.tenant(&tenant.id).revoke_token(&issued.id).await.unwrap();
    assert_eq!(refusal(client.me().await).code, "unauthenticated");
    let entry = tenant.api.audit(&Paging::default()).await.unwrap().items.remove(0);
    assert_eq!((entry.action.as_str(), entry.actor.as_str()), ("token.revoke", "command line (token deploy)"));
}

#[tokio::test]
async fn a_token_never_exceeds_its_makers_current_role() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    let (maker, path) = (tenant.member(1, Role::Admin).await, tenant.path("/tokens"));
    let issued = maker.post(&path, json!({ "name": "mine", "role": "admin" })).await.expect(201).json();
    let program = app.bearer(issued["token"].as_str().unwrap());
    program.put(&tenant.path("/lists/paid/tg:user:5"), json!({})).await.expect(200);

    tenant.member(1, Role::Viewer).await;
    program.put(&tenant.path("/lists/paid/tg:user:6"), json!({})).await.refused(403, "forbidden");
    for caller in [maker, program] {
        caller.post(&path, json!({ "name": "more", "role": "editor" })).await.refused(403, "forbidden");
    }
}

#[tokio::test]
async fn a_token_expires_and_cannot_outlive_itself_through_another() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    let (path, tomorrow) = (tenant.path("/tokens"), Utc::now() + TimeDelta::days(1));
    let issued =
        tenant.raw.post(&path, json!({ "name": "brief", "role": "admin", "expires_at": tomorrow })).await.json();
    app.bearer(issued["token"].as_str().unwrap())
        .post(&path, json!({ "name": "heir", "role": "admin" }))
        .await
        .expect(201);
    let expiries =
        tenant.api.tokens().await.unwrap().into_iter().map(|token| token.expires_at.map(|at| at.timestamp()));
    assert_eq!(Vec::from_iter(expiries), [None, Some(tomorrow.timestamp()), Some(tomorrow.timestamp())]);

    let past = json!({ "name": "late", "role": "viewer", "expires_at": "2020-01-01T00:00:00Z" });
    assert!(tenant.raw.post(&path, past).await.refused(422, "invalid_body").contains("past"));
    tenant.member(1, Role::Admin).await;
    let (maker, old) = (app.user(1, "Ada").await, NewToken { name: "old", role: Role::Admin, expires_at: Some(now()) });
    let old = app.store().create_api_token(&tenant.id, &maker, old, &admin::command_line()).await.unwrap();
    app.bearer(old.secret.expose_secret()).get("/api/v1/me").await.refused(401, "unauthenticated");
}

#[tokio::test]
async fn only_an_admin_sees_or_revokes_the_tokens_of_others() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    let (editor, path) = (tenant.member(1, Role::Editor).await, tenant.path("/tokens"));
    let greater = editor.post(&path, json!({ "name": "greater", "role": "editor" })).await.json();
    let lesser = editor.post(&path, json!({ "name": "lesser", "role": "viewer" })).await.json();
    let lesser = app.bearer(lesser["token"].as_str().unwrap());
    let peer = json!({ "name": "peer", "role": "viewer" });
    lesser.post(&path, peer.clone()).await.refused(403, "forbidden");
    editor.post(&path, peer).await.expect(201);
    for (caller, count) in [(&tenant.raw, 4), (&editor, 3), (&lesser, 1)] {
        assert_eq!(caller.get(&path).await.json()["items"].as_array().unwrap().len(), count);
    }
    let (admins, greater) = (tenant.api.tokens().await.unwrap().remove(0).id, greater["id"].as_str().unwrap());
    editor.call("DELETE", &format!("{path}/{admins}"), Value::Null).await.expect(404);
    lesser.call("DELETE", &format!("{path}/{greater}"), Value::Null).await.expect(404);
    tenant.api.revoke_token(greater).await.unwrap();
}

#[tokio::test]
async fn a_person_has_a_thousand_live_tokens() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    let first = app.store().api_tokens(&tenant.id).await.unwrap().remove(0);
    let maker = User { id: first.user_id, name: first.user_name, staff: false };
    for expires_at in [Some(now() - 1)].into_iter().chain([None; 998]) {
        let new = NewToken { name: "filler", role: Role::Viewer, expires_at };
        app.store().create_api_token(&tenant.id, &maker, new, &admin::command_line()).await.unwrap();
    }
    let new = NewApiToken { name: "last".into(), role: postern_api::Role::Viewer, expires_at: None };
    let last = tenant.api.create_token(&new).await.unwrap();
    assert_eq!(refusal(tenant.api.create_token(&new).await.map(drop)).code, "too_many_tokens");
    tenant.api.revoke_token(&last.id).await.unwrap();
    tenant.api.create_token(&new).await.unwrap();
}
