//! One session with a server, and what its failures mean for a call.

use postern_egress::Egress;
use rmcp::model::{ClientCapabilities, ClientConfig, ErrorCode, Implementation, ProtocolVersion};
use rmcp::service::{ClientInitializeError, RunningService, ServiceError, serve_client};
use rmcp::transport::streamable_http_client::{StreamableHttpClientTransportConfig, StreamableHttpError};
use rmcp::transport::{DynamicTransportError, StreamableHttpClientTransport};
use rmcp::{Peer, RoleClient};
use tokio::time::{Instant, timeout_at};

use super::http::Guarded;
use super::{McpError, Server};
use crate::call::pasted;
use crate::failure::quote;

/// The errors by which a server turns a request down before it does anything.
const TURNED_DOWN: [ErrorCode; 4] =
    [ErrorCode::PARSE_ERROR, ErrorCode::INVALID_REQUEST, ErrorCode::METHOD_NOT_FOUND, ErrorCode::INVALID_PARAMS];

/// Dropping it ends the session on the server too.
pub(super) struct Session<'a> {
    service: RunningService<RoleClient, ClientConfig>,
    token: Option<&'a str>,
}

impl<'a> Session<'a> {
    pub(super) async fn open(egress: &Egress, server: &'a Server, deadline: Instant) -> Result<Self, McpError> {
        let token = pasted(server.token.as_ref());
        // `rmcp` gets neither the URL nor the token, so it can log neither.
        // It would send a request again in a new session.
        let config = StreamableHttpClientTransportConfig::with_uri("").reinit_on_expired_session(false);
        let transport = StreamableHttpClientTransport::with_client(Guarded::new(egress, server)?, config);
        let postern = Implementation::new("postern", env!("CARGO_PKG_VERSION"));
        let client = ClientConfig::new(ClientCapabilities::default(), postern)
            .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE);
        let error = match timeout_at(deadline, serve_client(client, transport)).await {
            Ok(Ok(service)) => return Ok(Self { service, token }),
            Ok(Err(ClientInitializeError::TransportError { error, .. })) => explain_transport(&error, token),
            Ok(Err(error)) => failed(&error.to_string(), token),
            Err(_) => McpError::timed_out(),
        };
        Err(error.before_call())
    }

    pub(super) fn peer(&self) -> &Peer<RoleClient> {
        self.service.peer()
    }

    pub(super) fn explain(&self, error: ServiceError) -> McpError {
        match error {
            ServiceError::McpError(error) if TURNED_DOWN.contains(&error.code) => {
                McpError::NotRun(format!("the MCP server refused{}", quote(Some(&error.message), self.token)))
            }
            ServiceError::McpError(error) => failed(&error.message, self.token),
            ServiceError::TransportSend(error) => explain_transport(&error, self.token),
            ServiceError::TransportClosed => failed("it hung up before it answered", self.token),
            error => failed(&error.to_string(), self.token),
        }
    }
}

fn explain_transport(error: &DynamicTransportError, token: Option<&str>) -> McpError {
    match error.error.downcast_ref::<StreamableHttpError<McpError>>() {
        Some(StreamableHttpError::Client(error)) => error.clone(),
        _ => failed(&error.error.to_string(), token),
    }
}

fn failed(cause: &str, token: Option<&str>) -> McpError {
    McpError::Unknown(format!("the MCP server failed{}", quote(Some(cause), token)))
}
