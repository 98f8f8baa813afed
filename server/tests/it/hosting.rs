//! Sign-up, quotas, rate limits and the staff's model.

use std::time::Duration;

use postern_api::Paging;
use secrecy::ExposeSecret;
use serde_json::json;

use crate::{
    support::{App, HOSTED_KEY, HOSTED_URL, POLICY, Tenant, refusal, typed},
    teams::invite,
};

async fn comes_to(app: &App, tenant: &Tenant<'_>, reason: Option<&str>) {
    let settled = async {
        while app.gate.spent_quota(&tenant.id).await.unwrap() != reason {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(20), settled).await.unwrap();
}

#[tokio::test]
async fn where_sign_up_is_by_invitation_one_invitation_makes_one_tenant() {
    let app = App::start().await;
    let (staff, kim) = (app.staff().await, app.browser(&app.user(1, "Kim").await).await);
    staff.put("/api/v1/staff/hosting", json!({ "sign_up": "invitation", "quotas": {} })).await.expect(200);
    assert_eq!(kim.get("/api/v1/me").await.json()["may_create_tenant"], false);
    kim.post("/api/v1/tenants", json!({ "name": "Mine" })).await.refused(403, "sign_up_closed");
    staff.post("/api/v1/tenants", json!({ "name": "Ours" })).await.expect(201);

    let token = invite(&staff, "/api/v1/staff/invitations", "admin").await;
    kim.post("/api/v1/invitations/accept", json!({ "token": token })).await.refused(422, "invalid_body");
    let named = json!({ "token": token, "tenant_name": "Mine" });
    let made = kim.post("/api/v1/invitations/accept", named.clone()).await.expect(200).json();
    assert_eq!((&made["name"], &made["role"]), (&json!("Mine"), &json!("admin")));
    kim.post("/api/v1/invitations/accept", named).await.refused(400, "invitation_invalid");
}

#[tokio::test]
async fn defaults_bind_every_tenant_without_an_override() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    assert_eq!(tenant.api.quotas().await.unwrap().bots.limit, None);
    let terms = json!({ "sign_up": "open", "quotas": { "bots": 1, "storage_bytes": POLICY.len() + 10 } });
    app.staff().await.put("/api/v1/staff/hosting", terms).await.expect(200);
    let problem = refusal(tenant.api.put_bot("discord", &tenant.settings("discord")).await);
    assert_eq!((problem.status, problem.code.as_str()), (409, "quota_exceeded"));
    assert_eq!(
        refusal(tenant.api.import_list("paid", "tg:user:1".into(), &typed(json!({}))).await).code,
        "quota_exceeded"
    );
    tenant.api.put_bot("telegram", &tenant.settings("telegram")).await.unwrap();

    app.set_quotas(&tenant, json!({ "bots": 2 })).await;
    tenant.api.put_bot("discord", &tenant.settings("discord")).await.unwrap();
    let report = tenant.api.quotas().await.unwrap();
    assert_eq!((report.bots.used, report.bots.limit, report.storage_bytes.used), (2, Some(2), POLICY.len() as u64));
}

#[tokio::test]
async fn a_full_tenant_publishes_twenty_times_an_hour() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    app.set_quotas(&tenant, json!({ "storage_bytes": POLICY.len() })).await;
    let publish = async |number: u32| tenant.api.put_policy(&format!("{POLICY}# {number}\n"), None, false).await;
    for number in 0..20 {
        publish(number).await.unwrap();
    }
    let problem = refusal(publish(20).await);
    assert!(problem.code == "quota_exceeded" && problem.detail.contains("publish again in"), "{problem:?}");
    app.set_quotas(&tenant, json!({ "storage_bytes": 1 << 20 })).await;
    assert_eq!(publish(20).await.unwrap().revision, 22);
}

#[tokio::test]
async fn a_spent_quota_names_itself_and_an_erasure_gives_nothing_back() {
    postern_test_services::clear_of_the_hour();
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    app.spend(&tenant, 1, 100).await;
    tenant.api.erase_person("tg:user:7001".parse().unwrap()).await.unwrap();
    for (quotas, reason) in [
        (json!({ "turns_per_day": 1 }), Some("quota_turns")),
        (json!({ "turns_per_day": 2, "tokens_per_month": 101 }), None),
        (json!({ "tokens_per_month": 100 }), Some("quota_tokens")),
        (json!({ "storage_bytes": 10 }), Some("quota_storage")),
    ] {
        app.set_quotas(&tenant, quotas).await;
        comes_to(&app, &tenant, reason).await;
    }
}

#[tokio::test]
async fn neither_a_new_token_nor_removing_a_bot_gives_turns_or_tokens_back() {
    postern_test_services::clear_of_the_hour();
    let app = App::start().await;
    let tenant = app.tenant("acme").await.with_bot().await;
    app.spend(&tenant, 1, 100).await;
    tenant.world.add_bot("successor", postern_sandbox::Platform::Telegram).unwrap();
    let successor =
        postern_api::BotSettings { token: tenant.world.bot("successor").unwrap().token, ..tenant.settings("telegram") };
    tenant.api.put_bot("telegram", &successor).await.unwrap();
    tenant.api.delete_bot("telegram").await.unwrap();
    tenant.api.put_bot("again", &tenant.settings("telegram")).await.unwrap();

    let report = tenant.api.quotas().await.unwrap();
    assert_eq!((report.turns_per_day.used, report.tokens_per_month.used), (1, 100));
    app.set_quotas(&tenant, json!({ "turns_per_day": 1 })).await;
    comes_to(&app, &tenant, Some("quota_turns")).await;
}

#[tokio::test]
async fn the_staffs_model_needs_a_token_quota_and_shows_tenants_neither_key_nor_url() {
    let app = App::start().await;
    let (tenant, unmetered) = (app.tenant("acme").await.with_bot().await, app.tenant("other").await);
    app.offer_model(&tenant).await;
    assert_eq!(tenant.api.model_offer().await.unwrap().unwrap().models, ["hosted/small"]);
    assert_eq!(unmetered.api.model_offer().await.unwrap(), None);
    assert_eq!(app.store().provider(&unmetered.id, "hosted").await.unwrap(), None);

    let naming = |model| POLICY.replace("main/scripted", model);
    assert_eq!(refusal(unmetered.api.put_policy(&naming("hosted/small"), None, true).await).code, "policy_invalid");
    assert!(refusal(tenant.api.put_policy(&naming("hosted/large"), None, true).await).detail.contains("not on offer"));
    tenant.api.put_policy(&naming("hosted/small"), None, true).await.unwrap();
    let provider = app.store().provider(&tenant.id, "hosted").await.unwrap().unwrap();
    assert_eq!(app.store().provider_key(&provider).unwrap().unwrap().expose_secret(), HOSTED_KEY);

    let failure = "the connection to `staffs-model.invalid` failed";
    app.store().record_incident(&tenant.id, "telegram", "model_failed", failure, 1).await.unwrap();
    for path in ["/providers", "/providers/hosted", "/model-offer", "/audit", "/export", "/incidents"] {
        let text = tenant.raw.get(&tenant.path(path)).await.text;
        assert!(!text.contains("staffs-model") && !text.contains(HOSTED_KEY), "{path}: {text}");
    }
    assert_eq!(refusal(tenant.api.test_provider("hosted", &typed(json!({}))).await).status, 404);
    let lookalike = typed(json!({ "kind": "openai", "base_url": HOSTED_URL }));
    assert!(!tenant.api.put_provider("hosted", &lookalike).await.unwrap().has_key);
    assert!(!app.stored().contains(HOSTED_KEY));
}

#[tokio::test]
async fn too_many_downloads_are_told_when_to_come_back() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    let mut allowed = 0;
    let refused = loop {
        let reply = tenant.raw.get(&tenant.path("/audit.csv")).await;
        if reply.status != 200 {
            break reply;
        }
        allowed += 1;
    };
    refused.refused(429, "rate_limited");
    assert!(allowed >= 60 && refused.header("retry-after").parse::<u8>().unwrap() > 0);
    tenant.api.audit(&Paging::default()).await.unwrap();
}
