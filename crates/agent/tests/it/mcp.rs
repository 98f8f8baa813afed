//! The client against the official SDK's server.

use postern_agent::mcp::{Mcp, McpError, Output, Server};
use postern_test_services::{Mcp as Sdk, McpCall};

use crate::*;

pub fn client() -> Mcp {
    Mcp::new(Egress::new(true).unwrap())
}

pub fn server(url: String) -> Server {
    Server { url, token: Some(KEY.into()) }
}

#[tokio::test]
async fn lists_and_calls_tools_with_and_without_sessions() {
    let sdk = Sdk::start();
    for server in [sdk.url(), sdk.stateless_url()].map(server) {
        let tools = client().tools(&server).await.unwrap();
        let names: Vec<_> = tools.iter().map(|tool| tool.name.as_str()).collect();
        assert_eq!(names, ["lookup", "refund", "wipe", "broken", "crash"]);
        assert_eq!(tools[1].parameters["required"], json!(["customer", "amount"]));

        let arguments = json!({"customer": "Acme", "amount": 5});
        let meta = json!({"postern/requester": {"id": "1", "tier": "owner"}, "postern/chat": null});
        let output = client().call(&server, "refund", &arguments, &meta).await;
        assert_eq!(output, Ok(Output { text: "Refunded 5 to Acme".into(), failed: false }));
        let authorization = Some(format!("Bearer {KEY}"));
        assert_eq!(sdk.calls().pop(), Some(McpCall { name: "refund".into(), arguments, meta, authorization }));

        let broken = client().call(&server, "broken", &json!({}), &json!({})).await;
        assert_eq!(broken, Ok(Output { text: "The ledger is locked".into(), failed: true }));
        assert!(client().call(&server, "absent", &json!({}), &json!({})).await.unwrap().failed);
        let echo = client().call(&server, "lookup", &json!({"customer": KEY}), &json!({})).await.unwrap();
        assert_eq!(echo.text, "[token] is on the gold plan");
    }
    assert_eq!(sdk.calls().len(), 6);
}

#[tokio::test]
async fn a_dropped_call_is_unknown_at_once_and_not_sent_again() {
    let sdk = Sdk::start();
    for server in [sdk.url(), sdk.stateless_url()].map(server) {
        let error = client().call(&server, "crash", &json!({}), &json!({})).await.unwrap_err();
        assert!(matches!(&error, McpError::Unknown(cause) if !cause.contains("seconds")), "{error:?}");
    }
    assert_eq!(sdk.calls().len(), 2);
}

#[tokio::test]
async fn a_call_that_cannot_be_sent_is_not_run() {
    let sdk = Sdk::start();
    let guarded = Mcp::new(Egress::new(false).unwrap());
    for (client, server, arguments, cause) in [
        (guarded, server(sdk.url()), json!({}), "not a public address"),
        (client(), server(sdk.url() + "/absent"), json!({}), "answered 404 Not Found"),
        (client(), server(sdk.url()), json!("{oops"), "arguments must be a JSON object"),
        (client(), Server { url: sdk.url(), token: Some("a\nb".into()) }, json!({}), "paste it again"),
    ] {
        let error = client.call(&server, "wipe", &arguments, &json!({})).await.unwrap_err();
        assert!(matches!(&error, McpError::NotRun(said) if said.contains(cause)), "{error:?}");
    }
    assert_eq!(sdk.calls(), []);
}
