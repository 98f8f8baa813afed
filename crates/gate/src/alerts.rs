//! Tells a tenant's own webhook that a bot needs attention.

use std::{sync::Arc, time::Duration};

use backon::{ExponentialBuilder, Retryable};
use postern_cluster::{Budget, Rate};
use postern_store::new_id;
use serde::Serialize;

use crate::{Gate, GateError, LiveBot, Result, to_json};

/// A status that flaps, or that each shard reports, alerts once in this time.
const QUIET: Rate = Rate::Window { limit: 1, per: Duration::from_secs(600) };

/// The body of a call to an alert webhook.
#[derive(Clone, Debug, Serialize)]
struct Alert {
    /// `bot.status`, or `test`.
    #[serde(rename = "type")]
    kind: &'static str,
    tenant: String,
    bot: Option<String>,
    status: Option<String>,
    message: String,
    fix: Option<String>,
}

impl Gate {
    /// Alerts a bot's tenant to its new status, in the background and with retries.
    pub fn alert(self: &Arc<Self>, bot: Arc<LiveBot>, status: String, finding: postern_chat::Finding) {
        let gate = Arc::clone(self);
        tokio::spawn(async move {
            let key = format!("alert:{}:{status}", bot.row.id);
            if gate.cluster.take(&[Budget { key, rate: QUIET }]).await.is_err() {
                return;
            }
            let alert = Alert {
                kind: "bot.status",
                tenant: bot.row.tenant_id.clone(),
                bot: Some(bot.row.name.clone()),
                status: Some(status),
                message: finding.message,
                fix: Some(finding.fix),
            };
            let id = new_id();
            let sent = (|| gate.post_alert(&id, &alert))
                .retry(ExponentialBuilder::new().with_factor(4.0).with_max_times(5))
                .when(|error| !matches!(error, GateError::NotFound(_)))
                .await;
            if let Err(GateError::Refused(cause)) = sent {
                gate.note_incident(&bot, "alert_failed", &cause);
            }
        });
    }

    /// Sends one test alert. [`GateError::Refused`] says why it did not arrive.
    pub async fn test_alert(&self, tenant: &str) -> Result<()> {
        let message = "This is a test of your alert webhook.".to_owned();
        let alert = Alert { kind: "test", tenant: tenant.to_owned(), bot: None, status: None, message, fix: None };
        self.post_alert(&new_id(), &alert).await
    }

    async fn post_alert(&self, id: &str, alert: &Alert) -> Result<()> {
        let tenant = self.store.tenant(&alert.tenant).await?.ok_or(GateError::NotFound("tenant"))?;
        let webhook = self.store.alert_webhook(&tenant)?.ok_or(GateError::NotFound("alert webhook"))?;
        let posted = self.egress.post_signed(&webhook.url, &webhook.secret, id, &to_json(alert)).await;
        posted.map_err(|error| GateError::Refused(error.to_string()))
    }
}
