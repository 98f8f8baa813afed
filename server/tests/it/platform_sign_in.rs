//! Signing in through the sandbox's Discord and Telegram.

use std::collections::HashMap;

use actix_web::cookie::SameSite;
use postern_sandbox::{Effect, Fault, Target};
use postern_server::admin;
use serde_json::{Value, json};
use url::Url;

use crate::support::{App, Caller, PUBLIC_URL, Setup, logged};

const PLATFORMS: [&str; 2] = ["discord", "telegram"];

/// Goes to the platform, makes a choice there, and gives the path that the browser is sent back to.
async fn consent(browser: &Caller, platform: &str, choice: &str) -> String {
    let start = browser.get(&format!("/api/v1/auth/{platform}/start")).await.expect(303);
    let back = browser.visit(&format!("{}&{choice}", start.header("location"))).await;
    back.strip_prefix(PUBLIC_URL).unwrap().to_owned()
}

async fn sign_in(app: &App, platform: &str, person: &str) -> Value {
    let browser = app.visitor();
    let back = consent(&browser, platform, &format!("person={person}")).await;
    assert_eq!(browser.get(&back).await.expect(303).header("location"), "/");
    assert_eq!(Vec::from_iter(browser.cookies.lock().keys()), ["__Host-postern_refresh", "__Host-postern_session"]);
    browser.get("/api/v1/me").await.expect(200).json()
}

async fn fails(browser: &Caller, path: &str, code: &str) {
    assert_eq!(browser.get(path).await.expect(303).header("location"), format!("/sign-in?error={code}"));
    browser.get("/api/v1/me").await.expect(401);
}

fn query_of(path: &str) -> HashMap<String, String> {
    Url::parse(PUBLIC_URL).unwrap().join(path).unwrap().query_pairs().into_owned().collect()
}

#[tokio::test]
async fn people_sign_in_as_their_platform_id_and_come_back_as_the_same_user() {
    let app = App::start().await;
    assert_eq!(app.visitor().get("/api/v1/auth/options").await.json(), json!({ "platforms": PLATFORMS }));
    let ada = app.world.person("ada").unwrap();
    for (platform, id) in PLATFORMS.into_iter().zip([ada.discord_id, ada.telegram_id]) {
        let me = sign_in(&app, platform, "ada").await;
        assert_eq!((&me["identities"], &me["name"], &me["staff"]), (&json!([id]), &json!(ada.label), &json!(false)));
        assert_eq!(sign_in(&app, platform, "ada").await["id"], me["id"]);
        assert_ne!(sign_in(&app, platform, "ben").await["id"], me["id"]);
    }
}

#[tokio::test]
async fn someone_added_to_the_staff_is_staff_from_their_first_sign_in() {
    let app = App::start().await;
    admin::add_staff(app.store(), app.world.person("ada").unwrap().discord_id.parse().unwrap()).await.unwrap();
    assert_eq!(sign_in(&app, "discord", "ada").await["staff"], true);
    assert_eq!(sign_in(&app, "telegram", "ada").await["staff"], false);
}

#[tokio::test]
async fn each_attempt_has_its_own_state_and_challenge_and_keeps_the_verifier_back() {
    let app = App::start().await;
    for (platform, scope) in PLATFORMS.into_iter().zip(["identify", "openid profile"]) {
        let (browser, path) = (app.visitor(), format!("/api/v1/auth/{platform}/start"));
        let (first, second) = (browser.get(&path).await, browser.get(&path).await);
        let (one, other) = (query_of(first.header("location")), query_of(second.header("location")));
        assert_eq!((one["scope"].as_str(), one["code_challenge_method"].as_str()), (scope, "S256"));
        assert_eq!(one["redirect_uri"], format!("{PUBLIC_URL}/api/v1/auth/{platform}/callback"));
        assert!(one["state"] != other["state"] && one["code_challenge"] != other["code_challenge"]);

        let cookie = &first.cookies()[0];
        assert_eq!((cookie.http_only(), cookie.same_site()), (Some(true), Some(SameSite::Lax)));
        assert!(!first.header("location").contains(cookie.value().rsplit('.').next().unwrap()));
    }
}

#[tokio::test]
async fn a_callback_counts_only_in_the_browser_and_for_the_platform_that_began_it() {
    let app = App::start().await;
    for (platform, other_platform) in [("discord", "telegram"), ("telegram", "discord")] {
        let (browser, midway) = (app.visitor(), app.visitor());
        let back = consent(&browser, platform, "person=ada").await;
        consent(&midway, platform, "person=ben").await;
        fails(&app.visitor(), &back, "state_mismatch").await;
        fails(&midway, &back, "state_mismatch").await;
        fails(&browser, &back.replace("state=", "other="), "state_mismatch").await;
        fails(&browser, &back.replace(platform, other_platform), "state_mismatch").await;
        assert_eq!(browser.get(&back).await.header("location"), "/");
    }
}

#[tokio::test]
async fn a_code_works_once_and_only_with_its_own_verifier() {
    let app = App::start().await;
    for platform in PLATFORMS {
        let (browser, other) = (app.visitor(), app.visitor());
        let (back, others) =
            (consent(&browser, platform, "person=ada").await, consent(&other, platform, "person=ben").await);
        let others_code = &query_of(&others)["code"];
        fails(&browser, &back.replace(&query_of(&back)["code"], others_code), "provider_failed").await;

        let replay = browser.copy();
        assert_eq!(browser.get(&back).await.header("location"), "/");
        fails(&replay, &back, "provider_failed").await;
        let (log, secret) = (logged(), app.world.bot(platform).unwrap().client_secret);
        assert!(log.contains("invalid_grant") && !log.contains(&secret) && !log.contains(others_code));
    }
}

#[tokio::test]
async fn saying_no_and_made_up_people_sign_nobody_in() {
    let app = App::with(Setup { made_up_people: true, ..Setup::default() }).await;
    for platform in PLATFORMS {
        for (choice, code) in [("cancel=true", "denied"), ("person=ada", "made_up_id")] {
            let browser = app.visitor();
            fails(&browser, &consent(&browser, platform, choice).await, code).await;
        }
    }
}

#[tokio::test]
async fn an_id_token_with_a_bad_signature_is_refused() {
    let app = App::start().await;
    app.world.inject(Fault::new(Target::IdToken, Effect::BadSignature)).unwrap();
    let browser = app.visitor();
    fails(&browser, &consent(&browser, "telegram", "person=ada").await, "provider_failed").await;
}

#[tokio::test]
async fn a_platform_without_an_app_is_not_offered() {
    let app = App::with(Setup { local: true, ..Setup::default() }).await;
    for path in ["discord/start", "telegram/callback?code=1&state=1", "slack/start"] {
        fails(&app.visitor(), &format!("/api/v1/auth/{path}"), "not_offered").await;
    }
}

#[tokio::test]
async fn one_address_cannot_make_us_call_a_platform_without_end() {
    let app = App::start().await;
    let browser = app.visitor();
    let back = consent(&browser, "discord", "person=ada").await.replace("code=", "code=wrong");
    let outcome = async |address: &str| {
        let request = browser.request("GET", &back).header("x-forwarded-for", address);
        browser.send(request).await.header("location").to_owned()
    };
    let mut attempts = 0;
    while outcome("192.0.2.1").await != "/sign-in?error=rate_limited" {
        attempts += 1;
        assert!(attempts < 300);
    }
    assert!(attempts >= 30);
    assert_eq!(outcome("192.0.2.2").await, "/sign-in?error=provider_failed");
}
