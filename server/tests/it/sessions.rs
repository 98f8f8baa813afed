//! The one-time link, cookies, refresh and CSRF.

use actix_web::cookie::SameSite;
use postern_server::admin;
use postern_store::{
    accounts::{LINK_LIFETIME, ROTATION_GRACE},
    now,
};
use secrecy::ExposeSecret;
use serde_json::{Value, json};

use crate::support::{App, Caller, Reply, Setup};

const ACCESS: &str = "__Host-postern_session";
const REFRESH: &str = "__Host-postern_refresh";

async fn link_token(app: &App, tenant: Option<&str>) -> String {
    let link = admin::sign_in_link(app.store(), &app.origin.parse().unwrap(), tenant).await.unwrap();
    assert_eq!((link.path(), link.query()), ("/sign-in", None));
    link.fragment().unwrap().to_owned()
}

async fn redeem(browser: &Caller, token: &str) -> Reply {
    browser.post("/api/v1/auth/link", json!({ "token": token })).await
}

async fn refresh(browser: &Caller) -> Reply {
    browser.post("/api/v1/auth/refresh", Value::Null).await
}

#[tokio::test]
async fn a_link_signs_a_newcomer_in_who_then_creates_a_tenant() {
    let app = App::with(Setup { local: true, ..Setup::default() }).await;
    let browser = app.visitor();
    assert_eq!(browser.get("/api/v1/auth/options").await.json(), json!({ "platforms": [] }));
    let nobody = browser.get("/api/v1/me").await;
    nobody.refused(401, "unauthenticated");
    assert_eq!(nobody.header("www-authenticate"), "Bearer");

    redeem(&browser, &link_token(&app, None).await).await.expect(204);
    let tenant = browser.post("/api/v1/tenants", json!({ "name": "  Zoë's <b>club</b> " })).await.expect(201).json();
    assert_eq!((&tenant["name"], &tenant["role"]), (&json!("Zoë's <b>club</b>"), &json!("admin")));
    let me = browser.get("/api/v1/me").await.json();
    assert_eq!((&me["staff"], &me["tenants"], &me["webhooks"]), (&json!(true), &json!([tenant]), &json!(false)));
}

#[tokio::test]
async fn a_link_works_once_even_in_two_browsers_at_once() {
    let app = App::start().await;
    let (token, one, other) = (link_token(&app, None).await, app.visitor(), app.visitor());
    let (first, second) = tokio::join!(redeem(&one, &token), redeem(&other, &token));
    assert_eq!((first.status.min(second.status), first.status.max(second.status)), (204, 400));
    assert!(redeem(&app.visitor(), &token).await.refused(400, "link_invalid").contains("postern admin sign-in-link"));
}

#[tokio::test]
async fn an_expired_or_unknown_link_is_refused() {
    let app = App::start().await;
    let (operator, actor) = (app.store().operator().await.unwrap(), admin::command_line());
    let expired = app.store().create_sign_in_link(&operator, now() - LINK_LIFETIME, &actor).await.unwrap();
    for token in [expired.expose_secret(), "", "unknown"] {
        let refused = redeem(&app.visitor(), token).await;
        refused.refused(400, "link_invalid");
        assert!(refused.cookies().is_empty());
    }
}

#[tokio::test]
async fn a_link_for_a_tenant_opens_it_and_the_tenant_can_see_that() {
    let app = App::start().await;
    let (tenant, browser) = (app.tenant("acme").await, app.visitor());
    redeem(&browser, &link_token(&app, Some(&tenant.id)).await).await.expect(204);
    browser.get(&tenant.path("/policy")).await.expect(200);
    assert_eq!(tenant.audited().await.last().unwrap(), "member.set_role");
}

#[tokio::test]
async fn cookies_are_hidden_from_scripts_and_other_sites_and_secure_under_https() {
    for (local, names) in [(true, ["postern_refresh", "postern_session"]), (false, [REFRESH, ACCESS])] {
        let app = App::with(Setup { local, ..Setup::default() }).await;
        let browser = app.visitor();
        let reply = redeem(&browser, &link_token(&app, None).await).await;
        assert_eq!(Vec::from_iter(browser.cookies.lock().keys()), names);
        for cookie in reply.cookies() {
            assert_eq!((cookie.http_only(), cookie.same_site()), (Some(true), Some(SameSite::Strict)));
            assert_eq!((cookie.secure().is_some(), cookie.path(), cookie.domain()), (!local, Some("/"), None));
        }
    }
}

#[tokio::test]
async fn a_change_by_cookie_needs_the_csrf_header() {
    let app = App::start().await;
    let (browser, token) = (app.staff().await, link_token(&app, None).await);
    for (path, body) in [
        ("/api/v1/tenants", json!({ "name": "forged" })),
        ("/api/v1/auth/link", json!({ "token": token })),
        ("/api/v1/auth/refresh", json!({})),
        ("/api/v1/auth/sign-out", json!({})),
    ] {
        browser.send(browser.request("POST", path).json(&body)).await.refused(403, "csrf");
    }
    assert_eq!(browser.get("/api/v1/me").await.expect(200).json()["tenants"], json!([]));

    let visitor = app.visitor();
    let forged_sign_in = visitor.request("POST", "/api/v1/auth/link").json(&json!({ "token": token }));
    visitor.send(forged_sign_in).await.refused(403, "csrf");
    let preflight = visitor.request("OPTIONS", "/api/v1/tenants").header("origin", "https://other.invalid");
    assert_eq!(visitor.send(preflight).await.header("access-control-allow-origin"), "");
    redeem(&visitor, &token).await.expect(204);
}

#[tokio::test]
async fn a_refresh_renews_a_session_and_replaces_its_token() {
    let app = App::start().await;
    let browser = app.staff().await;
    let first = browser.cookies.lock()[REFRESH].clone();
    browser.cookies.lock().remove(ACCESS);
    browser.get("/api/v1/me").await.expect(401);

    let other_tab = browser.copy();
    refresh(&browser).await.expect(204);
    assert_ne!(browser.cookies.lock()[REFRESH], first);
    let raced = refresh(&other_tab).await.expect(204);
    assert_eq!(Vec::from_iter(raced.cookies().iter().map(|cookie| cookie.name())), [ACCESS]);
    browser.get("/api/v1/me").await.expect(200);
}

#[tokio::test]
async fn a_spent_refresh_token_ends_the_session() {
    let app = App::start().await;
    let browser = app.staff().await;
    let spent = browser.cookies.lock()[REFRESH].clone();
    app.store().refresh_session(&spent, now() - ROTATION_GRACE).await.unwrap().unwrap();
    browser.get("/api/v1/me").await.expect(200);

    refresh(&browser).await.refused(401, "unauthenticated");
    browser.get("/api/v1/me").await.expect(401);
}

#[tokio::test]
async fn signing_out_revokes_the_cookies_of_that_session_alone() {
    let app = App::start().await;
    let (browser, elsewhere) = (app.staff().await, app.staff().await);
    let kept = browser.copy();
    browser.post("/api/v1/auth/sign-out", Value::Null).await.expect(204);
    assert!(browser.cookies.lock().is_empty());
    kept.get("/api/v1/me").await.expect(401);
    refresh(&kept).await.expect(401);
    elsewhere.get("/api/v1/me").await.expect(200);
}

#[tokio::test]
async fn a_session_token_must_be_ours_and_fresh() {
    use jsonwebtoken::{EncodingKey, Header, encode};

    let app = App::start().await;
    let browser = app.staff().await;
    let session = browser.cookies.lock()[REFRESH].split('.').next().unwrap().to_owned();
    let (ours, seconds) = (app.store().keys().derive("session"), now() / 1000);
    for (key, expires_in, status) in [(&ours[..], 600, 200), (&ours[..], -600, 401), (&[7; 32][..], 600, 401)] {
        let claims = json!({ "sid": session, "exp": seconds + expires_in });
        let token = encode(&Header::default(), &claims, &EncodingKey::from_secret(key).unwrap()).unwrap();
        browser.cookies.lock().insert(ACCESS.into(), token);
        browser.get("/api/v1/me").await.expect(status);
    }
}

#[tokio::test]
async fn a_wrong_bearer_token_does_not_fall_back_on_the_cookie() {
    let app = App::start().await;
    let browser = app.staff().await;
    let request = browser.request("POST", "/api/v1/tenants").bearer_auth("wrong").json(&json!({ "name": "forged" }));
    browser.send(request).await.refused(401, "unauthenticated");
}

#[tokio::test]
async fn another_programs_cookie_on_the_same_host_does_no_harm() {
    let app = App::start().await;
    let browser = app.staff().await;
    let ours = format!("{ACCESS}={}", browser.cookies.lock()[ACCESS]);
    for theirs in [&b"nameless"[..], b"price=100%ff", "city=Zürich".as_bytes(), b"city=Z\xfcrich"] {
        let visitor = app.visitor();
        let request = visitor.request("GET", "/api/v1/me").header("cookie", [theirs, b"; ", ours.as_bytes()].concat());
        visitor.send(request).await.expect(200);
    }
}
