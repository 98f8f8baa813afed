//! Members, invitations, tokens that make tokens, and signing out everywhere.

use postern_store::{
    Actor, DAY,
    accounts::{NewInvitation, Role},
    now,
};
use serde_json::{Value, json};

use crate::support::{App, Caller, PUBLIC_URL, Reply, Tenant};

pub async fn invite(by: &Caller, path: &str, role: &str) -> String {
    let made = by.post(path, json!({ "role": role, "note": "for Kim" })).await.expect(201).json();
    made["url"].as_str().unwrap().strip_prefix(&format!("{PUBLIC_URL}/invite#")).unwrap().to_owned()
}

async fn accept(guest: &Caller, token: &str) -> Reply {
    guest.post("/api/v1/invitations/accept", json!({ "token": token })).await
}

async fn path_of(member: &Caller, tenant: &Tenant<'_>) -> String {
    tenant.path(&format!("/members/{}", member.get("/api/v1/me").await.json()["id"].as_str().unwrap()))
}

async fn token_by(maker: &Caller, app: &App, tenant: &Tenant<'_>) -> (Caller, String) {
    let made = maker.post(&tenant.path("/tokens"), json!({ "name": "more", "role": "admin" })).await.expect(201).json();
    (app.bearer(made["token"].as_str().unwrap()), made["id"].as_str().unwrap().to_owned())
}

#[tokio::test]
async fn an_invitation_works_once_and_is_stored_as_a_digest() {
    let app = App::start().await;
    let tenant = app.tenant("Acme").await;
    let token = invite(&tenant.raw, &tenant.path("/invitations"), "editor").await;
    assert!(!app.stored().contains(&token));
    let offer = app.visitor().post("/api/v1/invitations/offer", json!({ "token": token })).await.expect(200).json();
    assert_eq!((&offer["tenant_name"], &offer["role"]), (&json!("Acme"), &json!("editor")));

    let (kim, lee) = (app.browser(&app.user(1, "Kim").await).await, app.browser(&app.user(2, "Lee").await).await);
    assert_eq!(accept(&kim, &token).await.expect(200).json()["role"], "editor");
    accept(&lee, &token).await.refused(400, "invitation_invalid");
    let lower = invite(&tenant.raw, &tenant.path("/invitations"), "viewer").await;
    assert_eq!(accept(&kim, &lower).await.json()["role"], "editor");
    let members = kim.get(&tenant.path("/members")).await.json();
    assert_eq!(
        (&members["items"][1]["name"], &members["items"][1]["identities"]),
        (&json!("Kim"), &json!(["tg:user:1"]))
    );
    assert_eq!(tenant.raw.get(&tenant.path("/invitations")).await.json()["items"], json!([]));
}

#[tokio::test]
async fn the_last_admin_stays_and_whoever_goes_takes_their_tokens_and_invitations_along() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    let (ada, ben) = (tenant.member(1, Role::Admin).await, tenant.member(2, Role::Admin).await);
    let (of_ada, of_ben) = (path_of(&ada, &tenant).await, path_of(&ben, &tenant).await);
    let (invitation, (token, _)) =
        (invite(&ben, &tenant.path("/invitations"), "admin").await, token_by(&ben, &app, &tenant).await);
    ada.call("DELETE", &path_of(&tenant.raw, &tenant).await, Value::Null).await.expect(204);
    ada.put(&of_ben, json!({ "role": "viewer" })).await.expect(204);
    accept(&ben, &invitation).await.refused(400, "invitation_invalid");

    ada.put(&of_ada, json!({ "role": "editor" })).await.refused(409, "last_admin");
    ada.call("DELETE", &of_ada, Value::Null).await.refused(409, "last_admin");
    token.call("DELETE", &of_ben, Value::Null).await.refused(403, "forbidden");
    ben.call("DELETE", &of_ben, Value::Null).await.expect(204);
    ben.get(&tenant.path("/bots")).await.expect(404);
    ada.put(&of_ben, json!({ "role": "admin" })).await.expect(404);
    tenant.member(2, Role::Admin).await;
    token.get(&tenant.path("/bots")).await.expect(401);
}

#[tokio::test]
async fn revoking_a_token_revokes_all_that_it_made() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    let (leaked, id) = token_by(&tenant.raw, &app, &tenant).await;
    let child = token_by(&leaked, &app, &tenant).await.0;
    let grandchild = token_by(&child, &app, &tenant).await.0;
    let invitation = invite(&grandchild, &tenant.path("/invitations"), "admin").await;
    tenant.api.revoke_token(&id).await.unwrap();
    for caller in [leaked, child, grandchild] {
        caller.get(&tenant.path("/bots")).await.expect(401);
    }
    assert_eq!(tenant.api.tokens().await.unwrap().len(), 1);
    accept(&app.staff().await, &invitation).await.refused(400, "invitation_invalid");
}

#[tokio::test]
async fn signing_out_everywhere_ends_ones_own_sessions_alone() {
    let app = App::start().await;
    let kim = app.user(1, "Kim").await;
    let (phone, laptop, other) = (app.browser(&kim).await, app.browser(&kim).await, app.staff().await);
    phone.call("DELETE", "/api/v1/me/sessions", Value::Null).await.expect(204);
    laptop.get("/api/v1/me").await.expect(401);
    laptop.post("/api/v1/auth/refresh", Value::Null).await.expect(401);
    other.get("/api/v1/me").await.expect(200);
}

#[tokio::test]
async fn a_tenant_has_a_thousand_open_invitations() {
    let app = App::start().await;
    let (tenant, other) = (app.tenant("acme").await, app.tenant("other").await);
    let maker = tenant.raw.get("/api/v1/me").await.json();
    for expires_at in [now() - 1].into_iter().chain([now() + DAY; 999]) {
        let (tenant, maker) = (Some(tenant.id.as_str()), (maker["id"].as_str().unwrap(), None));
        let new = NewInvitation { tenant, role: Role::Viewer, note: "", maker, expires_at };
        app.store().invite(new, &Actor::named("Test")).await.unwrap();
    }
    let (path, new) = (tenant.path("/invitations"), json!({ "role": "viewer" }));
    let last = tenant.raw.post(&path, new.clone()).await.expect(201).json();
    tenant.raw.post(&path, new).await.refused(409, "too_many_invitations");
    invite(&other.raw, &other.path("/invitations"), "viewer").await;
    tenant.raw.call("DELETE", &format!("{path}/{}", last["id"].as_str().unwrap()), Value::Null).await.expect(204);
    invite(&tenant.raw, &path, "viewer").await;
}
