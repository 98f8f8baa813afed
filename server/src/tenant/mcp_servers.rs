//! MCP servers, and the capabilities of their tools.

use actix_web::{
    HttpRequest, HttpResponse, delete, get,
    http::StatusCode,
    put,
    web::{Data, Json},
};
use postern_agent::mcp::{Mcp, Server};
use postern_api::{McpMapping, McpServer, McpSettings, McpTool, Page};
use postern_policy::{Capability, Policy};
use postern_store::{
    accounts::Role,
    mcp_servers::{MOST_SERVERS, Model, Settings, Tool},
};
use serde::Deserialize;
use url::Url;

use crate::{
    auth::{Admin, Member, Viewer},
    error::{ApiError, Result},
    input::{self, Name},
    state::State,
    wire,
};

/// A server chooses its tools' names, so this part of the path may hold any character, escaped.
#[derive(Deserialize)]
struct ToolPath {
    tool: String,
}

/// List the MCP servers with their tools, and without their tokens.
#[utoipa::path(tag = "tools", responses((status = 200, body = Page<McpServer>)))]
#[get("/mcp-servers")]
pub async fn list_mcp_servers(viewer: Viewer, state: Data<State>) -> Result<Json<Page<McpServer>>> {
    let (head, servers) = (state.gate.head(&viewer.tenant).await?, state.store().mcp_servers(&viewer.tenant).await?);
    Ok(Json(servers.into_iter().map(|server| describe(server, head.policy().ok(), &viewer)).collect()))
}

/// Connect to an MCP server, and save it with the tools that it lists. A new URL erases the token and the mappings.
#[utoipa::path(tag = "tools", responses((status = 200, body = McpServer)))]
#[put("/mcp-servers/{name}")]
pub async fn put_mcp_server(
    admin: Admin,
    state: Data<State>,
    name: Name,
    new: Json<McpSettings>,
) -> Result<Json<McpServer>> {
    let url = String::from(state.gate.egress.check_url(&new.url)?);
    let token = input::secret("token", new.token.as_deref())?;
    admin.count_check(&state).await?;
    // The saved token goes to the saved URL alone.
    let same = state.store().mcp_server(&admin.tenant, &name).await?.filter(|saved| saved.url == url);
    let token = match (token, same) {
        (None, Some(same)) => state.store().mcp_token(&same)?,
        (token, _) => token,
    };
    let server = Server { url, token };
    let listed = Mcp::new(state.gate.egress.clone()).tools(&server).await;
    let listed = listed.map_err(|cause| ApiError::invalid("mcp_failed", cause))?;

    // Listing takes a while, so what is kept is read after it.
    let _lane = state.lanes.enter(&admin.tenant).await;
    let servers = state.store().mcp_servers(&admin.tenant).await?;
    let seen = servers.iter().find(|saved| saved.name == *name);
    let before = seen.filter(|seen| seen.url == server.url).map(Model::tools).unwrap_or_default();
    let tools = Vec::from_iter(listed.into_iter().map(|tool| Tool {
        capability: before.iter().find(|old| old.name == tool.name).and_then(|old| old.capability.clone()),
        name: tool.name,
        description: tool.description,
        parameters: tool.parameters,
    }));
    save(&admin, &state, &name, seen, Settings { url: &server.url, token: server.token.as_ref(), tools: &tools }).await
}

/// Remove an MCP server, with its token and its mappings.
#[utoipa::path(tag = "tools", responses((status = 204)))]
#[delete("/mcp-servers/{name}")]
pub async fn delete_mcp_server(admin: Admin, state: Data<State>, name: Name) -> Result<HttpResponse> {
    let deleted = state.store().delete_mcp_server(&admin.tenant, &name, &admin.actor()).await?;
    deleted.then(|| HttpResponse::NoContent().finish()).ok_or_else(|| ApiError::not_found("MCP server"))
}

/// Map a tool to a capability that the policy declares, or to none. An unmapped tool is never offered.
#[utoipa::path(tag = "tools", responses((status = 200, body = McpServer)))]
#[put("/mcp-servers/{name}/tools/{tool}")]
pub async fn map_mcp_tool(
    admin: Admin,
    state: Data<State>,
    name: Name,
    request: HttpRequest,
    mapping: Json<McpMapping>,
) -> Result<Json<McpServer>> {
    let path: ToolPath = request.match_info().load().map_err(|cause| ApiError::bad_parameter("tool", cause))?;
    let _lane = state.lanes.enter(&admin.tenant).await;
    let seen = saved(&admin, &state, &name).await?;
    let (mut tools, token) = (seen.tools(), state.store().mcp_token(&seen)?);
    let tool = tools.iter_mut().find(|tool| tool.name == path.tool).ok_or_else(|| ApiError::not_found("tool"))?;
    if let Some(capability) = &mapping.capability {
        check_declared(state.gate.head(&admin.tenant).await?.policy()?, capability)?;
    }
    tool.capability.clone_from(&mapping.capability);
    save(&admin, &state, &name, Some(&seen), Settings { url: &seen.url, token: token.as_ref(), tools: &tools }).await
}

fn check_declared(policy: &Policy, capability: &str) -> Result<()> {
    let detail = if Capability::built_in(capability).is_some() {
        format!("`{capability}` is built in; declare one of your own under `capabilities` in the policy")
    } else if !policy.document().capabilities.contains_key(capability) {
        format!("the policy does not declare `{capability}`; add it with its level under `capabilities` first")
    } else {
        return Ok(());
    };
    Err(ApiError::invalid("capability_undeclared", detail))
}

async fn save(
    admin: &Admin,
    state: &State,
    name: &str,
    seen: Option<&Model>,
    settings: Settings<'_>,
) -> Result<Json<McpServer>> {
    if !state.store().put_mcp_server((&admin.tenant, name), seen, settings, &admin.actor()).await? {
        if seen.is_none() && state.store().mcp_servers(&admin.tenant).await?.len() >= MOST_SERVERS {
            let detail = format!("a tenant has at most {MOST_SERVERS} MCP servers; remove one first");
            return Err(ApiError::conflict("too_many_servers", detail));
        }
        return Err(ApiError::new(StatusCode::CONFLICT, "busy", "someone else just changed this server; try again"));
    }
    let head = state.gate.head(&admin.tenant).await?;
    Ok(Json(describe(saved(admin, state, name).await?, head.policy().ok(), admin)))
}

async fn saved(admin: &Admin, state: &State, name: &str) -> Result<Model> {
    state.store().mcp_server(&admin.tenant, name).await?.ok_or_else(|| ApiError::not_found("MCP server"))
}

fn describe(server: Model, policy: Option<&Policy>, reader: &Member) -> McpServer {
    let tools = server.tools().into_iter().map(|Tool { name, description, capability, .. }| {
        let level = capability.as_ref().and_then(|name| policy?.document().capabilities.get(name).copied());
        McpTool { name, description, capability, level }
    });
    // Many hosted servers take their secret in the URL's path or query.
    let url = match reader.role {
        Role::Admin => server.url.clone(),
        _ => Url::parse(&server.url).map(|url| url.origin().ascii_serialization()).unwrap_or_default(),
    };
    let (has_token, updated_at) = (server.has_token(), wire::time(server.updated_at));
    McpServer { name: server.name, url, has_token, tools: tools.collect(), updated_at }
}
