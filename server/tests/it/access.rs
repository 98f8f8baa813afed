//! Who may call each route. The tables are checked against the API's description, so that no route is left out.

use std::collections::BTreeSet;

use postern_api::Paging;
use postern_server::admin;
use postern_store::accounts::Role::{self, Admin, Editor, Viewer};
use serde_json::{Value, json};

use crate::{
    description::operations,
    support::{App, Caller, OWNER, Tenant, dm, refusal, typed},
};

const OF_A_TENANT: &str = "/api/v1/tenants/{tenant}";

/// Each route of a tenant, and the least role that may call it.
const LEAST_ROLES: [(&str, &str, Role); 112] = [
    ("GET", "/alert-webhook", Admin),
    ("PUT", "/alert-webhook", Admin),
    ("DELETE", "/alert-webhook", Admin),
    ("POST", "/alert-webhook/test", Admin),
    ("GET", "/approvals", Admin),
    ("POST", "/approvals/{id}/decision", Admin),
    ("GET", "/audit", Viewer),
    ("GET", "/audit.csv", Viewer),
    ("GET", "/bots", Viewer),
    ("GET", "/bots/{name}", Viewer),
    ("PUT", "/bots/{name}", Admin),
    ("DELETE", "/bots/{name}", Admin),
    ("PUT", "/bots/{name}/backfills/{id}", Admin),
    ("DELETE", "/bots/{name}/backfills/{id}", Admin),
    ("GET", "/bots/{name}/chats", Viewer),
    ("GET", "/bots/{name}/install-link", Viewer),
    ("POST", "/bots/{name}/managed", Admin),
    ("GET", "/bots/{name}/owner-code", Viewer),
    ("POST", "/bots/{name}/owner-code", Admin),
    ("POST", "/bots/{name}/restart", Editor),
    ("DELETE", "/bots/{name}/webhook", Admin),
    ("GET", "/connect", Viewer),
    ("GET", "/contexts", Viewer),
    ("PUT", "/contexts/{context}", Editor),
    ("DELETE", "/contexts/{context}", Editor),
    ("GET", "/decisions", Viewer),
    ("GET", "/decisions.csv", Viewer),
    ("GET", "/decisions/{id}", Viewer),
    ("GET", "/decisions/{id}/remedies", Viewer),
    ("POST", "/deletion", Admin),
    ("GET", "/directory", Viewer),
    ("GET", "/directory/{id}/avatar", Viewer),
    ("GET", "/documents", Viewer),
    ("GET", "/documents/{collection}/{document}", Editor),
    ("PUT", "/documents/{collection}/{document}", Editor),
    ("DELETE", "/documents/{collection}/{document}", Editor),
    ("GET", "/events", Viewer),
    ("GET", "/export", Admin),
    ("GET", "/guilds", Viewer),
    ("POST", "/guilds", Admin),
    ("DELETE", "/guilds/{id}", Admin),
    ("GET", "/incidents", Viewer),
    ("GET", "/invitations", Admin),
    ("POST", "/invitations", Admin),
    ("DELETE", "/invitations/{id}", Admin),
    ("GET", "/lists", Viewer),
    ("GET", "/lists/{name}", Viewer),
    ("POST", "/lists/{name}", Admin),
    ("PUT", "/lists/{name}/{id}", Admin),
    ("DELETE", "/lists/{name}/{id}", Editor),
    ("GET", "/mcp-servers", Viewer),
    ("PUT", "/mcp-servers/{name}", Admin),
    ("DELETE", "/mcp-servers/{name}", Admin),
    ("PUT", "/mcp-servers/{name}/tools/{tool}", Admin),
    ("GET", "/members", Viewer),
    ("PUT", "/members/{id}", Admin),
    ("DELETE", "/members/{id}", Admin),
    ("GET", "/model-offer", Viewer),
    ("GET", "/pairings", Admin),
    ("POST", "/pairings/{id}/decision", Admin),
    ("DELETE", "/people/{id}", Admin),
    ("GET", "/policy", Viewer),
    ("PUT", "/policy", Editor),
    ("GET", "/policy/document", Viewer),
    ("POST", "/policy/draft/agents", Viewer),
    ("POST", "/policy/draft/matrix", Viewer),
    ("POST", "/policy/draft/replay", Viewer),
    ("POST", "/policy/draft/review", Viewer),
    ("POST", "/policy/draft/rules", Viewer),
    ("POST", "/policy/draft/simulate", Viewer),
    ("POST", "/policy/draft/submit", Editor),
    ("POST", "/policy/draft/view", Viewer),
    ("POST", "/policy/edits", Editor),
    ("POST", "/policy/explain", Viewer),
    ("POST", "/policy/import", Viewer),
    ("GET", "/policy/proposals", Viewer),
    ("GET", "/policy/proposals/{id}", Viewer),
    ("DELETE", "/policy/proposals/{id}", Editor),
    ("POST", "/policy/proposals/{id}/decision", Admin),
    ("POST", "/policy/review", Viewer),
    ("GET", "/policy/revisions", Viewer),
    ("GET", "/policy/revisions/{id}", Viewer),
    ("POST", "/policy/revisions/{id}/roll-back", Editor),
    ("GET", "/policy/revisions/{from}/diff/{to}", Viewer),
    ("GET", "/policy/warnings", Viewer),
    ("POST", "/policy/who/person", Viewer),
    ("POST", "/policy/who/place", Viewer),
    ("GET", "/prices", Viewer),
    ("PUT", "/prices", Editor),
    ("GET", "/providers", Viewer),
    ("GET", "/providers/{name}", Viewer),
    ("PUT", "/providers/{name}", Admin),
    ("DELETE", "/providers/{name}", Admin),
    ("POST", "/providers/{name}/test", Admin),
    ("GET", "/quotas", Viewer),
    ("PUT", "/sandbox", Viewer),
    ("PUT", "/sandbox/bots/{name}", Admin),
    ("POST", "/sandbox/forms", Admin),
    ("POST", "/sandbox/messages", Admin),
    ("PUT", "/sandbox/model", Admin),
    ("GET", "/sandbox/places/{name}", Viewer),
    ("POST", "/sandbox/presses", Admin),
    ("GET", "/stats", Viewer),
    ("GET", "/tasks", Admin),
    ("GET", "/tasks/{id}", Admin),
    ("POST", "/tasks/{id}/stop", Admin),
    ("GET", "/tokens", Viewer),
    ("POST", "/tokens", Viewer),
    ("DELETE", "/tokens/{id}", Viewer),
    ("GET", "/usage", Viewer),
    ("GET", "/usage.csv", Viewer),
    ("GET", "/usage/chats", Viewer),
];

/// These act on the caller alone, and an API token opens none but the first.
const OF_THE_CALLER: [&str; 6] = [
    "/api/v1/me",
    "/api/v1/auth/{platform}/link",
    "/api/v1/invitations/accept",
    "/api/v1/me/identities/{id}",
    "/api/v1/me/sessions",
    "/api/v1/tenants",
];

const OPEN_TO_ALL: [&str; 9] = [
    "/api/v1/invitations/offer",
    "/api/v1/auth/link",
    "/api/v1/auth/options",
    "/api/v1/auth/refresh",
    "/api/v1/auth/sign-out",
    "/api/v1/auth/{platform}/callback",
    "/api/v1/auth/{platform}/start",
    "/api/v1/openapi.json",
    "/api/v1/policy.schema.json",
];

/// Calls a route with an empty object, and gives the status and any problem.
async fn knock(caller: &Caller, method: &str, path: &str) -> (u16, Value) {
    let path = path.replace("backfills/{id}", "backfills/discord:channel:1");
    let path = path.replace("{name}", "telegram").replace("{id}", "1").replace("{from}", "0").replace("{to}", "0");
    let path =
        path.replace("{tool}", "refund").replace("{collection}/{document}", "faq/a.md").replace("{context}", "c");
    let request = caller.request(method, &path).header(postern_api::CSRF_HEADER, "1");
    let response = if method == "GET" { request } else { request.body("{}") }.send().await.unwrap();
    let status = response.status().as_u16();
    (status, if status >= 400 { response.json().await.unwrap() } else { Value::Null })
}

async fn token_of(browser: &Caller, tenant: &Tenant<'_>, role: &str) -> String {
    let made = browser.post(&tenant.path("/tokens"), json!({ "name": role, "role": role })).await.expect(201);
    made.json()["token"].as_str().unwrap().to_owned()
}

#[tokio::test]
async fn every_route_is_in_the_table_or_for_staff_or_open_on_purpose() {
    let app = App::start().await;
    let (visitor, mut described) = (app.visitor(), BTreeSet::new());
    for (method, path, operation) in operations(&app).await {
        let open = OPEN_TO_ALL.contains(&path.as_str());
        assert_eq!(operation["security"] == json!([{}]), open, "{method} {path}");
        if !open {
            assert_eq!(knock(&visitor, &method, &path).await.1["code"], "unauthenticated", "{method} {path}");
        }
        let is_guarded = path.starts_with(OF_A_TENANT) || path.starts_with("/api/v1/staff/");
        assert!(open || is_guarded || OF_THE_CALLER.contains(&path.as_str()), "nothing tests who may {method} {path}");
        described.extend(path.strip_prefix(OF_A_TENANT).map(|rest| format!("{method} {rest}")));
    }
    assert_eq!(described, LEAST_ROLES.iter().map(|(method, path, _)| format!("{method} {path}")).collect());
}

#[tokio::test]
async fn a_token_does_not_stand_in_for_its_maker() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    let token = app.bearer(&token_of(&tenant.member(1, Admin).await, &tenant, "admin").await);
    for (method, path, body) in [
        ("POST", "/auth/discord/link", json!({ "return_to": "/" })),
        ("POST", "/invitations/accept", json!({ "token": "any" })),
        ("DELETE", "/me/identities/tg:user:1", Value::Null),
        ("DELETE", "/me/sessions", Value::Null),
        ("POST", "/tenants", json!({ "name": "More" })),
    ] {
        token.call(method, &format!("/api/v1{path}"), body).await.refused(403, "forbidden");
    }
}

#[tokio::test]
async fn to_outsiders_and_staff_a_tenant_looks_like_one_that_does_not_exist() {
    let app = App::start().await;
    let (ours, theirs) = (app.tenant("ours").await.with_bot().await, app.tenant("theirs").await);
    let in_both = ours.member(1, Admin).await;
    theirs.member(1, Admin).await;
    let scoped_elsewhere = app.bearer(&token_of(&in_both, &theirs, "admin").await);
    let before = ours.api.audit(&Paging::default()).await.unwrap();

    for caller in [&theirs.raw, &theirs.member(2, Admin).await, &scoped_elsewhere, &app.staff().await] {
        let missing = knock(caller, "GET", "/api/v1/tenants/missing/bots").await;
        assert_eq!((missing.0, &missing.1["code"]), (404, &json!("not_found")));
        for (method, path, _) in LEAST_ROLES {
            assert_eq!(knock(caller, method, &ours.path(path)).await, missing, "{method} {path}");
        }
    }
    assert_eq!(ours.api.audit(&Paging::default()).await.unwrap(), before);
}

#[tokio::test]
async fn another_tenants_things_are_not_found_under_ones_own() {
    let app = App::start().await;
    let (ours, theirs) = (app.tenant("ours").await, app.tenant("theirs").await.with_bot().await);
    let (decision, token) =
        (theirs.decide(dm(1, OWNER, "hello")).await.id, theirs.api.tokens().await.unwrap().remove(0).id);
    theirs.raw.put(&theirs.path("/lists/paid/tg:user:5"), json!({})).await.expect(200);
    theirs.api.put_alert_webhook("https://alerts.invalid").await.unwrap();
    let member = theirs.api.members(&Paging::default()).await.unwrap().items.remove(0).id;
    let invitation = theirs.api.invite(&typed(json!({ "role": "viewer" }))).await.unwrap().id;
    let proposal = app.store().propose((&theirs.id, &member), "more", "{}", &admin::command_line()).await.unwrap();
    let proposal = format!("/policy/proposals/{}", proposal.unwrap());
    let (decision, token) = (format!("/decisions/{decision}"), format!("/tokens/{token}"));

    let of_a_bot = LEAST_ROLES.into_iter().filter(|(method, path, _)| path.starts_with("/bots/") && *method != "PUT");
    for (method, path) in of_a_bot.map(|(method, path, _)| (method, path)).chain([
        ("GET", decision.as_str()),
        ("GET", &format!("{decision}/remedies")),
        ("DELETE", &token),
        ("DELETE", &format!("/members/{member}")),
        ("DELETE", &format!("/invitations/{invitation}")),
        ("GET", &proposal),
        ("DELETE", &proposal),
        ("GET", "/providers/main"),
        ("DELETE", "/providers/main"),
        ("POST", "/providers/main/test"),
        ("DELETE", "/lists/paid/tg:user:5"),
        ("GET", "/policy/revisions/1"),
        ("GET", "/policy/revisions/0/diff/1"),
        ("POST", "/policy/revisions/1/roll-back"),
        ("GET", "/alert-webhook"),
        ("POST", "/alert-webhook/test"),
    ]) {
        assert_eq!(knock(&ours.raw, method, &ours.path(path)).await.0, 404, "{method} {path}");
    }
    for path in [
        "/bots",
        "/providers",
        "/lists",
        "/lists/paid",
        "/decisions",
        "/incidents",
        "/policy/revisions",
        "/directory",
        "/invitations",
        "/policy/proposals",
    ] {
        assert_eq!(ours.raw.get(&ours.path(path)).await.json()["items"], json!([]), "{path}");
    }
    assert_eq!(ours.audited().await, ["tenant.create", "token.create"]);
}

#[tokio::test]
async fn each_role_opens_its_routes_by_session_and_by_token() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    for (number, role, name) in [(1, Viewer, "viewer"), (2, Editor, "editor"), (3, Admin, "admin")] {
        for caller in [tenant.member(number, role).await, app.bearer(&token_of(&tenant.raw, &tenant, name).await)] {
            for (method, path, least) in LEAST_ROLES {
                let (status, problem) = knock(&caller, method, &tenant.path(path)).await;
                assert_eq!(problem["code"] == "forbidden", role < least, "{role:?}: {method} {path}: {problem}");
                assert!(status < 500 && ![401, 405].contains(&status), "{method} {path}: {problem}");
            }
        }
    }
}

#[tokio::test]
async fn a_suspended_tenant_can_read_and_change_nothing() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    app.gate.set_suspended(&tenant.id, true, &admin::command_line()).await.unwrap();
    for (method, path, least) in LEAST_ROLES {
        let problem = knock(&tenant.raw, method, &tenant.path(path)).await.1;
        assert_eq!(problem["code"] == "tenant_suspended", least > Viewer && method != "GET", "{method} {path}");
    }
    let new_token = tenant.raw.post(&tenant.path("/tokens"), json!({ "name": "more", "role": "viewer" })).await;
    new_token.refused(403, "tenant_suspended");
    assert_eq!(tenant.api.bot("telegram").await.unwrap().finding.unwrap().code, "suspended");
    assert!(tenant.audited().await.ends_with(&["tenant.suspend".into(), "tenant.export".into()]));

    tenant.api.revoke_token(&tenant.api.tokens().await.unwrap()[0].id).await.unwrap();
    assert_eq!(refusal(tenant.api.bots().await).status, 401);
}

#[tokio::test]
async fn staff_routes_need_a_session_of_the_staff() {
    let app = App::start().await;
    let (tenant, staff) = (app.tenant("acme").await, app.staff().await);
    let operator = app.store().operator().await.unwrap();
    app.store().set_role(&tenant.id, &operator, Admin, &admin::command_line()).await.unwrap();
    let others = [tenant.member(1, Admin).await, app.bearer(&token_of(&staff, &tenant, "admin").await)];
    let routes: Vec<_> = operations(&app).await.into_iter().filter(|(_, path, _)| path.contains("/staff/")).collect();
    assert!(!routes.is_empty());
    for (method, path, _) in routes {
        for caller in &others {
            assert_eq!(knock(caller, &method, &path).await.1["code"], "forbidden", "{method} {path}");
        }
        assert!([200, 404, 422].contains(&knock(&staff, &method, &path).await.0), "{method} {path}");
    }
}
