//! The model that staff offer to tenants.

use postern_store::{Actor, hosting::Quotas, providers::Settings};
use postern_test_services::{Canned, Http};
use serde_json::json;

use crate::rig::Site;

#[tokio::test]
async fn what_it_says_in_refusing_is_not_quoted_to_the_tenant() {
    let refusal = json!({ "error": { "message": "The account org-staff has no credit" } });
    let (site, endpoint) = (Site::local().await, Http::start([Canned::new(402, refusal)]));
    let postern = site.start("serve").await;
    let (tenant, store) = (site.tenant("acme", &postern).await, site.store().await);
    let (staff, url) = (Actor::staff("a test"), endpoint.url());
    let settings = Settings { kind: "openai", base_url: &url, api_key: None };
    store.put_hosted_model(settings, &["small".into()], &staff).await.unwrap();
    let quotas = Quotas { tokens_per_month: Some(100_000), ..Quotas::default() };
    store.set_quota_overrides(tenant.api.id(), quotas, &staff).await.unwrap();
    tenant.publish(&tenant.policy().replace("model: main/scripted,", "model: hosted/small,")).await;
    tenant.connect("telegram").await;

    tenant.ask("ada", "telegram-dm-ada", "hello").await;
    let told = tenant.incident("model_fell_back").await.detail;
    assert!(told.contains("the hosted model answered 402") && !told.contains("org-staff"), "{told}");
}
