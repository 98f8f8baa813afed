//! What a Telegram id token must be. The issuer here hands back the code as the id token.

use std::collections::HashMap;

use actix_web::{HttpResponse, HttpServer, web};
use aws_lc_rs::{
    hmac,
    signature::{Ed25519KeyPair, KeyPair},
};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};
use postern_store::now;
use postern_test_services::{Canned, Http};
use serde_json::{Value, json};
use url::Url;

use crate::support::{App, Setup, logged};

fn start_issuer(key: &Ed25519KeyPair) -> String {
    let keys = json!({ "keys": [
        { "kid": "exotic", "kty": "EC", "crv": "secp256k1", "alg": "ES256K", "x": "AA", "y": "AA" },
        { "kid": "ours", "kty": "OKP", "crv": "Ed25519", "alg": "EdDSA", "x": BASE64.encode(key.public_key()) },
    ]});
    let token = async |form: web::Form<HashMap<String, String>>| {
        HttpResponse::Ok().json(json!({ "access_token": "unused", "token_type": "Bearer", "id_token": form["code"] }))
    };
    let server = HttpServer::new(move || {
        let keys = keys.clone();
        let publish = move || std::future::ready(web::Json(keys.clone()));
        actix_web::App::new()
            .route("/token", web::post().to(token))
            .route("/.well-known/jwks.json", web::get().to(publish))
    });
    let server = server.workers(1).disable_signals().bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", server.addrs()[0]);
    tokio::spawn(server.run());
    origin
}

fn jwt(algorithm: &str, key_id: &str, claims: &Value, sign: impl Fn(&[u8]) -> Vec<u8>) -> String {
    let header = json!({ "alg": algorithm, "kid": key_id });
    let content = format!("{}.{}", BASE64.encode(header.to_string()), BASE64.encode(claims.to_string()));
    format!("{content}.{}", BASE64.encode(sign(content.as_bytes())))
}

/// The identities of whoever is signed in by this id token.
async fn signed_in_by(app: &App, id_token: &str) -> Value {
    let browser = app.visitor();
    let start = Url::parse(browser.get("/api/v1/auth/telegram/start").await.header("location")).unwrap();
    let (_, state) = start.query_pairs().find(|(name, _)| name == "state").unwrap();
    browser.get(&format!("/api/v1/auth/telegram/callback?state={state}&code={id_token}")).await.expect(303);
    browser.get("/api/v1/me").await.json()["identities"].clone()
}

#[tokio::test]
async fn an_id_token_must_be_signed_by_the_issuer_for_us_and_be_fresh() {
    let (key, other_key) = (Ed25519KeyPair::generate().unwrap(), Ed25519KeyPair::generate().unwrap());
    let issuer = start_issuer(&key);
    let app = App::with(Setup { telegram_issuer: Some(issuer.parse().unwrap()), ..Setup::default() }).await;
    let (audience, seconds) = (app.world.bot("telegram").unwrap().client_id, now() / 1000);
    let good = json!({ "iss": issuer, "aud": audience, "exp": seconds + 600, "sub": "999", "id": 42, "name": "Ada" });
    let sign = |content: &[u8]| key.sign(content).as_ref().to_vec();
    let with = |claim: &str, value: Value| {
        let mut claims = good.clone();
        claims[claim] = value;
        claims.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        jwt("EdDSA", "ours", &claims, sign)
    };
    for token in [with("id", json!(42)), with("id", json!("42")), with("name", Value::Null)] {
        assert_eq!(signed_in_by(&app, &token).await, json!(["tg:user:42"]));
    }

    let public_as_secret = hmac::Key::new(hmac::HMAC_SHA256, key.public_key().as_ref());
    for (fault, token) in [
        ("another issuer", with("iss", json!("https://other.invalid"))),
        ("no issuer", with("iss", Value::Null)),
        ("another bot", with("aud", json!("123"))),
        ("no audience", with("aud", Value::Null)),
        ("expired", with("exp", json!(seconds - 600))),
        ("no expiry", with("exp", Value::Null)),
        ("only a subject", with("id", Value::Null)),
        ("another key", jwt("EdDSA", "ours", &good, |content| other_key.sign(content).as_ref().to_vec())),
        ("an unpublished key", jwt("EdDSA", "unknown", &good, sign)),
        ("unsigned", jwt("none", "ours", &good, |_| Vec::new())),
        ("an HMAC", jwt("HS256", "ours", &good, |content| hmac::sign(&public_as_secret, content).as_ref().to_vec())),
    ] {
        assert_eq!(signed_in_by(&app, &token).await, Value::Null, "{fault}");
    }
}

#[tokio::test]
async fn an_issuers_endless_answer_is_given_up() {
    let issuer = Http::start([Canned::Endless]);
    let app = App::with(Setup { telegram_issuer: Some(issuer.url().parse().unwrap()), ..Setup::default() }).await;
    assert_eq!(signed_in_by(&app, "code").await, Value::Null);
    assert!(logged().contains("its answer is larger than 64 MiB"));
}
