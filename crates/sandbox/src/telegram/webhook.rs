//! Webhooks: setting them, and delivering to them.

use std::{sync::Arc, time::Duration};

use actix_web::{rt, web};
use serde_json::json;
use tokio::sync::watch;
use url::{Host, Url};

use super::{Account, api::Call, refusal};
use crate::{
    Event, clock,
    exchange::Outcome,
    json::{flag, text, without_nulls},
    registry::Bearer,
    spec::Specs,
    state::State,
};

const FIRST_RETRY: Duration = Duration::from_millis(250);
const LAST_RETRY: Duration = Duration::from_secs(4);
const TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct Webhook {
    pub url: String,
    /// When the last delivery failed, in Unix seconds, and why.
    pub last_error: Option<(i64, String)>,
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}

fn drop_pending(account: &mut Account, call: &Call) {
    if flag(call.parameters, "/drop_pending_updates") == Some(true) {
        account.updates = Default::default();
    }
}

/// A public URL is accepted on Telegram's terms, but never called.
pub fn set(state: &mut State, call: &Call) -> Outcome {
    let (address, secret) = (text(call.parameters, "/url"), text(call.parameters, "/secret_token"));
    if address.is_empty() {
        return delete(state, call);
    }
    let url = Url::parse(address).map_err(|_| refusal(400, "invalid webhook URL specified"))?;
    if url.scheme() != "https" && !(url.scheme() == "http" && is_loopback(&url)) {
        return Err(refusal(400, "bad webhook: An HTTPS URL must be provided for webhook"));
    } else if !is_loopback(&url) && !matches!(url.port_or_known_default(), Some(443 | 80 | 88 | 8443)) {
        return Err(refusal(400, "bad webhook: Webhook can be set up only on ports 80, 88, 443 or 8443"));
    } else if secret.len() > 256 || !secret.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-') {
        return Err(refusal(400, "secret token contains unallowed characters"));
    }
    let account = state.telegram_account(call.bot);
    drop_pending(account, call);
    account.set_allowed_updates(call.parameters);
    account.webhook = Some(Webhook { url: address.to_owned(), last_error: None });
    let receiver = account.replace_receiver();
    if is_loopback(&url) {
        let courier = Courier { bearer: call.bearer.clone(), url, secret: secret.to_owned(), receiver };
        rt::spawn(courier.run(account.changes.subscribe(), call.shared.specs.clone()));
    }
    Ok(true.into())
}

pub fn delete(state: &mut State, call: &Call) -> Outcome {
    let account = state.telegram_account(call.bot);
    drop_pending(account, call);
    if account.webhook.take().is_some() {
        account.replace_receiver();
    }
    Ok(true.into())
}

pub fn info(state: &mut State, call: &Call) -> Outcome {
    let account = state.telegram_account(call.bot);
    let webhook = account.webhook.as_ref();
    let (date, message) = webhook.and_then(|webhook| webhook.last_error.clone()).unzip();
    Ok(without_nulls(json!({
        "url": webhook.map_or("", |webhook| &webhook.url), "has_custom_certificate": false,
        "pending_update_count": account.updates.len(), "last_error_date": date, "last_error_message": message,
        "allowed_updates": Some(&account.allowed_updates).filter(|kinds| !kinds.is_empty()),
    })))
}

/// Posts a bot's updates in order, each until it is taken, for as long as its webhook stands.
struct Courier {
    bearer: Bearer,
    url: Url,
    secret: String,
    receiver: u64,
}

impl Courier {
    async fn run(self, mut changes: watch::Receiver<()>, specs: Option<Arc<Specs>>) -> Option<()> {
        // Neither a proxy nor a redirect may lead a delivery away from this machine.
        let client = reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none()).timeout(TIMEOUT);
        let client = client.build().ok()?;
        let mut pause = FIRST_RETRY;
        loop {
            let Some((id, update)) = self.with_account(|account| account.pending().next())? else {
                changes.changed().await.ok()?;
                continue;
            };
            let mut request = client.post(self.url.clone()).json(&update);
            if !self.secret.is_empty() {
                request = request.header("X-Telegram-Bot-Api-Secret-Token", &self.secret);
            }
            if let Some(specs) = specs.clone() {
                let problems = web::block(move || specs.check_update(&update)).await.ok()?;
                self.bearer.world.lock().note_violations(&self.bearer.user, "webhook", problems);
            }
            let status = request.send().await.ok().map(|response| response.status().as_u16());
            if self.settle(id, status)? {
                pause = FIRST_RETRY;
            } else {
                tokio::time::sleep(pause).await;
                pause = LAST_RETRY.min(pause * 2);
            }
        }
    }

    /// Takes note of an attempt, and says whether the update was taken.
    fn settle(&self, update: i64, status: Option<u16>) -> Option<bool> {
        let taken = matches!(status, Some(200..300));
        let standing = self.with_account(|account| {
            if taken {
                let is_first = account.updates.iter().next().is_some_and(|(id, _)| *id == update);
                account.updates.forget_oldest(is_first.into());
            } else if let Some(webhook) = &mut account.webhook {
                let wrong = status.map(|status| format!("Wrong response from the webhook: {status}"));
                webhook.last_error = Some((clock::now() / 1000, wrong.unwrap_or("Connection refused".to_owned())));
            }
        });
        self.bearer.world.lock().note(Event::Webhook { bot: self.bearer.user.name.clone(), update, status });
        standing.map(|()| taken)
    }

    /// Runs `action` unless the webhook was replaced or the token revoked.
    fn with_account<T>(&self, action: impl FnOnce(&mut Account) -> T) -> Option<T> {
        let mut state = self.bearer.world.lock();
        let is_revoked = self.bearer.is_revoked(&state);
        let account = state.telegram_account(&self.bearer.user);
        (account.receiver == self.receiver && !is_revoked).then(|| action(account))
    }
}
