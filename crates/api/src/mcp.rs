//! MCP servers and their tools.

use chrono::{DateTime, Utc};
use postern_policy::Level;
use serde::{Deserialize, Serialize};

/// An MCP server to save.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct McpSettings {
    /// Its streamable HTTP endpoint, such as `https://crm.example.com/mcp`.
    pub url: String,
    /// Sent as a bearer token. Left out or empty, the saved one stays for as long as the URL does.
    pub token: Option<String>,
}

/// A saved MCP server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct McpServer {
    pub name: String,
    /// Only its origin, unless the caller is an admin.
    pub url: String,
    pub has_token: bool,
    /// As it listed them when it was last saved.
    pub tools: Vec<McpTool>,
    pub updated_at: DateTime<Utc>,
}

/// One tool of an MCP server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct McpTool {
    pub name: String,
    /// The server's own words.
    pub description: String,
    /// Null while it is unmapped, and so offered to nobody.
    pub capability: Option<String>,
    /// `read`, `write` or `destructive`. Null, and offered to nobody, unless the policy declares the capability.
    #[cfg_attr(feature = "openapi", schema(value_type = Option<String>))]
    pub level: Option<Level>,
}

/// What a tool needs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct McpMapping {
    /// One that the policy declares under `capabilities`. Null unmaps the tool.
    pub capability: Option<String>,
}
