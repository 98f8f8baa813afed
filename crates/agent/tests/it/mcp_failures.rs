//! The client against servers that do what the SDK's does not.

use postern_agent::mcp::{LONGEST_CALL, McpError, Output};

use crate::mcp::{client, server};
use crate::*;

fn answer(id: usize, result: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "result": result})
}

/// A server with a session, which gives `replies` after its handshake.
fn after_handshake(replies: impl IntoIterator<Item = Canned>) -> Http {
    let hello =
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "serverInfo": {"name": "s", "version": "1"}});
    let handshake = [Canned::new(200, answer(0, hello)).header("Mcp-Session-Id", "s1"), Canned::new(202, "")];
    Http::start(handshake.into_iter().chain(replies).collect::<Vec<_>>())
}

async fn call(http: &Http) -> Result<Output, McpError> {
    let outcome = client().call(&server(http.url()), "wipe", &json!({}), &json!({})).await;
    assert!(http.requests().iter().filter(|request| request.text().contains("tools/call")).count() <= 1);
    outcome
}

async fn list(pages: Vec<Vec<Value>>) -> Result<Vec<ToolSpec>, McpError> {
    let last = pages.len();
    let page = |(id, tools): (usize, _)| {
        let cursor = (id < last).then(|| id.to_string());
        Canned::new(200, answer(id, json!({"tools": tools, "nextCursor": cursor})))
    };
    client().tools(&server(after_handshake((1..).zip(pages).map(page)).url())).await
}

fn tool(name: impl ToString, description: &str) -> Value {
    json!({"name": name.to_string(), "description": description, "inputSchema": {"type": "object"}})
}

#[tokio::test]
async fn reads_every_page_up_to_the_limits() {
    let tools = |names: std::ops::Range<u32>| names.map(|name| tool(name, "")).collect();
    assert_eq!(list(vec![tools(0..150), vec![], tools(150..200)]).await.unwrap().len(), 200);
    for (pages, cause) in [
        (vec![tools(0..150), tools(150..201)], "lists more than 200 tools"),
        (vec![vec![tool("a", &"x".repeat(1 << 20))]], "lists more than 1 MiB of tools"),
        (vec![tools(0..2), tools(1..3)], "lists two tools of the same name"),
        (vec![vec![]; 300], "needs too many requests"),
    ] {
        assert_eq!(list(pages).await, Err(McpError::NotRun(format!("the MCP server {cause}"))));
    }
}

#[tokio::test]
async fn describes_every_kind_of_content() {
    let image = json!({"type": "image", "data": "AQID", "mimeType": "image/png"});
    let text = |text| json!({"type": "text", "text": text});
    for (result, expected) in [
        (
            json!({"content": [text("a\0"), image, text("b")], "structuredContent": {"n": 1}}),
            "a\n[image: image/png]\nb",
        ),
        (json!({"content": [image], "structuredContent": {"n": 1}}), "{\"n\":1}\n[image: image/png]"),
        (json!({"content": [{"type": "resource_link", "uri": "crm://1", "name": "one"}]}), "[link: crm://1]"),
        (json!({"content": []}), ""),
    ] {
        assert_eq!(call(&after_handshake([Canned::new(200, answer(1, result))])).await.unwrap().text, expected);
    }
}

#[tokio::test]
async fn a_failure_is_unknown_only_if_the_tool_may_have_run() {
    let error =
        |code: i32| Canned::new(200, json!({"jsonrpc": "2.0", "id": 1, "error": {"code": code, "message": KEY}}));
    for (reply, may_have_run) in [
        (refusal(401, KEY), false),
        (refusal(404, "Session not found"), false),
        (Canned::new(307, "").header("Location", "/elsewhere"), false),
        (error(-32602), false),
        (error(-32603), true),
        (refusal(502, KEY), true),
        (Canned::new(200, "<html></html>"), true),
        (Canned::events([""; 0]), true),
        (Canned::Endless, true),
    ] {
        let error = call(&after_handshake([reply.clone()])).await.unwrap_err();
        assert_eq!(matches!(error, McpError::Unknown(_)), may_have_run, "{error:?}");
        assert!(!error.to_string().contains(KEY) && !error.to_string().contains("seconds"), "{error}");
        assert!(matches!(call(&Http::start([reply])).await, Err(McpError::NotRun(_))));
    }
}

#[tokio::test]
async fn picks_up_an_answer_whose_stream_was_closed_and_ends_the_session() {
    let closed = Canned::new(200, "id: e1\nretry: 10\ndata: \n\n").header("Content-Type", "text/event-stream");
    let http = after_handshake([closed, Canned::events([answer(1, json!({"content": [], "isError": true}))])]);
    assert!(call(&http).await.unwrap().failed);
    assert_eq!(http.requests()[3].headers["last-event-id"], "e1");
    until_requests(&http, 5).await;
    let last = &http.requests()[4];
    assert_eq!((last.line.as_str(), last.headers["mcp-session-id"].as_str()), ("DELETE /", "s1"));
}

#[tokio::test]
async fn gives_up_on_a_silent_server_in_time() {
    for (http, requests, may_have_run) in
        [(Http::start([Canned::Silence]), 1, false), (after_handshake([Canned::Silence]), 3, true)]
    {
        let (outcome, ()) =
            tokio::join!(call(&http), skip_wait(&http, requests, LONGEST_CALL + Duration::from_secs(1)));
        assert_eq!(matches!(outcome.unwrap_err(), McpError::Unknown(_)), may_have_run);
    }
}
