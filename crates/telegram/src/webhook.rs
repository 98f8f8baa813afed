//! Keeping Postern's webhook set. The updates themselves go to the server.

use std::time::Duration;

use postern_chat::{State, Status, Webhook, kit::now_ms};
use secrecy::ExposeSecret;
use serde::de::IgnoredAny;
use teloxide::payloads::{DeleteWebhook, GetWebhookInfo};
use url::Url;

use crate::{account::Account, api::Failure, connection::Link, findings, method::Call, updates, wire::WebhookInfo};

/// A new webhook is checked soon, and then ever more rarely.
const FIRST_CHECK: Duration = Duration::from_secs(2);
const RAREST_CHECK: Duration = Duration::from_secs(60);

pub(crate) struct Keeper {
    webhook: Webhook,
    /// When this connection set it, in Unix seconds. The secret cannot be read back, so each sets it once.
    set_at: Option<i64>,
    next_check: Duration,
}

impl Keeper {
    pub(crate) fn new(webhook: Webhook) -> Self {
        Self { webhook, set_at: None, next_check: FIRST_CHECK }
    }

    pub(crate) async fn step(&mut self, link: &mut Link) -> Result<(), Failure> {
        if !link.cursor.webhooks.contains(&self.webhook.url) {
            // Saved before it is set, so that no crash leaves a webhook that looks foreign.
            link.cursor.webhooks.push(self.webhook.url.clone());
            link.hand_over(Vec::new(), true);
            return Ok(());
        }
        let status = match (link.bot.webhook_info().await?, self.set_at) {
            (Some(info), _) if !info.url.is_empty() && !link.cursor.webhooks.contains(&info.url) => {
                link.report_foreign_webhook(Some(&info.url));
                return Ok(());
            }
            (Some(info), Some(set_at)) if info.url == self.webhook.url => health(&info, set_at),
            (None, Some(_)) => Status::new(State::Connected),
            _ => self.set(&link.bot).await?,
        };
        link.report(status);
        link.failures = 0;
        link.pause = self.next_check;
        self.next_check = (self.next_check * 2).min(RAREST_CHECK);
        Ok(())
    }

    async fn set(&mut self, bot: &Account) -> Result<Status, Failure> {
        let Ok(url) = Url::parse(&self.webhook.url) else { return Ok(failing("its address is not a URL")) };
        let request = Call::new("setWebhook")
            .with("url", url.as_str())
            .with("secret_token", self.webhook.secret.expose_secret())
            .with("allowed_updates", updates::WANTED);
        let now = now_ms() / 1000;
        match bot.call::<_, IgnoredAny>("webhook", &request).await {
            Ok(_) => self.set_at = Some(now),
            Err(Failure::Refused { description, .. }) => return Ok(failing(&description)),
            Err(failure) => return Err(failure),
        }
        Ok(Status::new(State::Connected))
    }
}

/// Telegram goes on showing its last error after it has recovered, so one counts only while updates wait.
fn health(info: &WebhookInfo, set_at: i64) -> Status {
    if info.pending_update_count > 0 && info.last_error_date.is_some_and(|at| at >= set_at) {
        failing(info.last_error_message.as_deref().unwrap_or("it gave no reason"))
    } else {
        Status::new(State::Connected)
    }
}

fn failing(cause: &str) -> Status {
    Status::because(State::Degraded, findings::webhook_failing(cause))
}

impl Account {
    /// `None` if the server will not say.
    pub(crate) async fn webhook_info(&self) -> Result<Option<WebhookInfo>, Failure> {
        match self.call("webhook", &GetWebhookInfo::new()).await {
            Err(Failure::Refused { .. } | Failure::Unreadable) => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    pub(crate) async fn remove_webhook(&self) -> Result<(), Failure> {
        self.call("webhook", &DeleteWebhook { drop_pending_updates: Some(false) }).await.map(|_: IgnoredAny| ())
    }
}
