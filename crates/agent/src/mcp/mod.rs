//! The client for tenants' MCP servers, over streamable HTTP.
//!
//! Each listing and each call has a session of its own, so nothing is kept or shared between requesters.

mod http;
mod output;
mod session;

use std::time::Duration;

use postern_egress::Egress;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, MetaObject, PaginatedRequestParams, RequestMetaObject, Tool,
};
use secrecy::SecretString;
use serde_json::Value;
use tokio::time::{Instant, timeout_at};

pub use self::output::Output;
use self::session::Session;
use crate::ToolSpec;
use crate::text::{json_without_nul, without_nul};

/// The longest that a call or a listing takes, with its handshake.
pub const LONGEST_CALL: Duration = Duration::from_secs(45);

const MOST_TOOLS: usize = 200;
const LARGEST_LIST: usize = 1 << 20;

/// Where tools are served.
#[derive(Clone, Debug)]
pub struct Server {
    pub url: String,
    /// Sent as a bearer token.
    pub token: Option<SecretString>,
}

/// Why there is no result, in one line for the tenant, which never holds the token.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum McpError {
    /// No tool ran.
    #[error("{0}")]
    NotRun(String),
    /// The call may have reached the tool.
    #[error("{0}")]
    Unknown(String),
}

impl McpError {
    /// For a failure before any tool was called.
    fn before_call(self) -> Self {
        Self::NotRun(self.to_string())
    }

    fn timed_out() -> Self {
        Self::Unknown(format!("the MCP server did not answer within {} seconds", LONGEST_CALL.as_secs()))
    }
}

/// Calls tenants' MCP servers. Clones share their connections.
#[derive(Clone, Debug)]
pub struct Mcp {
    egress: Egress,
}

impl Mcp {
    /// Every request goes through `egress`.
    pub fn new(egress: Egress) -> Self {
        Self { egress }
    }

    /// All of a server's tools, without its hints about them. It fails only with [`McpError::NotRun`].
    pub async fn tools(&self, server: &Server) -> Result<Vec<ToolSpec>, McpError> {
        let deadline = Instant::now() + LONGEST_CALL;
        let session = Session::open(&self.egress, server, deadline).await?;
        let tools = timeout_at(deadline, list(&session)).await;
        tools.unwrap_or_else(|_| Err(McpError::timed_out())).map_err(McpError::before_call)
    }

    /// Sends a call at most once. `arguments` and `meta`, which becomes its `_meta`, are objects.
    /// If the future is dropped, the outcome is unknown.
    pub async fn call(&self, server: &Server, name: &str, arguments: &Value, meta: &Value) -> Result<Output, McpError> {
        let object = |json: &Value, what| {
            json.as_object().cloned().ok_or_else(|| McpError::NotRun(format!("a call's {what} must be a JSON object")))
        };
        let mut call = CallToolRequestParams::new(name.to_owned()).with_arguments(object(arguments, "arguments")?);
        call.meta = Some(RequestMetaObject(MetaObject(object(meta, "metadata")?)));

        let deadline = Instant::now() + LONGEST_CALL;
        let session = Session::open(&self.egress, server, deadline).await?;
        let response = timeout_at(deadline, session.peer().call_tool_once(call)).await;
        match response.map_err(|_| McpError::timed_out())?.map_err(|error| session.explain(error))? {
            CallToolResponse::Complete(result) => Ok(result.into()),
            _ => Err(McpError::Unknown("the MCP server began the call, but gave no result".to_owned())),
        }
    }
}

async fn list(session: &Session<'_>) -> Result<Vec<ToolSpec>, McpError> {
    let (mut tools, mut bytes, mut cursor) = (Vec::<ToolSpec>::new(), 0, None);
    loop {
        let page = session.peer().list_tools(Some(PaginatedRequestParams::default().with_cursor(cursor))).await;
        let page = page.map_err(|error| session.explain(error))?;
        for tool in page.tools.into_iter().map(spec) {
            bytes += tool.weight();
            let problem = if tools.len() == MOST_TOOLS {
                format!("more than {MOST_TOOLS} tools")
            } else if bytes > LARGEST_LIST {
                format!("more than {} MiB of tools", LARGEST_LIST >> 20)
            } else if tools.iter().any(|other| other.name == tool.name) {
                // A tool is mapped to its capability by name.
                "two tools of the same name".to_owned()
            } else {
                tools.push(tool);
                continue;
            };
            return Err(McpError::NotRun(format!("the MCP server lists {problem}")));
        }
        cursor = page.next_cursor.filter(|cursor| !cursor.is_empty());
        if cursor.is_none() {
            return Ok(tools);
        }
    }
}

fn spec(tool: Tool) -> ToolSpec {
    ToolSpec {
        name: without_nul(&tool.name),
        description: without_nul(tool.description.as_deref().unwrap_or_default()),
        parameters: json_without_nul(Value::Object((*tool.input_schema).clone())),
    }
}
