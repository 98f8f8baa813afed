//! MCP servers.

use reqwest::Method;

use super::{Result, TenantClient};
use crate::{McpMapping, McpServer, McpSettings};

impl TenantClient {
    /// The tenant's MCP servers, with their tools.
    pub async fn mcp_servers(&self) -> Result<Vec<McpServer>> {
        self.call(Method::GET, &["mcp-servers"]).items().await
    }

    /// Connects to an MCP server, and saves it with the tools that it now lists.
    pub async fn put_mcp_server(&self, name: &str, settings: &McpSettings) -> Result<McpServer> {
        self.call(Method::PUT, &["mcp-servers", name]).json(settings).read().await
    }

    /// Removes an MCP server.
    pub async fn delete_mcp_server(&self, name: &str) -> Result<()> {
        self.call(Method::DELETE, &["mcp-servers", name]).done().await
    }

    /// Maps a tool to a capability that the policy declares, or to none.
    pub async fn map_mcp_tool(&self, server: &str, tool: &str, capability: Option<&str>) -> Result<McpServer> {
        let mapping = McpMapping { capability: capability.map(str::to_owned) };
        self.call(Method::PUT, &["mcp-servers", server, "tools", tool]).json(&mapping).read().await
    }
}
