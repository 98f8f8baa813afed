//! Export, erasure and deletion.

use postern_api::Paging;
use postern_store::cards::Kind;
use serde_json::Value;

use crate::support::{App, MEMBER, OWNER, STRANGER, Tenant, dm, in_group, refusal};

async fn export(tenant: &Tenant<'_>) -> String {
    tenant.raw.get(&tenant.path("/export")).await.expect(200).text
}

#[tokio::test]
async fn an_export_is_whole_and_holds_no_secret_and_nothing_of_another_tenant() {
    let app = App::start().await;
    let (tenant, other) = (app.tenant("acme").await.with_bot().await, app.tenant("other").await.with_bot().await);
    app.waiting_task(&tenant, 1, MEMBER, Kind::Ask).await;
    app.log(&tenant, (0..1100).map(|_| in_group(OWNER, "ours"))).await;
    app.log(&other, [in_group(OWNER, "theirs alone")]).await;
    let alerts = tenant.api.put_alert_webhook("https://alerts.invalid/secret-path").await.unwrap();

    let text = export(&tenant).await;
    let lines: Vec<Value> = text.lines().map(|line| line.parse().unwrap()).collect();
    let rows = |table| lines.iter().filter(|line| line["table"] == table).count();
    assert_eq!(["tenants", "revisions", "bots", "tasks", "cards", "decisions"].map(rows), [1, 1, 1, 1, 1, 1101]);
    assert_eq!(lines.last().unwrap()["end"], true);
    let (token, key, webhook) = (tenant.settings("telegram").token, tenant.world.api_key(), tenant.webhook().await.1);
    for secret in [&token, &key, &webhook, &tenant.token, &alerts.secret, "secret-path", "theirs alone", &other.id] {
        assert!(!text.contains(secret), "{secret}");
    }
}

#[tokio::test]
async fn an_erased_person_is_left_only_in_the_policy_and_the_audit_log() {
    let app = App::start().await;
    let (tenant, other) = (app.tenant("acme").await.with_bot().await, app.tenant("other").await.with_bot().await);
    app.waiting_task(&tenant, 1, MEMBER, Kind::Ask).await;
    tenant.decide(dm(2, OWNER, "mine stays")).await;
    other.decide(dm(1, MEMBER, "elsewhere")).await;
    tenant.api.import_list("paid", "tg:user:7002\ntg:user:70021".into(), &Default::default()).await.unwrap();

    let erasure = tenant.api.erase_person("tg:user:7002".parse().unwrap()).await.unwrap();
    assert_eq!(
        Vec::from_iter(erasure.erased.keys()),
        ["cards", "decisions", "inbox", "list_entries", "outbox", "tasks"]
    );
    let text = export(&tenant).await;
    for line in text
        .lines()
        .filter(|line| ["user:7002\"", "user:7002:", "\\\"7002\\\"", "refund"].iter().any(|trace| line.contains(trace)))
    {
        let line: Value = line.parse().unwrap();
        assert!(line["table"] == "revisions" || line["table"] == "audit", "{line}");
    }
    assert!(
        text.contains("mine stays") && text.contains("tg:user:70021") && export(&other).await.contains("elsewhere")
    );
}

#[tokio::test]
async fn a_deleted_tenant_is_gone_with_its_webhook_and_holds_up_nobodys_log() {
    let app = App::start().await;
    let (tenant, other) = (app.tenant("acme").await.with_bot().await, app.tenant("other").await.with_bot().await);
    app.waiting_task(&tenant, 1, MEMBER, Kind::Ask).await;
    let (bot, (webhook, _)) = (app.gate.live_bot(tenant.stored_bot("telegram").await).unwrap(), tenant.webhook().await);
    assert_eq!(refusal(tenant.api.delete_tenant("other").await).status, 422);
    tenant.api.delete_tenant("acme").await.unwrap();

    assert_eq!(refusal(tenant.api.audit(&Paging::default()).await).status, 401);
    app.visitor().post(&webhook, dm(2, OWNER, "hi")).await.expect(401);
    assert!(format!("{:?}", tenant.world.record()).contains("deleteWebhook"));
    let listed = app.staff().await.get("/api/v1/staff/tenants").await.text;
    assert!(listed.contains(&other.id) && !listed.contains(&tenant.id));

    app.gate.note_incident(&bot, "late", "from a worker that had not heard yet");
    assert_eq!(other.decide(dm(1, STRANGER, "hi")).await.outcome, "ignore");
    app.gate.note_incident(&app.gate.live_bot(other.stored_bot("telegram").await).unwrap(), "next", "");
    while other.api.incidents().await.unwrap().is_empty() {
        app.gate.flush_log().await;
    }
}
