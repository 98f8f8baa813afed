//! The OpenAPI document and the policy's JSON Schema.

use std::collections::BTreeSet;

use postern_store::{Actor, cards::Kind};
use serde_json::{Value, json};

use crate::support::{App, GROUP, OWNER, dm, joined_group};

async fn document(app: &App) -> Value {
    app.visitor().get("/api/v1/openapi.json").await.expect(200).json()
}

/// The method, path and description of every route.
pub async fn operations(app: &App) -> Vec<(String, String, Value)> {
    let mut operations = Vec::new();
    for (path, item) in document(app).await["paths"].as_object().unwrap() {
        for (method, operation) in item.as_object().unwrap().iter().filter(|(key, _)| *key != "parameters") {
            operations.push((method.to_uppercase(), path.clone(), operation.clone()));
        }
    }
    operations
}

#[tokio::test]
async fn the_description_is_whole() {
    let app = App::start().await;
    let (document, mut ids) = (document(&app).await, BTreeSet::new());
    for reference in document.to_string().split(r##""$ref":"#"##).skip(1) {
        let target = reference.split('"').next().unwrap();
        assert!(document.pointer(target).is_some(), "{target}");
    }
    assert_eq!(document["paths"]["/api/v1/tenants/{tenant}/policy"]["put"]["parameters"][1]["name"], "If-Match");
    for (method, path, operation) in operations(&app).await {
        assert!(
            operation["summary"].is_string() && ids.insert(operation["operationId"].to_string()),
            "{method} {path}"
        );
        let mut responses = operation["responses"].as_object().unwrap().values();
        assert!(responses.all(|response| response["description"].is_string()), "{method} {path}");
        let declared = [&document["paths"][&path], &operation].map(|of| of["parameters"].as_array().cloned());
        let in_path = declared.into_iter().flatten().flatten().filter(|parameter| parameter["in"] == "path");
        let names: BTreeSet<_> =
            in_path.map(|parameter| format!("{{{}}}", parameter["name"].as_str().unwrap())).collect();
        assert_eq!(names, path.split('/').filter(|part| part.starts_with('{')).map(Into::into).collect(), "{path}");
    }
}

#[tokio::test]
async fn every_read_answers_as_it_is_described() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    let (staff, document) = (app.staff().await, document(&app).await);
    tenant.deliver(joined_group(GROUP, "Club", "member")).await.expect(200);
    tenant.deliver(json!({ "update_id": 2, "message": "unreadable" })).await.expect(200);
    let decision = tenant.decide(dm(3, OWNER, "hello")).await;
    let task = app.waiting_task(&tenant, 4, OWNER, Kind::Ask).await.task;
    tenant.api.create_owner_code("telegram").await.unwrap();
    tenant.api.put_alert_webhook("https://alerts.invalid").await.unwrap();
    tenant.raw.put(&tenant.path("/lists/paid/tg:user:5"), json!({})).await.expect(200);
    tenant.api.put_document("faq", "hours.md", "Open late.".into()).await.unwrap();
    tenant.api.put_context("rota", None, "Kim is on call.".into()).await.unwrap();
    app.store().heartbeat("worker", "one", false).await.unwrap();

    app.offer_model(&tenant).await;
    let proposal = app.store().propose((&tenant.id, "someone"), "more", "{}", &Actor::named("someone")).await.unwrap();

    let mut checked = 0;
    for (_, template, operation) in operations(&app).await.into_iter().filter(|(method, ..)| method == "GET") {
        let Some(schema) = operation.pointer("/responses/200/content/application~1json/schema") else { continue };
        let path = [
            ("{tenant}", tenant.id.as_str()),
            ("bots/{name}", "bots/telegram"),
            ("providers/{name}", "providers/main"),
            ("lists/{name}", "lists/paid"),
            ("{collection}/{document}", "faq/hours.md"),
            ("places/{name}", "places/general"),
            ("decisions/{id}", &format!("decisions/{}", decision.id)),
            ("tasks/{id}", &format!("tasks/{task}")),
            ("proposals/{id}", &format!("proposals/{}", proposal.as_ref().unwrap())),
            ("tenants/{id}", &format!("tenants/{}", tenant.id)),
            ("chats/{id}", &format!("chats/tg:chat:{GROUP}")),
            ("{from}/diff/{to}", "0/diff/1"),
            ("{id}", "1"),
        ]
        .into_iter()
        .fold(template.clone(), |path, (from, to)| path.replace(from, to));
        let body = if path.contains("/staff/") { &staff } else { &tenant.raw }.get(&path).await.expect(200).json();
        let schema = json!({ "allOf": [schema], "components": document["components"] });
        assert_eq!(jsonschema::validate(&schema, &body).map_err(|error| error.to_string()), Ok(()), "{template}");
        checked += 1;
    }
    assert!(checked > 25, "{checked}");
}

#[tokio::test]
async fn the_published_schema_and_the_server_agree_on_a_policy_and_on_a_slip() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    let schema = app.visitor().get("/api/v1/policy.schema.json").await.expect(200).json();
    for (tier, valid) in [("owner", true), ("boss", false)] {
        let policy = json!({ "version": 1, "people": { "tg:user:1": { "tier": tier } } });
        assert_eq!(jsonschema::is_valid(&schema, &policy), valid);
        assert_eq!(tenant.api.put_policy(&policy.to_string(), None, true).await.is_ok(), valid);
    }
}
