//! Secrets go in, and come out of no route, file or log.

use postern_api::{McpSettings, Paging};
use postern_policy::Platform;
use postern_store::accounts::Role;
use postern_test_services::Mcp;
use secrecy::ExposeSecret;
use serde_json::json;

use crate::{
    description::operations,
    support::{App, OWNER, dm, logged},
};

#[tokio::test]
async fn no_secret_is_returned_logged_or_stored_in_the_clear() {
    let app = App::start().await;
    let tenant = app.tenant("secretive").await.with_bot().await;
    let browser = tenant.member(1, Role::Admin).await;
    tenant.api.put_bot("discord", &tenant.settings("discord")).await.unwrap();
    tenant.api.add_sandbox_bot("demo", Platform::Telegram).await.unwrap();
    tenant.decide(dm(1, OWNER, "hello")).await;
    let (mcp, mcp_token) = (Mcp::start(), "the-token-of-the-mcp-server".to_owned());
    tenant.api.put_mcp_server("crm", &McpSettings { url: mcp.url(), token: Some(mcp_token.clone()) }).await.unwrap();
    let mut secrets = vec![
        mcp_token,
        tenant.token.clone(),
        tenant.settings("discord").token,
        tenant.settings("telegram").token,
        app.store().bot_token(&tenant.stored_bot("demo").await).unwrap().expose_secret().to_owned(),
        tenant.world.api_key(),
        tenant.webhook().await.1,
        tenant.api.put_alert_webhook("https://alerts.invalid").await.unwrap().secret,
        tenant.api.create_owner_code("telegram").await.unwrap().code,
    ];
    secrets.extend(browser.cookies.lock().values().cloned());

    let mut returned = browser.put(&tenant.path("/sandbox"), json!({})).await.expect(200).text;
    let staff = app.staff().await;
    for (method, path, _) in operations(&app).await {
        if method == "GET" && !path.ends_with("/events") {
            for name in ["discord", "telegram", "demo", "main"] {
                let path = path.replace("{tenant}", &tenant.id).replace("{name}", name);
                returned += &if path.contains("/staff/") { &staff } else { &browser }.get(&path).await.text;
            }
        }
    }
    assert!(
        returned.contains("demo_bot")
            && returned.contains(&tenant.api.audit(&Paging::default()).await.unwrap().items[0].id)
    );
    for (place, text) in [("a reply", &returned), ("the log", &logged()), ("the database", &app.stored())] {
        assert_eq!(secrets.iter().find(|secret| text.contains(*secret)), None, "in {place}");
    }
    assert!(!returned.contains(&app.store().tenant(&tenant.id).await.unwrap().unwrap().sandbox_key));
}

#[tokio::test]
async fn a_refusal_does_not_repeat_the_secret_that_was_sent() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    let secret = "4242:mistaken-secret-0123456789-0123456789";
    for (path, body) in [
        ("/bots/nova", json!({ "platform": "telegram", "token": secret })),
        ("/bots/nova", json!({ "platform": "discord", "token": secret })),
        ("/providers/main", json!({ "kind": "openai", "base_url": format!("https://{secret}@models.invalid") })),
        ("/providers/main", json!({ "kind": "openai", "base_url": "https://models.invalid", "key": secret })),
        ("/mcp-servers/crm", json!({ "url": format!("https://{secret}@crm.invalid") })),
        ("/mcp-servers/crm", json!({ "url": "https://crm.invalid", "token": format!("Bearer {secret}") })),
        ("/alert-webhook", json!({ "url": format!("ftp://alerts.invalid/{secret}") })),
    ] {
        let refusal = tenant.raw.put(&tenant.path(path), body).await.expect(422).text;
        assert!(!refusal.contains(secret), "{refusal}");
    }
    assert!(!logged().contains(secret));
}
