//! Discord's OAuth2 and Telegram's OpenID Connect.

use jsonwebtoken::{Algorithm, DecodingKey, Validation, errors::ErrorKind, jwk::JwkSet};
use postern_sandbox::{ChatKind, Effect, Target};
use serde_json::{Value, json};
use url::Url;

use crate::rig::{Answer, Rig, bare, number, send, with};

/// It is never called: the tests read the redirect.
const CALLBACK: &str = "https://app.example/callback";
const AGENT: &str = "DiscordBot (tests, 1)";
/// The pair from RFC 7636, appendix B.
const VERIFIER: &str = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk";
const CHALLENGE: &str = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM";

async fn authorize(rig: &Rig, bot: &str, more: Value) -> Answer {
    let (path, scope) = if bot == "discord" { ("/oauth2/authorize", "identify") } else { ("/auth", "openid profile") };
    let usual = json!({
        "client_id": rig.world.bot(bot).unwrap().client_id, "redirect_uri": CALLBACK, "response_type": "code",
        "scope": scope, "state": "a&b", "nonce": "n1", "code_challenge": CHALLENGE, "code_challenge_method": "S256",
        "person": "ada",
    });
    let mut query = with(usual, more);
    query.as_object_mut().unwrap().retain(|_, value| !value.is_null());
    send(rig.http.get(rig.url(path)).query(&query)).await
}

fn redirected(answer: &Answer) -> Value {
    Url::parse(answer.header("location").unwrap()).unwrap().query_pairs().collect()
}

async fn grant(rig: &Rig, bot: &str, asked: Value) -> Value {
    let back = redirected(&authorize(rig, bot, asked).await);
    assert_eq!(back["state"], "a&b");
    json!({"grant_type": "authorization_code", "code": back["code"], "redirect_uri": CALLBACK, "code_verifier": VERIFIER})
}

async fn redeem(rig: &Rig, bot: &str, form: &Value) -> Answer {
    let path = if bot == "discord" { "/api/v10/oauth2/token" } else { "/token" };
    let client = rig.world.bot(bot).unwrap();
    send(
        rig.http
            .post(rig.url(path))
            .header("User-Agent", AGENT)
            .basic_auth(client.client_id, Some(client.client_secret))
            .form(form),
    )
    .await
}

/// The claims of a new ID token, checked as a relying party would, from the discovery document on.
async fn claims(rig: &Rig, asked: Value) -> Result<Value, ErrorKind> {
    let tokens = redeem(rig, "telegram", &grant(rig, "telegram", asked).await).await.ok();
    let id_token = tokens["id_token"].as_str().unwrap();
    let discovery = send(rig.http.get(rig.url("/.well-known/openid-configuration"))).await.ok();
    let keys: JwkSet =
        serde_json::from_value(send(rig.http.get(discovery["jwks_uri"].as_str().unwrap())).await.ok()).unwrap();
    let key = keys.find(&jsonwebtoken::decode_header(id_token).unwrap().kid.unwrap()).unwrap();
    let mut validation = Validation::new(Algorithm::RS256);
    validation.set_issuer(&[rig.sandbox.origin()]);
    validation.set_audience(&[rig.world.bot("telegram").unwrap().client_id]);
    let decoded = jsonwebtoken::decode(id_token, &DecodingKey::from_jwk(key).unwrap(), &validation);
    decoded.map(|token| token.claims).map_err(|error| error.into_kind())
}

#[tokio::test]
async fn discords_access_token_names_the_person_and_opens_nothing_else() {
    let rig = Rig::start().await;
    let tokens = redeem(&rig, "discord", &grant(&rig, "discord", json!({})).await).await.ok();
    let nameless = |path| rig.http.get(rig.url(path)).bearer_auth(tokens["access_token"].as_str().unwrap());
    let get = async |path| send(nameless(path).header("User-Agent", AGENT)).await;
    for request in [nameless("/api/v10/users/@me"), rig.http.post(rig.url("/api/v10/oauth2/token"))] {
        assert_eq!(send(request).await.status, 403);
    }
    assert_eq!(get("/api/v10/users/@me").await.ok()["id"], bare(&rig.world.person("ada").unwrap().discord_id));
    assert_eq!(get("/api/v10/gateway/bot").await.status, 401);
}

#[tokio::test]
async fn telegrams_user_id_is_the_id_claim_of_the_profile_scope() {
    let rig = Rig::start().await;
    let id = number(&rig.world.person("ada").unwrap().telegram_id);
    let full = claims(&rig, json!({})).await.unwrap();
    assert_eq!((&full["id"], &full["nonce"]), (&json!(id), &json!("n1")));
    assert_ne!(full["sub"], id.to_string());
    assert_eq!(claims(&rig, json!({"scope": "openid"})).await.unwrap().get("id"), None);
}

#[tokio::test]
async fn a_bad_signature_can_be_injected() {
    let rig = Rig::start().await;
    rig.inject_once(Target::IdToken, Effect::BadSignature);
    assert_eq!(claims(&rig, json!({})).await, Err(ErrorKind::InvalidSignature));
}

#[tokio::test]
async fn a_code_works_once_and_only_as_it_was_issued() {
    let rig = Rig::start().await;
    for bot in ["discord", "telegram"] {
        let form = grant(&rig, bot, json!({})).await;
        redeem(&rig, bot, &form).await.ok();
        assert_eq!(redeem(&rig, bot, &form).await.body["error"], "invalid_grant");
        let changes =
            [json!({"code_verifier": "v".repeat(43)}), json!({"redirect_uri": "https://APP.example/callback"})];
        for change in changes {
            let form = with(grant(&rig, bot, json!({})).await, change);
            assert_eq!(redeem(&rig, bot, &form).await.body["error"], "invalid_grant", "{form}");
        }
    }
    let form = grant(&rig, "discord", json!({})).await;
    assert_eq!(redeem(&rig, "telegram", &form).await.body["error"], "invalid_grant");
}

#[tokio::test]
async fn only_discord_takes_the_secret_in_the_form_and_neither_takes_json() {
    let rig = Rig::start().await;
    for (bot, path, status) in [("discord", "/api/oauth2/token", 200), ("telegram", "/token", 401)] {
        let (client, grant) = (rig.world.bot(bot).unwrap(), grant(&rig, bot, json!({})).await);
        let form = |secret| with(grant.clone(), json!({"client_id": client.client_id, "client_secret": secret}));
        let post = || rig.http.post(rig.url(path)).header("User-Agent", AGENT);
        assert_eq!(send(post().json(&form(&*client.client_secret))).await.status, 400);
        assert_eq!(send(post().form(&form("wrong"))).await.status, 401);
        assert_eq!(send(post().form(&form(&client.client_secret))).await.status, status);
    }
}

#[tokio::test]
async fn a_bad_authorization_request_is_refused() {
    let rig = Rig::start().await;
    let cases = [
        (json!({"client_id": "1"}), "invalid_client"),
        (json!({"response_type": "token"}), "unsupported_response_type"),
        (json!({"scope": "profile"}), "invalid_scope"),
        (json!({"code_challenge": null}), "invalid_request"),
        (json!({"code_challenge_method": "plain"}), "invalid_request"),
        (json!({"redirect_uri": "/relative"}), "invalid_request"),
        (json!({"person": "telegram"}), "invalid_request"),
    ];
    for (change, error) in cases {
        assert_eq!(authorize(&rig, "telegram", change.clone()).await.body["error"], error, "{change}");
    }
}

#[tokio::test]
async fn the_page_links_to_each_person_and_to_cancelling() {
    let rig = Rig::start().await;
    let state = "\"><script>";
    let page = authorize(&rig, "discord", json!({"person": null, "state": state})).await.text;
    assert!(!page.contains("<script>"));
    let links: Vec<_> = page.split("<a href=\"").skip(1).map(|rest| rest.split('"').next().unwrap()).collect();
    let follow = async |link: &str| {
        redirected(&send(rig.http.get(rig.url(&format!("/oauth2/authorize{}", link.replace("&amp;", "&"))))).await)
    };
    assert_eq!(links.len(), 6);
    assert!(follow(links[0]).await["code"].is_string());
    assert_eq!(follow(links[5]).await, json!({"state": state, "error": "access_denied"}));
}

#[tokio::test]
async fn a_bot_joins_a_guild_that_the_person_manages_and_only_the_token_response_tells_which() {
    let rig = Rig::start().await;
    let shop = bare(&rig.world.add_chat("shop", ChatKind::Guild).unwrap().id);
    let install = |more| with(json!({"scope": "bot identify", "permissions": 128}), more);
    assert!(authorize(&rig, "discord", install(json!({}))).await.text.contains("guild=shop"));
    let fixed = json!({"guild": "guild", "guild_id": shop, "disable_guild_select": true});
    for refused in [json!({"person": "dev", "guild": "shop"}), fixed] {
        assert_eq!(authorize(&rig, "discord", install(refused)).await.body["error"], "access_denied");
    }
    let log = format!("guilds/{shop}/audit-logs");
    assert_eq!(rig.get(&log).await.status, 404);

    let lying = install(json!({"guild": "shop", "hint": "guild"}));
    let back = redirected(&authorize(&rig, "discord", lying.clone()).await);
    assert_eq!(back["guild_id"], bare(&rig.world.chat("guild").unwrap().id));
    assert_eq!(redeem(&rig, "discord", &grant(&rig, "discord", lying).await).await.ok()["guild"]["id"], shop);
    assert_eq!(rig.get(&log).await.ok()["users"][0]["username"], "ada");

    let plain = json!({"scope": "bot", "response_type": null, "redirect_uri": null, "guild": "shop"});
    assert!(authorize(&rig, "discord", plain).await.text.contains("The bot was added"));
}
