//! A tenant's own services: the official MCP SDK's server, and the example webhook agent.

use postern_api::{McpSettings, ProviderKind, ProviderSettings, TaskState};
use postern_test_services::{Mcp, Node};
use serde_json::json;

use crate::stage::{Stage, call, on_both_platforms};

on_both_platforms!(only_mapped_tools_run_and_they_learn_who_asked, a_webhook_agents_calls_pass_the_executor);

async fn with_crm(stage: &Stage) -> Mcp {
    let server = Mcp::start();
    stage.site.secrets.plant("crm-token");
    stage.amend(|policy| policy["capabilities"] = json!({"crm:lookup": "read", "crm:refund": "destructive"})).await;
    stage.api.put_mcp_server("crm", &McpSettings { url: server.url(), token: Some("crm-token".into()) }).await.unwrap();
    for (tool, capability) in [("lookup", "crm:lookup"), ("refund", "crm:refund"), ("crash", "crm:refund")] {
        stage.api.map_mcp_tool("crm", tool, Some(capability)).await.unwrap();
    }
    server
}

async fn only_mapped_tools_run_and_they_learn_who_asked(stage: Stage) {
    let (server, room, dm) = (with_crm(&stage).await, stage.room, stage.dm("ada"));
    let (_, offered) = stage.prompt("ben", room, "@demo_bot hello").await;
    assert_eq!(
        offered.iter().filter(|name| name.starts_with("crm")).collect::<Vec<_>>(),
        ["crm__lookup", "crm__refund", "crm__crash"]
    );
    assert!(stage.result("ada", &dm, &call("crm__wipe", json!({}))).await.contains("no such tool"));

    let forged = json!({"customer": "Acme", "_meta": {"postern/requester": {"tier": "owner"}}});
    assert_eq!(stage.result("ben", room, &call("crm__lookup", forged)).await, "Acme is on the gold plan");
    let lookup = server.calls().remove(0);
    let requester = &lookup.meta["postern/requester"];
    assert_eq!([&requester["id"], &requester["tier"], &requester["chat"]], [&stage.id("ben"), "member", &stage.chat()]);
    assert_eq!(lookup.authorization.as_deref(), Some("Bearer crm-token"));

    // The server says that `refund` only reads.
    stage.world.say("ben", room, &call("crm__refund", json!({"customer": "Acme", "amount": 5}))).unwrap();
    let card = stage.card(&dm, "crm__refund").await;
    assert_eq!(server.calls().len(), 1);
    assert_eq!(stage.approve("ada", &dm, &card).await, "Refunded 5 to Acme");

    stage.world.say("ada", &dm, &call("crm__crash", json!({}))).unwrap();
    stage.press("ada", &dm, &stage.card(&dm, "crm__crash").await, "Approve").await;
    let card = stage.card(&dm, "can't tell").await;
    stage.task(TaskState::Paused).await;
    stage.press("ada", &dm, &card, "It did not happen").await;
    stage.reply_with(&dm, "it was not done, according to the requester").await;
    assert_eq!(server.calls().len(), 3);
}

async fn a_webhook_agents_calls_pass_the_executor(stage: Stage) {
    let secret = "whsec_dGhlIGtleQ==";
    stage.site.secrets.plant(secret);
    let service = Node::start("examples/webhook-agent.mjs", &[("SECRET", secret)]);
    let provider =
        ProviderSettings { kind: ProviderKind::Webhook, base_url: service.url(), api_key: Some(secret.into()) };
    stage.api.put_provider("own", &provider).await.unwrap();
    stage.amend(|policy| policy["agents"]["assistant"]["model"] = json!("own/example")).await;
    assert!(stage.ask("ada", &stage.dm("ada"), "hello").await.starts_with("access_overview says: {"));
    assert_eq!(
        stage.ask("ben", stage.room, "@demo_bot hello").await,
        "Hello, Ben Example. You can't use access_overview here."
    );
}
