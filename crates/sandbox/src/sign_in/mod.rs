//! The authorization-code flow that both platforms' sign-in is built on.

pub mod discord;
mod install;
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
    state::User,
};

const CODE_LIFETIME_MS: i64 = 600_000;
const VERIFIER_LENGTH: RangeInclusive<usize> = 43..=128;

/// What a client asks a person for.
#[derive(Deserialize)]
pub struct Authorization {
    client_id: String,
    #[serde(default)]
    redirect_uri: String,
    response_type: Option<String>,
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
    /// What an installed bot's role may do.
    #[serde(default)]
    permissions: u64,
    guild_id: Option<i64>,
    #[serde(default)]
    disable_guild_select: bool,
    /// The guild that the person picks. The second page's links add it.
    guild: Option<String>,
    /// The guild whose id the redirect carries, as if the person had tampered with it.
    hint: Option<String>,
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
    /// The guild that the bot was installed in.
    guild: Option<String>,
}

fn refusal(error: &str, description: &str) -> Reply {
    let status = if error == "invalid_client" { 401 } else { 400 };
    Reply::new(status, json!({"error": error, "error_description": description}))
}

/// Shows the people to pick from, or sends the one who was picked back with a code.
fn authorize(shared: &Shared, platform: Platform, request: &HttpRequest, asked: Authorization) -> Outcome<Reply> {
    let client = shared.worlds.client(platform, &asked.client_id);
    let (world, bot) = client.ok_or_else(|| refusal("invalid_client", "unknown `client_id`"))?;
    let installs = platform == Platform::Discord && asked.has_scope("bot");
    // An install that asks for nothing else ends on Discord's own page.
    let stays = installs && asked.response_type.is_none() && !asked.has_scope("identify");
    let target = (!stays).then(|| callback(platform, &asked, installs)).transpose()?;
    let back = |pairs: &[(&str, String)], outcome: &str| match target.clone() {
        Some(mut target) => {
            target.query_pairs_mut().extend_pairs(pairs);
            Reply::new(302, Value::Null).header("Location", &target)
        }
        None => document(outcome, ""),
    };
    if asked.cancel {
        return Ok(back(&[("error", "access_denied".to_owned())], "Cancelled"));
    }
    let state = &mut *world.lock();
    let Some(name) = &asked.person else {
        let (heading, people) = (format!("Sign in with the {platform:?} stand-in"), state.people());
        let people = people.map(|person| (&person.name, &person.label));
        return Ok(page(request, &heading, "These people are made up. Pick one.", "person", people));
    };
    let person = state.person(name).map_err(|error| refusal("invalid_request", &error.to_string()))?;
    let guild = installs.then(|| install::pick(state, request, &asked, &person)).transpose()?;
    let hints = guild.as_ref().map(|guild| install::add_bot(state, &asked, guild, &bot, &person)).transpose()?;
    let code = hex::encode(rand::random::<[u8; 16]>());
    let pairs: Vec<_> = [("code", code.clone())].into_iter().chain(hints.into_iter().flatten()).collect();
    let grant = Grant { code, expires: clock::now() + CODE_LIFETIME_MS, person, asked, guild: guild.map(|it| it.name) };
    state.grants.push(grant, request.query_string().len(), state.keep);
    Ok(back(&pairs, "The bot was added"))
}

/// Checks a request for a code, and gives the address to send the person back to.
fn callback(platform: Platform, asked: &Authorization, installs: bool) -> Outcome<Url> {
    let scope = if platform == Platform::Discord { "identify" } else { "openid" };
    let pkce = asked.code_challenge.as_ref().map(|_| asked.code_challenge_method.as_deref() == Some("S256"));
    if asked.response_type.as_deref() != Some("code") {
        return Err(refusal("unsupported_response_type", "`response_type` must be `code`"));
    } else if !installs && !asked.has_scope(scope) {
        return Err(refusal("invalid_scope", &format!("`scope` must include `{scope}`")));
    } else if !pkce.unwrap_or(platform == Platform::Discord) {
        return Err(refusal("invalid_request", "PKCE needs a `code_challenge` with the method `S256`"));
    }
    let mut target =
        Url::parse(&asked.redirect_uri).map_err(|_| refusal("invalid_request", "`redirect_uri` is no URL"))?;
    target.query_pairs_mut().extend_pairs(asked.state.iter().map(|it| ("state", it)));
    Ok(target)
}

fn document(heading: &str, body: &str) -> Reply {
    let page = format!(
        "<!DOCTYPE html><html lang=\"en\"><title>Sandbox sign-in</title><link rel=\"icon\" href=\"data:,\"><h1>{heading}</h1>{body}"
    );
    Reply::new(200, page.into())
}

/// A link for each name and label, which adds that name to the query as `field`.
fn page<'a>(
    request: &HttpRequest,
    heading: &str,
    advice: &str,
    field: &str,
    choices: impl Iterator<Item = (&'a String, &'a String)>,
) -> Reply {
    // Encoded afresh, the query holds nothing that could end the attribute. Names are plain by construction.
    let asked = form_urlencoded::parse(request.query_string().as_bytes());
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(asked).finish().replace('&', "&amp;");
    let links: String =
        choices.map(|(name, label)| format!("<li><a href=\"?{query}&amp;{field}={name}\">{label}</a>")).collect();
    document(heading, &format!("<p>{advice}<ul>{links}</ul><a href=\"?{query}&amp;cancel=true\">Cancel</a>"))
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
