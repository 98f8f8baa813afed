//! Model endpoints.

use actix_web::{
    HttpResponse, delete, get,
    http::StatusCode,
    post, put,
    web::{Data, Json},
};
use postern_agent::{Endpoint, Kind, Line, Model, Role};
use postern_api::{Page, Paging, Provider, ProviderKind, ProviderSettings, ProviderTest, ProviderTestResult};
use postern_store::{accounts, providers};
use secrecy::SecretString;

use crate::{
    auth::{Admin, Member, Viewer},
    error::{ApiError, Result},
    input::{self, Name, Params},
    state::State,
    window, wire,
};

/// The dashboard holds them all, for its menus.
const MOST_PROVIDERS: usize = 200;
const TRIAL: &str = "This is a connection test. Answer in one short sentence.";

/// List the model endpoints: all at once, unless `limit` or `cursor` is given.
#[utoipa::path(tag = "providers", params(Paging), responses((status = 200, body = Page<Provider>)))]
#[get("/providers")]
pub async fn list_providers(
    viewer: Viewer,
    state: Data<State>,
    Params(paging): Params<Paging>,
) -> Result<Json<Page<Provider>>> {
    let providers = state.store().providers_in(&viewer.tenant, &window::of(&paging)?).await?;
    let providers = providers.into_iter().map(|provider| describe(provider, &viewer)).collect::<Result<Vec<_>>>()?;
    Ok(Json(window::page(providers, &paging, |provider| (&provider.name, String::new()))))
}

/// Get a model endpoint, without its key.
#[utoipa::path(tag = "providers", responses((status = 200, body = Provider)))]
#[get("/providers/{name}")]
pub async fn get_provider(viewer: Viewer, state: Data<State>, name: Name) -> Result<Json<Provider>> {
    describe(saved(&state, &viewer.tenant, &name).await?, &viewer).map(Json)
}

/// Save a model endpoint. A new URL erases the saved key.
#[utoipa::path(tag = "providers", responses((status = 200, body = Provider)))]
#[put("/providers/{name}")]
pub async fn put_provider(
    admin: Admin,
    state: Data<State>,
    name: Name,
    new: Json<ProviderSettings>,
) -> Result<Json<Provider>> {
    let own = state.store().providers(&admin.tenant).await?;
    if own.len() >= MOST_PROVIDERS && own.iter().all(|provider| provider.name != *name) {
        let detail = format!("a tenant has at most {MOST_PROVIDERS} providers; remove one first");
        return Err(ApiError::conflict("too_many_providers", detail));
    }
    let Endpoint { kind, base_url, api_key, .. } = checked(&state, &admin.tenant, &name, &new).await?;
    let kind = match kind {
        Kind::OpenAi => "openai",
        Kind::Anthropic => "anthropic",
        Kind::Webhook => "webhook",
    };
    let settings = providers::Settings { kind, base_url: &base_url, api_key: api_key.as_ref() };
    state.store().put_provider(&admin.tenant, &name, settings, &admin.actor()).await?;
    describe(saved(&state, &admin.tenant, &name).await?, &admin).map(Json)
}

/// Remove a model endpoint that no agent uses.
#[utoipa::path(tag = "providers", responses((status = 204)))]
#[delete("/providers/{name}")]
pub async fn delete_provider(admin: Admin, state: Data<State>, name: Name) -> Result<HttpResponse> {
    let head = state.gate.head(&admin.tenant).await?;
    for (agent_name, agent) in head.policy().into_iter().flat_map(|policy| &policy.document().agents) {
        if agent.model.iter().chain(&agent.fallback).any(|model| model.provider == *name) {
            let detail = format!("the agent `{agent_name}` uses this provider; give it another model first");
            return Err(ApiError::new(StatusCode::CONFLICT, "provider_in_use", detail));
        }
    }
    let deleted = state.store().delete_provider(&admin.tenant, &name, &admin.actor()).await?;
    deleted.then(|| HttpResponse::NoContent().finish()).ok_or_else(|| ApiError::not_found("provider"))
}

/// List an endpoint's models, ping a webhook, or send a model a message. It saves nothing.
#[utoipa::path(tag = "providers", responses((status = 200, body = ProviderTestResult)))]
#[post("/providers/{name}/test")]
pub async fn test_provider(
    admin: Admin,
    state: Data<State>,
    name: Name,
    test: Json<ProviderTest>,
) -> Result<Json<ProviderTestResult>> {
    admin.count_check(&state).await?;
    let ProviderTest { settings, model } = test.into_inner();
    let endpoint = match settings {
        None => endpoint(&state, &saved(&state, &admin.tenant, &name).await?)?,
        Some(settings) => checked(&state, &admin.tenant, &name, &settings).await?,
    };
    let passed = ProviderTestResult::default();
    let result = match model {
        None => state.models.list(&endpoint).await.map(|models| ProviderTestResult { models, ..passed }),
        Some(name) => {
            let lines = [Line { role: Role::User, text: TRIAL.to_owned() }];
            let answer = state.models.answer(&[Model { endpoint, name }], "", &lines).await;
            answer.map(|answer| ProviderTestResult { reply: Some(answer.text), ..passed })
        }
    };
    Ok(Json(result.unwrap_or_else(|error| ProviderTestResult { error: Some(error.cause), ..Default::default() })))
}

/// The endpoint that `settings` describe, with the saved key if they have none.
async fn checked(state: &State, tenant: &str, name: &str, settings: &ProviderSettings) -> Result<Endpoint> {
    let kind = match settings.kind {
        ProviderKind::Openai => Kind::OpenAi,
        ProviderKind::Anthropic => Kind::Anthropic,
        ProviderKind::Webhook => Kind::Webhook,
        ProviderKind::Sandbox => {
            return Err(ApiError::invalid("invalid_body", "`kind` is `openai`, `anthropic` or `webhook`"));
        }
    };
    let new_key = input::secret("api_key", settings.api_key.as_deref())?;
    let url = state.gate.egress.check_url(&settings.base_url)?;
    // Nothing is appended to a webhook's URL, and its last slash may matter.
    let base_url = if kind == Kind::Webhook { url.as_str() } else { url.as_str().trim_end_matches('/') }.to_owned();
    // The saved key goes to the saved URL alone.
    let same = state.store().own_provider(tenant, name).await?.filter(|saved| saved.base_url == base_url);
    let api_key = match (new_key, same) {
        (None, Some(same)) => state.store().provider_key(&same)?,
        (new_key, _) => new_key,
    };
    if kind == Kind::Webhook {
        check_signing_secret(state, &base_url, api_key.as_ref())?;
    }
    Ok(Endpoint { kind, base_url, api_key, trusted: false, confidential: false })
}

fn check_signing_secret(state: &State, url: &str, secret: Option<&SecretString>) -> Result<()> {
    let refusal = |detail| ApiError::invalid("invalid_body", detail);
    let secret = secret.ok_or_else(|| refusal("a webhook needs its signing secret as `api_key`"))?;
    let signed = state.gate.egress.signed(url, secret, "check", "");
    signed.map(drop).map_err(|_| refusal("a signing secret that starts with `whsec_` must go on in Base64"))
}

fn endpoint(state: &State, provider: &providers::Model) -> Result<Endpoint> {
    let sandbox = state.gate.sandbox.as_ref().map(|sandbox| sandbox.origin.as_str());
    Endpoint::saved(&provider.kind, &provider.base_url, state.store().provider_key(provider)?, sandbox)
        .ok_or_else(|| ApiError::invalid("refused", "this installation can't call that kind of provider"))
}

async fn saved(state: &State, tenant: &str, name: &str) -> Result<providers::Model> {
    state.store().own_provider(tenant, name).await?.ok_or_else(|| ApiError::not_found("provider"))
}

/// Some endpoints take their key in the URL's query, so only admins see that.
fn describe(mut provider: providers::Model, reader: &Member) -> Result<Provider> {
    if let Some(query) = provider.base_url.find('?').filter(|_| reader.role < accounts::Role::Admin) {
        provider.base_url.truncate(query);
    }
    let has_key = provider.has_key();
    Ok(Provider { name: provider.name, kind: wire::word(&provider.kind)?, base_url: provider.base_url, has_key })
}
