//! Telegram's OpenID Connect.

use std::sync::LazyLock;

use actix_web::{HttpRequest, HttpResponse, web};
use aws_lc_rs::{
    rand::SystemRandom,
    rsa::{KeyPair, KeySize, PublicKeyComponents},
    signature::{KeyPair as _, RSA_PKCS1_SHA256},
};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};
use serde_json::{Value, json};

use super::{Authorization, redeem};
use crate::{
    Platform, Target, clock,
    exchange::host,
    json::{merged, without_nulls},
    server::Shared,
};

const KEY_ID: &str = "sandbox";
const TOKEN_SECONDS: i64 = 3600;

/// Making a key is slow, and most runs never sign anyone in.
static KEY: LazyLock<Option<KeyPair>> = LazyLock::new(|| KeyPair::generate(KeySize::Rsa2048).ok());

fn issuer(request: &HttpRequest) -> String {
    format!("http://{}", host(request))
}

pub async fn discovery(request: HttpRequest) -> HttpResponse {
    let issuer = issuer(&request);
    HttpResponse::Ok().json(json!({
        "issuer": issuer,
        "authorization_endpoint": format!("{issuer}/auth"),
        "token_endpoint": format!("{issuer}/token"),
        "jwks_uri": format!("{issuer}/.well-known/jwks.json"),
        "response_types_supported": ["code"],
        "grant_types_supported": ["authorization_code"],
        "subject_types_supported": ["public"],
        "scopes_supported": ["openid", "profile"],
        "id_token_signing_alg_values_supported": ["RS256"],
        "token_endpoint_auth_methods_supported": ["client_secret_basic"],
        "code_challenge_methods_supported": ["S256"],
    }))
}

pub async fn keys() -> HttpResponse {
    let keys = KEY.iter().map(|key| {
        let PublicKeyComponents::<Vec<u8>> { n, e } = key.public_key().into();
        json!({"kty": "RSA", "use": "sig", "alg": "RS256", "kid": KEY_ID, "n": BASE64.encode(n), "e": BASE64.encode(e)})
    });
    HttpResponse::Ok().json(json!({"keys": keys.collect::<Value>()}))
}

pub async fn authorize(
    shared: web::Data<Shared>,
    request: HttpRequest,
    asked: web::Query<Authorization>,
) -> HttpResponse {
    super::authorize(&shared, Platform::Telegram, &request, asked.0).unwrap_or_else(|refusal| refusal).into()
}

pub async fn token(shared: web::Data<Shared>, request: HttpRequest, body: web::Bytes) -> HttpResponse {
    let (world, bot, grant) = match redeem(&shared, Platform::Telegram, &request, &body) {
        Ok(redeemed) => redeemed,
        Err(refusal) => return refusal.into(),
    };
    let (person, now) = (&grant.person, clock::now() / 1000);
    // The subject is opaque. The user's id is the `id` claim.
    let subject = world.lock().seed.snowflake("subject", &person.name);
    let claims = without_nulls(json!({
        "iss": issuer(&request), "aud": grant.asked.client_id, "sub": subject.to_string(),
        "iat": now, "exp": now + TOKEN_SECONDS, "nonce": grant.asked.nonce,
    }));
    let profile = json!({"id": person.telegram, "name": person.label, "preferred_username": person.username});
    let claims = merged(claims, grant.asked.has_scope("profile").then_some(profile).into());
    let spoilt = world.lock().faults.draw(&[Target::IdToken], Some(&bot.name)).is_some();
    let Some(id_token) = sign(&claims, spoilt) else { return HttpResponse::InternalServerError().finish() };
    HttpResponse::Ok().json(json!({
        "access_token": grant.code, "token_type": "Bearer", "expires_in": TOKEN_SECONDS,
        "id_token": id_token, "scope": grant.asked.scope,
    }))
}

/// A JWT. A spoilt one bears a well-formed signature of something else.
fn sign(claims: &Value, spoilt: bool) -> Option<String> {
    let key = KEY.as_ref()?;
    let header = json!({"alg": "RS256", "typ": "JWT", "kid": KEY_ID});
    let content = format!("{}.{}", BASE64.encode(header.to_string()), BASE64.encode(claims.to_string()));
    let mut signature = vec![0; key.public_modulus_len()];
    let signed = if spoilt { "" } else { &content };
    key.sign(&RSA_PKCS1_SHA256, &SystemRandom::new(), signed.as_bytes(), &mut signature).ok()?;
    Some(format!("{content}.{}", BASE64.encode(signature)))
}
