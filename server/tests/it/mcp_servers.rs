//! MCP servers, against that of the official SDK.

use postern_api::{McpServer, McpSettings};
use postern_policy::Level;
use postern_store::{
    Actor,
    accounts::Role,
    mcp_servers::{Settings, Tool},
};
use postern_test_services::{Canned, Http, Mcp};
use serde_json::json;

use crate::support::{App, POLICY, Setup, Tenant, refusal};

fn at(url: &str, token: Option<&str>) -> McpSettings {
    McpSettings { url: url.into(), token: token.map(Into::into) }
}

fn mapped(server: &McpServer) -> Vec<(&str, &str, Option<Level>)> {
    server.tools.iter().filter_map(|tool| Some((tool.name.as_str(), tool.capability.as_deref()?, tool.level))).collect()
}

/// A tenant whose policy declares `crm:refund`.
async fn declaring(app: &App) -> Tenant<'_> {
    let tenant = app.tenant("acme").await.with_model().await;
    tenant.api.put_policy(&format!("{POLICY}capabilities: {{ crm:refund: destructive }}\n"), None, true).await.unwrap();
    tenant
}

/// Stores a server as if it had once listed these tools, each mapped to `crm:refund`.
async fn once_listed(app: &App, tenant: &Tenant<'_>, name: &str, url: &str, tools: &[&str]) {
    let tools = Vec::from_iter(tools.iter().map(|&name| Tool {
        name: name.into(),
        description: String::new(),
        parameters: json!({}),
        capability: Some("crm:refund".into()),
    }));
    let (settings, actor) = (Settings { url, token: Some(&"saved-token".into()), tools: &tools }, Actor::named("Test"));
    assert!(app.store().put_mcp_server((&tenant.id, name), None, settings, &actor).await.unwrap());
}

#[tokio::test]
async fn a_tool_starts_unmapped_and_takes_only_a_declared_capability() {
    let (app, mcp) = (App::start().await, Mcp::start());
    let tenant = declaring(&app).await;
    let server = tenant.api.put_mcp_server("crm", &at(&mcp.url(), None)).await.unwrap();
    assert_eq!((server.tools.len(), server.tools[0].description.as_str()), (5, "Looks a customer up."));
    assert_eq!(mapped(&server), []);

    for (capability, why) in [("messages:read", "built in"), ("crm:wipe", "not declare"), ("crm:*", "not declare")] {
        let problem = refusal(tenant.api.map_mcp_tool("crm", "refund", Some(capability)).await);
        assert!(problem.code == "capability_undeclared" && problem.detail.contains(why), "{problem:?}");
    }
    assert_eq!(refusal(tenant.api.map_mcp_tool("crm", "missing", Some("crm:refund")).await).status, 404);
    // The server's hint that it only reads counts for nothing.
    let server = tenant.api.map_mcp_tool("crm", "refund", Some("crm:refund")).await.unwrap();
    assert_eq!(mapped(&server), [("refund", "crm:refund", Some(Level::Destructive))]);

    tenant.api.put_policy(POLICY, None, true).await.unwrap();
    assert_eq!(mapped(&tenant.api.mcp_servers().await.unwrap()[0]), [("refund", "crm:refund", None)]);
    assert_eq!(mapped(&tenant.api.map_mcp_tool("crm", "refund", None).await.unwrap()), []);
    tenant.api.delete_mcp_server("crm").await.unwrap();
    assert_eq!((tenant.api.mcp_servers().await.unwrap(), mcp.calls()), (vec![], vec![]));
}

#[tokio::test]
async fn the_token_and_the_mappings_stay_for_as_long_as_the_url_does() {
    let (app, mcp) = (App::start().await, Mcp::start());
    let tenant = declaring(&app).await;
    once_listed(&app, &tenant, "crm", &mcp.url(), &["refund", "retired"]).await;
    let refreshed = tenant.api.put_mcp_server("crm", &at(&mcp.url(), None)).await.unwrap();
    assert_eq!(mapped(&refreshed), [("refund", "crm:refund", Some(Level::Destructive))]);
    assert!(tenant.api.map_mcp_tool("crm", "wipe", Some("crm:refund")).await.unwrap().has_token);

    let moved = tenant.api.put_mcp_server("crm", &at(&mcp.stateless_url(), None)).await.unwrap();
    assert_eq!((moved.has_token, mapped(&moved)), (false, vec![]));
}

#[tokio::test]
async fn a_server_that_fails_changes_nothing_and_gets_no_other_servers_token() {
    let app = App::start().await;
    let tenant = declaring(&app).await;
    let [saved, other] = [(); 2].map(|()| Http::start([Canned::new(401, "saved-token is not valid")]));
    once_listed(&app, &tenant, "crm", &format!("{}/mcp", saved.url()), &["refund"]).await;
    let before = tenant.api.mcp_servers().await.unwrap();

    let problem = refusal(tenant.api.put_mcp_server("crm", &at(&before[0].url, None)).await);
    assert!(problem.code == "mcp_failed" && !problem.detail.contains("saved-token"), "{problem:?}");
    assert_eq!(saved.requests()[0].headers["authorization"], "Bearer saved-token");
    assert_eq!(refusal(tenant.api.put_mcp_server("crm", &at(&other.url(), None)).await).code, "mcp_failed");
    assert_eq!(other.requests()[0].headers.get("authorization"), None);
    assert_eq!(tenant.api.mcp_servers().await.unwrap(), before);
}

#[tokio::test]
async fn a_private_address_is_not_called_unless_the_installation_allows_it() {
    let app = App::with(Setup { public_urls_only: true, ..Setup::default() }).await;
    let (tenant, ours) = (app.tenant("acme").await, Http::start([Canned::new(200, "")]));
    assert_eq!(refusal(tenant.api.put_mcp_server("crm", &at(&ours.url(), None)).await).code, "url_refused");
    assert!(ours.requests().is_empty());
}

#[tokio::test]
async fn a_tools_name_may_hold_any_character() {
    let app = App::start().await;
    let tenant = declaring(&app).await;
    let names = ["billing/refund", "50%2F50 + tax?", "süß#1"];
    once_listed(&app, &tenant, "crm", "https://crm.invalid/mcp", &names).await;
    for name in names {
        tenant.api.map_mcp_tool("crm", name, None).await.unwrap();
    }
    assert_eq!(mapped(&tenant.api.mcp_servers().await.unwrap()[0]), []);
}

#[tokio::test]
async fn a_tenant_has_at_most_twenty_servers() {
    let (app, mcp) = (App::start().await, Mcp::start());
    let tenant = app.tenant("acme").await;
    for number in 1..=20 {
        once_listed(&app, &tenant, &format!("crm-{number}"), &mcp.url(), &[]).await;
    }
    assert_eq!(refusal(tenant.api.put_mcp_server("more", &at(&mcp.url(), None)).await).code, "too_many_servers");
    tenant.api.put_mcp_server("crm-20", &at(&mcp.url(), None)).await.unwrap();
}

#[tokio::test]
async fn only_an_admin_sees_a_whole_url_and_another_tenant_nothing() {
    let app = App::start().await;
    let (tenant, other) = (declaring(&app).await, app.tenant("other").await);
    once_listed(&app, &tenant, "crm", "https://crm.invalid/secret/mcp?key=secret", &["refund"]).await;
    let seen = tenant.member(1, Role::Editor).await.get(&tenant.path("/mcp-servers")).await.json();
    assert_eq!(seen["items"][0]["url"], "https://crm.invalid");

    assert_eq!(other.api.mcp_servers().await.unwrap(), []);
    assert_eq!(refusal(other.api.map_mcp_tool("crm", "refund", None).await).status, 404);
    assert_eq!(refusal(other.api.delete_mcp_server("crm").await).status, 404);
}
