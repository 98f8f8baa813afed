//! The authorization-code flow that both platforms' sign-in is built on.

pub mod discord;
pub mod telegram;

use std::{ops::RangeInclusive, sync::Arc};

use actix_web::{HttpMessage, HttpRequest};
use aws_lc_rs::digest::{SHA256, digest};
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use serde::Deserialize;
use serde_json::{Value, json};
use url::{Url, form_urlencoded};

use crate::{
    Platform, World, clock,
    exchange::{Outcome, Reply, header},
    json::{from_form, text},
    server::Shared,
    state::{State, User},
};

const CODE_LIFETIME_MS: i64 = 600_000;
const VERIFIER_LENGTH: RangeInclusive<usize> = 43..=128;

/// What a client asks a person for.
#[derive(Deserialize)]
pub struct Authorization {
    client_id: String,
    redirect_uri: String,
    response_type: String,
    scope: String,
    state: Option<String>,
    nonce: Option<String>,
    code_challenge: Option<String>,
    code_challenge_method: Option<String>,
    /// Who signs in. The page's links add it.
    person: Option<String>,
    /// The person said no. The page's last link adds it.
    #[serde(default)]
    cancel: bool,
}

impl Authorization {
    fn has_scope(&self, scope: &str) -> bool {
        self.scope.split(' ').any(|asked| asked == scope)
    }
}

/// A code that was handed out and not yet redeemed.
pub struct Grant {
    code: String,
    expires: i64,
    person: Arc<User>,
    asked: Authorization,
}

fn refusal(error: &str, description: &str) -> Reply {
    let status = if error == "invalid_client" { 401 } else { 400 };
    Reply::new(status, json!({"error": error, "error_description": description}))
}

/// Shows the people to pick from, or sends the one who was picked back with a code.
fn authorize(shared: &Shared, platform: Platform, request: &HttpRequest, asked: Authorization) -> Outcome<Reply> {
    let client = shared.worlds.client(platform, &asked.client_id);
    let (world, _) = client.ok_or_else(|| refusal("invalid_client", "unknown `client_id`"))?;
    let scope = if platform == Platform::Discord { "identify" } else { "openid" };
    let pkce = asked.code_challenge.as_ref().map(|_| asked.code_challenge_method.as_deref() == Some("S256"));
    if asked.response_type != "code" {
        return Err(refusal("unsupported_response_type", "`response_type` must be `code`"));
    } else if !asked.has_scope(scope) {
        return Err(refusal("invalid_scope", &format!("`scope` must include `{scope}`")));
    } else if !pkce.unwrap_or(platform == Platform::Discord) {
        return Err(refusal("invalid_request", "PKCE needs a `code_challenge` with the method `S256`"));
    }
    let mut target =
        Url::parse(&asked.redirect_uri).map_err(|_| refusal("invalid_request", "`redirect_uri` is no URL"))?;
    target.query_pairs_mut().extend_pairs(asked.state.iter().map(|it| ("state", it)));
    let mut back = |name, value: &str| {
        target.query_pairs_mut().append_pair(name, value);
        Reply::new(302, Value::Null).header("Location", &target)
    };
    if asked.cancel {
        return Ok(back("error", "access_denied"));
    }
    let mut state = world.lock();
    let Some(name) = &asked.person else { return Ok(Reply::new(200, page(&state, platform, request).into())) };
    let person = state.person(name).map_err(|error| refusal("invalid_request", &error.to_string()))?;
    let code = hex::encode(rand::random::<[u8; 16]>());
    let (reply, keep) = (back("code", &code), state.keep);
    let grant = Grant { code, expires: clock::now() + CODE_LIFETIME_MS, person, asked };
    state.grants.push(grant, request.query_string().len(), keep);
    Ok(reply)
}

fn page(state: &State, platform: Platform, request: &HttpRequest) -> String {
    // Encoded afresh, the query holds nothing that could end the attribute. Names are plain by construction.
    let asked = form_urlencoded::parse(request.query_string().as_bytes());
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(asked).finish().replace('&', "&amp;");
    let link = |person: &Arc<User>| format!("<li><a href=\"?{query}&amp;person={}\">{}</a>", person.name, person.label);
    let links: String = state.people().map(link).collect();
    format!(
        "<!DOCTYPE html><html lang=\"en\"><title>Sandbox sign-in</title><h1>Sign in with the {platform:?} stand-in</h1>\
         <p>These people are made up. Pick one.<ul>{links}</ul><a href=\"?{query}&amp;cancel=true\">Cancel</a>"
    )
}

/// Checks a token request, and uses its code up.
fn redeem(
    shared: &Shared,
    platform: Platform,
    request: &HttpRequest,
    body: &[u8],
) -> Outcome<(World, Arc<User>, Grant)> {
    if request.content_type() != "application/x-www-form-urlencoded" {
        return Err(refusal("invalid_request", "the body must be a URL-encoded form"));
    }
    let form = from_form(body, &["client_id", "client_secret", "code", "code_verifier"]);
    let in_form = (text(&form, "/client_id").to_owned(), text(&form, "/client_secret").to_owned());
    let credentials = basic_credentials(request).or((platform == Platform::Discord).then_some(in_form));
    let (id, secret) = credentials.unwrap_or_default();
    let client = shared.worlds.client(platform, &id);
    let client = client.filter(|(world, bot)| world.lock().seed.client_secret(&bot.name) == secret);
    let (world, bot) = client.ok_or_else(|| refusal("invalid_client", "wrong client id or secret"))?;
    if text(&form, "/grant_type") != "authorization_code" {
        return Err(refusal("unsupported_grant_type", "`grant_type` must be `authorization_code`"));
    }
    let grant = {
        let grants = &mut world.lock().grants;
        let index = grants.iter().position(|grant| grant.code == text(&form, "/code"));
        index.and_then(|index| grants.remove(index))
    };
    let grant = grant.filter(|grant| grant.asked.client_id == id && clock::now() < grant.expires);
    let grant = grant.ok_or_else(|| refusal("invalid_grant", "the code is unknown, used or expired"))?;
    let verifier = Some(text(&form, "/code_verifier")).filter(|verifier| VERIFIER_LENGTH.contains(&verifier.len()));
    let proof = verifier.map(|verifier| BASE64_URL_SAFE_NO_PAD.encode(digest(&SHA256, verifier.as_bytes())));
    if text(&form, "/redirect_uri") != grant.asked.redirect_uri {
        return Err(refusal("invalid_grant", "`redirect_uri` is not the one that the code was issued for"));
    } else if grant.asked.code_challenge.is_some() && grant.asked.code_challenge != proof {
        return Err(refusal("invalid_grant", "`code_verifier` must be 43 to 128 characters that match the challenge"));
    }
    Ok((world, bot, grant))
}

fn basic_credentials(request: &HttpRequest) -> Option<(String, String)> {
    let decoded = BASE64_STANDARD.decode(header(request, "Authorization").strip_prefix("Basic ")?).ok()?;
    let (id, secret) = str::from_utf8(&decoded).ok()?.split_once(':')?;
    Some((id.to_owned(), secret.to_owned()))
}
