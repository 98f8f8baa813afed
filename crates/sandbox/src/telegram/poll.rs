//! `getUpdates`.

use std::time::Duration;

use serde_json::Value;
use tokio::time::{Instant, sleep, timeout_at};

use super::refusal;
use crate::{Event, clock, exchange::Outcome, json::integer, registry::Bearer};

pub const OTHER_POLLER: &str =
    "terminated by other getUpdates request; make sure that only one bot instance is running";
const NEW_WEBHOOK: &str = "terminated by setWebhook request";
const WEBHOOK_ACTIVE: &str =
    "can't use getUpdates method while webhook is active; use deleteWebhook to delete the webhook first";
const MAX_TIMEOUT_SECONDS: i64 = 50;
/// A conflict that follows another within this time is held back for as long.
const CONFLICT_PAUSE_MS: i64 = 3000;

pub async fn get_updates(bearer: &Bearer, parameters: &Value) -> Outcome {
    let conflict = match wait(bearer, parameters).await {
        Ok(outcome) => return outcome,
        Err(conflict) => conflict,
    };
    let now = clock::now();
    let last = std::mem::replace(&mut bearer.world.lock().telegram_account(&bearer.user).last_conflict, now);
    if now < last + CONFLICT_PAUSE_MS {
        sleep(Duration::from_millis(CONFLICT_PAUSE_MS.unsigned_abs())).await;
    }
    Err(refusal(409, conflict))
}

/// Fails with the description of a conflict.
async fn wait(bearer: &Bearer, parameters: &Value) -> Result<Outcome, &'static str> {
    let offset = integer(parameters, "/offset");
    let limit = integer(parameters, "/limit").unwrap_or(100).clamp(1, 100) as usize;
    let timeout = integer(parameters, "/timeout").unwrap_or(0).clamp(0, MAX_TIMEOUT_SECONDS);
    let deadline = Instant::now() + Duration::from_secs(timeout.unsigned_abs());
    let (receiver, mut changes) = {
        let mut state = bearer.world.lock();
        state.note(Event::Poll { bot: bearer.user.name.clone(), offset });
        let account = state.telegram_account(&bearer.user);
        if account.webhook.is_some() {
            return Err(WEBHOOK_ACTIVE);
        }
        account.set_allowed_updates(parameters);
        account.confirm(offset.unwrap_or(0));
        (account.replace_receiver(), account.changes.subscribe())
    };
    loop {
        {
            let mut state = bearer.world.lock();
            if bearer.is_revoked(&state) {
                return Ok(Err(refusal(401, "")));
            }
            let account = state.telegram_account(&bearer.user);
            if account.receiver != receiver {
                return Err(if account.webhook.is_some() { NEW_WEBHOOK } else { OTHER_POLLER });
            }
            let updates: Vec<Value> = account.pending().take(limit).map(|(_, update)| update).collect();
            if !updates.is_empty() || Instant::now() >= deadline {
                return Ok(Ok(updates.into()));
            }
        }
        drop(timeout_at(deadline, changes.changed()).await);
    }
}
