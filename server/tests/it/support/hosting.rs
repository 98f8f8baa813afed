use postern_policy::Event;
use serde_json::{Value, json};

use super::{App, Tenant, typed};

/// Nothing ever connects to it.
pub const HOSTED_URL: &str = "https://staffs-model.invalid/v1";
pub const HOSTED_KEY: &str = "sk-the-staffs-key";

impl App {
    pub async fn set_quotas(&self, tenant: &Tenant<'_>, quotas: Value) {
        self.staff().await.put(&format!("/api/v1/staff/tenants/{}/quotas", tenant.id), quotas).await.expect(200);
    }

    /// Offers `hosted/small`, and gives `tenant` the token quota that it needs to use it.
    pub async fn offer_model(&self, tenant: &Tenant<'_>) {
        let model = json!({ "kind": "openai", "base_url": HOSTED_URL, "api_key": HOSTED_KEY, "models": ["small"] });
        self.staff().await.put("/api/v1/staff/model", model).await.expect(200);
        self.set_quotas(tenant, json!({ "tokens_per_month": 1000 })).await;
    }

    /// Logs events as the gate does under the revision in force, and gives the decisions' ids.
    pub async fn log(&self, tenant: &Tenant<'_>, events: impl IntoIterator<Item = Value>) -> Vec<String> {
        let head = self.gate.head(&tenant.id).await.unwrap();
        let bot = self.gate.live_bot(tenant.stored_bot("telegram").await).unwrap();
        let rows = Vec::from_iter(events.into_iter().map(|event| {
            let event: Event = typed(event);
            let ruling = head.policy().unwrap().decide(&event, chrono::Utc::now());
            bot.record_of(head.number, &event, &ruling)
        }));
        self.store().record_decisions(&rows).await.unwrap();
        rows.into_iter().map(|row| row.id).collect()
    }
}
