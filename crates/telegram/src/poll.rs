//! Long polling.
//!
//! An offset deletes every update below it, and ids start over after a quiet week. So an offset is sent only to
//! confirm updates that were just seen, and a poll that waits has none.

use std::time::Duration;

use postern_chat::{State, Status, kit::back_off};
use serde_json::Value;
use tokio::time::Instant;

use crate::{api::Failure, connection::Link, cursor::Mark, findings, method::Call, updates};

const LONG_POLL_SECONDS: u32 = 25;
/// An empty poll takes at least this long, however quickly it is answered.
const SHORTEST_EMPTY_POLL: Duration = Duration::from_millis(300);
/// A handover causes one conflict; so many mean a rival.
const CONFLICTS_UNTIL_LASTING: u32 = 3;
/// A rival is taken to be gone once polling has gone unchallenged for this long.
const CALM_SECONDS: u32 = 5;
/// Conflicts further apart than this are unrelated.
const CONFLICT_MEMORY: Duration = Duration::from_secs(120);

#[derive(Default)]
pub(crate) struct Poller {
    /// The last poll returned updates, which the next must confirm.
    unconfirmed: bool,
    /// The server hands confirmed updates out again unless every poll has an offset.
    needs_offset: bool,
    conflicts: u32,
    last_conflict: Option<Instant>,
    calm_since: Option<Instant>,
    /// Whether the last poll was answered. Until one is, polls do not wait, so that the status is known soon.
    answered: bool,
    /// Whether an offset has confirmed the cursor's update.
    confirmed: bool,
}

impl Poller {
    pub(crate) async fn step(&mut self, link: &mut Link) -> Result<(), Failure> {
        let timeout = match link.state() {
            _ if self.unconfirmed || !self.answered => 0,
            State::Conflict => CALM_SECONDS,
            _ => LONG_POLL_SECONDS,
        };
        let last = link.cursor.last.filter(|_| self.unconfirmed || self.needs_offset);
        let offset = last.map(|last| last.update.saturating_add(1));
        let request =
            Call::new("getUpdates").with("offset", offset).with("allowed_updates", updates::WANTED).waiting(timeout);

        let started = Instant::now();
        let outcome = link.bot.call::<_, Vec<Value>>("updates", &request).await;
        self.answered = outcome.is_ok();
        // By the time that polling works again, the ids may have started over.
        self.unconfirmed &= self.answered;
        let batch = match outcome {
            Err(Failure::Refused { status: 409, description }) if description.contains("webhook is active") => {
                return meet_webhook(link).await;
            }
            Err(Failure::Refused { status: 409, .. }) => {
                self.meet_rival(link);
                return Ok(());
            }
            outcome => outcome?,
        };

        link.failures = 0;
        let calm = self.calm_since.get_or_insert(started).elapsed() >= Duration::from_secs(CALM_SECONDS.into());
        if calm || link.state() != State::Conflict {
            link.report(Status::new(State::Connected));
        }
        self.confirmed |= offset.is_some();
        let brought_news = self.receive(link, &batch);
        if !brought_news && (timeout > 0 || (offset.is_some() && !batch.is_empty())) {
            link.pause = SHORTEST_EMPTY_POLL.saturating_sub(started.elapsed());
        }
        Ok(())
    }

    /// Hands over what lies past the cursor, and says whether anything did.
    fn receive(&mut self, link: &mut Link, batch: &[Value]) -> bool {
        let seen = link.cursor.last.and_then(|last| batch.iter().position(|update| Mark::of(update) == Some(last)));
        self.needs_offset |= self.confirmed && seen.is_some();
        self.unconfirmed = !batch.is_empty();

        let news = batch.get(seen.map_or(0, |position| position + 1)..).unwrap_or_default();
        let Some(last) = news.iter().rev().find_map(Mark::of) else {
            // An offset is safe only just after the update that it follows was seen.
            self.unconfirmed &= seen.is_some();
            return false;
        };
        link.cursor.last = Some(last);
        self.confirmed = false;
        let updates = news.iter().flat_map(|update| updates::read(&link.bot, update)).collect();
        link.hand_over(updates, false);
        true
    }

    fn meet_rival(&mut self, link: &mut Link) {
        let is_related = self.last_conflict.replace(Instant::now()).is_some_and(|at| at.elapsed() < CONFLICT_MEMORY);
        self.conflicts = if is_related { self.conflicts.saturating_add(1) } else { 1 };
        self.calm_since = None;
        link.pause = back_off(self.conflicts);
        if self.conflicts >= CONFLICTS_UNTIL_LASTING {
            link.report(Status::because(State::Conflict, findings::conflict()));
        }
    }
}

/// Removes a webhook that is left from Postern's own push delivery, and reports any other.
async fn meet_webhook(link: &mut Link) -> Result<(), Failure> {
    let url = link.bot.webhook_info().await?.map(|info| info.url);
    match url {
        // It was removed a moment ago.
        Some(url) if url.is_empty() => link.back_off(),
        Some(url) if link.cursor.webhooks.contains(&url) => {
            link.bot.remove_webhook().await?;
            link.back_off();
        }
        url => link.report_foreign_webhook(url.as_deref()),
    }
    Ok(())
}
