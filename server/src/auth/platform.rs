//! Asks Discord (OAuth2) or Telegram (OpenID Connect) who is signing in.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use jsonwebtoken::{Algorithm, DecodingKey, Validation};
use oauth2::{
    AuthUrl, AuthorizationCode, ClientId, ClientSecret, CsrfToken, EndpointNotSet, EndpointSet, ExtraTokenFields,
    PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, Scope, StandardRevocableToken, StandardTokenResponse,
    TokenResponse, TokenUrl,
    basic::{BasicErrorResponse, BasicRevocationErrorResponse, BasicTokenIntrospectionResponse, BasicTokenType},
    http, reqwest,
};
use postern_chat::kit::{Undelivered, read_answer};
use postern_policy::{Id, Platform};
use secrecy::ExposeSecret;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;
use url::Url;

use crate::SignInApp;

const TIMEOUT: Duration = Duration::from_secs(15);

#[derive(Debug, Serialize, Deserialize)]
struct Extras {
    id_token: Option<String>,
    guild: Option<Guild>,
}

impl ExtraTokenFields for Extras {}

/// Where Discord says that a bot was just installed.
#[derive(Debug, Serialize, Deserialize)]
struct Guild {
    id: String,
    name: String,
}

type Tokens = StandardTokenResponse<Extras, BasicTokenType>;

type OAuthClient = oauth2::Client<
    BasicErrorResponse,
    Tokens,
    BasicTokenIntrospectionResponse,
    StandardRevocableToken,
    BasicRevocationErrorResponse,
    EndpointSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointSet,
>;

/// Someone whom a platform vouches for.
pub struct Person {
    pub id: Id,
    pub name: String,
    /// Empty if they have none.
    pub username: String,
}

/// A sign-in that has begun: where the browser goes, and what it must bring back.
pub struct Attempt {
    pub url: Url,
    pub state: String,
    pub verifier: String,
}

/// Discord's user object, and equally the claims of Telegram's id token.
#[derive(Deserialize)]
struct Profile {
    /// A number or a string. In an id token this is the user's id, and `sub` is not.
    id: Value,
    #[serde(alias = "global_name")]
    name: Option<String>,
    #[serde(alias = "preferred_username")]
    username: Option<String>,
}

/// One platform's sign-in.
pub struct PlatformSignIn {
    pub platform: Platform,
    origin: Url,
    client: OAuthClient,
    http: reqwest::Client,
}

impl PlatformSignIn {
    pub fn new(platform: Platform, app: &SignInApp, our_origin: &Url) -> Result<Self> {
        let (authorize, token) = match platform {
            Platform::Discord => ("/oauth2/authorize", "/api/v10/oauth2/token"),
            Platform::Telegram => ("/auth", "/token"),
        };
        let callback = our_origin.join(&format!("/api/v1/auth/{}/callback", platform.as_str()))?;
        let client = oauth2::Client::new(ClientId::new(app.client_id.clone()))
            .set_client_secret(ClientSecret::new(app.client_secret.expose_secret().to_owned()))
            .set_auth_uri(AuthUrl::from_url(app.origin.join(authorize)?))
            .set_token_uri(TokenUrl::from_url(app.origin.join(token)?))
            .set_redirect_uri(RedirectUrl::from_url(callback));
        // Discord may block a client that does not name itself in this form.
        let agent = format!("DiscordBot ({our_origin}, {})", env!("CARGO_PKG_VERSION"));
        let http = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none()).timeout(TIMEOUT);
        let http = if platform == Platform::Discord { http.user_agent(agent) } else { http }.build()?;
        Ok(Self { platform, origin: app.origin.clone(), client, http })
    }

    pub fn begin(&self) -> Attempt {
        let scopes: &[&str] = match self.platform {
            Platform::Discord => &["identify"],
            Platform::Telegram => &["openid", "profile"],
        };
        self.ask_for(scopes)
    }

    /// Asks Discord to install the application's bot in a guild that the person manages.
    pub fn begin_install(&self, permissions: &str) -> Attempt {
        let mut attempt = self.ask_for(&["bot", "applications.commands", "identify"]);
        attempt.url.query_pairs_mut().append_pair("permissions", permissions).append_pair("integration_type", "0");
        attempt
    }

    /// The guild's id and name. Only the token response counts: the browser can change the redirect's `guild_id`.
    pub async fn finish_install(&self, code: String, verifier: String) -> Result<(Id, String)> {
        let tokens = self.exchange(code, verifier).await?;
        let guild = tokens.extra_fields().guild.as_ref();
        let guild = guild.context("no guild came with the token; turn on the bot's \"Requires OAuth2 Code Grant\"")?;
        Ok((Id::DiscordGuild(guild.id.parse().context("the guild's id is no number")?), guild.name.clone()))
    }

    fn ask_for(&self, scopes: &[&str]) -> Attempt {
        let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
        let (url, state) = (self.client.authorize_url(CsrfToken::new_random))
            .add_scopes(scopes.iter().map(|&scope| Scope::new(scope.to_owned())))
            .set_pkce_challenge(challenge)
            .url();
        Attempt { url, state: state.into_secret(), verifier: verifier.into_secret() }
    }

    /// Trades the code that the browser brought for its owner's identity. No platform token is kept.
    pub async fn finish(&self, code: String, verifier: String) -> Result<Person> {
        let tokens = self.exchange(code, verifier).await?;
        let (profile, typed): (Profile, fn(u64) -> Id) = match self.platform {
            Platform::Discord => {
                let request = self.http.get(self.origin.join("/api/v10/users/@me")?);
                (fetch(request.bearer_auth(tokens.access_token().secret())).await?, Id::DiscordUser)
            }
            Platform::Telegram => {
                let id_token = tokens.extra_fields().id_token.as_deref().context("there is no id token")?;
                (self.verify(id_token).await.context("the id token was refused")?, Id::TelegramUser)
            }
        };
        let number = profile.id.as_u64().or_else(|| profile.id.as_str()?.parse().ok());
        let id = typed(number.context("the user's id is no number")?);
        Ok(Person {
            id,
            username: profile.username.clone().unwrap_or_default(),
            name: profile.name.or(profile.username).unwrap_or_else(|| id.to_string()),
        })
    }

    async fn exchange(&self, code: String, verifier: String) -> Result<Tokens> {
        (self.client.exchange_code(AuthorizationCode::new(code)))
            .set_pkce_verifier(PkceCodeVerifier::new(verifier))
            .request_async(&|request| send(self.http.clone(), request))
            .await
            .context("the code was not exchanged")
    }

    async fn verify(&self, id_token: &str) -> Result<Profile> {
        /// Raw, since the set also holds keys on curves that our library can't parse.
        #[derive(Deserialize)]
        struct KeySet {
            keys: Vec<Value>,
        }

        let header = jsonwebtoken::decode_header(id_token)?;
        let algorithm = header.alg;
        ensure!(matches!(algorithm, Algorithm::RS256 | Algorithm::ES256 | Algorithm::EdDSA), "it uses {algorithm:?}");
        let set: KeySet = fetch(self.http.get(self.origin.join("/.well-known/jwks.json")?)).await?;
        let key = set.keys.into_iter().find(|key| key.get("kid").and_then(Value::as_str) == header.kid.as_deref());
        let key = DecodingKey::from_jwk(&serde_json::from_value(key.context("its key is not published")?)?)?;

        let mut validation = Validation::new(algorithm);
        validation.set_required_spec_claims(&["exp", "iss", "aud"]);
        validation.set_issuer(&[self.origin.origin().ascii_serialization()]);
        validation.set_audience(&[self.client.client_id().as_str()]);
        Ok(jsonwebtoken::decode(id_token, &key, &validation)?.claims)
    }
}

async fn fetch<T: DeserializeOwned>(request: reqwest::RequestBuilder) -> Result<T> {
    Ok(serde_json::from_slice(&read_answer(request.send().await?.error_for_status()?).await?)?)
}

/// The library's own way to send reads an answer of any size.
async fn send(client: reqwest::Client, request: oauth2::HttpRequest) -> Result<oauth2::HttpResponse, Undelivered> {
    let response = client.execute(request.try_into()?).await?;
    let mut head = http::Response::new(());
    (*head.status_mut(), *head.headers_mut()) = (response.status(), response.headers().clone());
    let body = read_answer(response).await?;
    Ok(head.map(|()| body))
}
