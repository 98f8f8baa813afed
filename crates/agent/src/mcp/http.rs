//! Carries `rmcp`'s requests through the guarded client.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use futures_util::stream::{BoxStream, StreamExt};
use postern_egress::{Egress, Incoming, NoReply};
use reqwest::header::{ACCEPT, AUTHORIZATION, HeaderName, HeaderValue};
use reqwest::{Method, Request, StatusCode, Url};
use rmcp::model::ClientJsonRpcMessage;
use rmcp::transport::streamable_http_client::{
    SseError, StreamableHttpClient, StreamableHttpError, StreamableHttpPostResponse,
};
use secrecy::SecretString;
use serde_json::{Value, json};
use sse_stream::Sse;

use super::{LONGEST_CALL, McpError, Server};
use crate::call::{pasted, secret_header, set_json};
use crate::failure::quote_body;

const SESSION_ID: &str = "mcp-session-id";

/// A server could else keep a session busy with endless pages, pings or reconnections.
const MOST_REQUESTS: u32 = 256;

/// A shorter token may also be a word that the server means to say.
const SHORTEST_HIDDEN_TOKEN: usize = 16;

type Headers = HashMap<HeaderName, HeaderValue>;
type Events = BoxStream<'static, Result<Sse, SseError>>;
type Outcome<T> = Result<T, StreamableHttpError<McpError>>;

/// The HTTP side of one session.
#[derive(Clone)]
pub(super) struct Guarded {
    egress: Egress,
    url: Url,
    token: Option<SecretString>,
    requests: Arc<AtomicU32>,
}

impl Guarded {
    pub(super) fn new(egress: &Egress, server: &Server) -> Result<Self, McpError> {
        let url = egress.check_url(&server.url).map_err(|error| McpError::NotRun(error.to_string()))?;
        Ok(Self { egress: egress.clone(), url, token: server.token.clone(), requests: Arc::default() })
    }

    fn token(&self) -> Option<&str> {
        pasted(self.token.as_ref())
    }

    fn request(&self, method: Method, session: Option<&str>, headers: Headers) -> Outcome<Request> {
        let not_run = |cause: &str| StreamableHttpError::Client(McpError::NotRun(cause.to_owned()));
        if self.requests.fetch_add(1, Ordering::Relaxed) >= MOST_REQUESTS {
            return Err(not_run("the MCP server needs too many requests"));
        }
        let mut request = Request::new(method, self.url.clone());
        *request.timeout_mut() = Some(LONGEST_CALL);
        request.headers_mut().extend(headers);
        request.headers_mut().insert(ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
        if let Some(token) = self.token() {
            let value = secret_header(&format!("Bearer {token}"));
            let value =
                value.ok_or_else(|| not_run("the token holds a character that no token has; paste it again"))?;
            request.headers_mut().insert(AUTHORIZATION, value);
        }
        request
            .headers_mut()
            .extend(session.and_then(secret_header).map(|id| (HeaderName::from_static(SESSION_ID), id)));
        Ok(request)
    }

    /// Gives only a success.
    async fn open(&self, request: Request) -> Outcome<Incoming> {
        let failed = |cause, maybe_handled| {
            StreamableHttpError::Client(if maybe_handled { McpError::Unknown(cause) } else { McpError::NotRun(cause) })
        };
        let incoming = self.egress.open(request).await;
        let incoming = incoming.map_err(|NoReply { cause, maybe_handled }| failed(cause.to_string(), maybe_handled))?;
        let status = incoming.status();
        if status.is_success() {
            return Ok(incoming);
        }
        let said = incoming.whole().await.map(|reply| quote_body(&reply.body, self.token())).unwrap_or_default();
        let advice = if status == StatusCode::UNAUTHORIZED { " (check the token)" } else { "" };
        // A proxy may give up, with 408 or 499, on a request that it has passed on.
        let maybe_handled = !status.is_client_error() || matches!(status.as_u16(), 408 | 499);
        Err(failed(format!("the MCP server answered {status}{said}{advice}"), maybe_handled))
    }

    /// A server may echo the token, and what it says goes to logs and models.
    fn hide_token(&self, said: String) -> String {
        match self.token() {
            Some(token) if token.len() >= SHORTEST_HIDDEN_TOKEN => said.replace(token, "[token]"),
            _ => said,
        }
    }

    fn events(&self, incoming: Incoming) -> Events {
        let this = self.clone();
        let events = incoming.events().map(move |event| match event {
            Ok(event) => Ok(Sse { data: event.data.map(|data| this.hide_token(data)), ..event }),
            Err(error) => Err(SseError::Body(error.into())),
        });
        events.boxed()
    }
}

impl StreamableHttpClient for Guarded {
    type Error = McpError;

    async fn post_message(
        &self,
        _: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        _: Option<String>,
        headers: Headers,
    ) -> Outcome<StreamableHttpPostResponse> {
        let mut body = json!(message);
        // `rmcp` adds this to every request, and nobody reads the progress.
        if let Some(Value::Object(meta)) = body.pointer_mut("/params/_meta") {
            meta.shift_remove("progressToken");
        }
        let mut request = self.request(Method::POST, session.as_deref(), headers)?;
        set_json(&mut request, &body);
        let incoming = self.open(request).await?;
        let session = incoming.headers().get(SESSION_ID).and_then(|id| id.to_str().ok()).map(str::to_owned);
        if !matches!(message, ClientJsonRpcMessage::Request(_)) {
            return Ok(StreamableHttpPostResponse::Accepted);
        }
        if incoming.has_events() {
            return Ok(StreamableHttpPostResponse::Sse(self.events(incoming), session));
        }
        let unknown = |cause| StreamableHttpError::Client(McpError::Unknown(cause));
        let reply = incoming.whole().await.map_err(|error| unknown(error.to_string()))?;
        let answer = serde_json::from_str(&self.hide_token(String::from_utf8_lossy(&reply.body).into_owned()));
        let answer = answer.map_err(|_| unknown("the reply is not an MCP server's; check the URL".to_owned()))?;
        Ok(StreamableHttpPostResponse::Json(answer, session))
    }

    async fn delete_session(&self, _: Arc<str>, session: Arc<str>, _: Option<String>, headers: Headers) -> Outcome<()> {
        // A server is free to keep its sessions.
        let _ = self.egress.open(self.request(Method::DELETE, Some(&session), headers)?).await;
        Ok(())
    }

    /// Only picks up an answer whose stream was closed early, which does not send its request again.
    async fn get_stream(
        &self,
        _: Arc<str>,
        session: Option<Arc<str>>,
        last_event: Option<String>,
        _: Option<String>,
        mut headers: Headers,
    ) -> Outcome<Events> {
        let last_event =
            last_event.and_then(|id| id.parse().ok()).ok_or(StreamableHttpError::ServerDoesNotSupportSse)?;
        headers.insert(HeaderName::from_static("last-event-id"), last_event);
        let incoming = async { self.open(self.request(Method::GET, session.as_deref(), headers)?).await };
        // Whatever goes wrong here, the request itself was sent.
        let incoming = incoming.await.ok().filter(Incoming::has_events);
        Ok(self.events(incoming.ok_or(StreamableHttpError::UnexpectedEndOfStream)?))
    }
}
