//! The stream of a bot's signals, over either way of delivery.

use std::{collections::VecDeque, future, sync::Arc, time::Duration};

use async_trait::async_trait;
use postern_chat::{
    Batch, Connection, Delivery, Signal, State, Status, Update,
    kit::{FAILURES_UNTIL_DEGRADED, back_off},
};

use crate::{account::Account, api::Failure, cursor::Cursor, findings, poll::Poller, webhook::Keeper};

/// One 429 can leave a bot deaf for minutes.
const LONGEST_UNREPORTED_PAUSE: Duration = Duration::from_secs(10);

pub(crate) struct Receiver {
    link: Link,
    mode: Mode,
}

enum Mode {
    Pull(Poller),
    Push(Keeper),
}

/// What polling and keeping a webhook have in common.
pub(crate) struct Link {
    pub bot: Arc<Account>,
    pub cursor: Cursor,
    /// How long to wait before the next step.
    pub pause: Duration,
    /// How many steps in a row have failed.
    pub failures: u32,
    status: Status,
    signals: VecDeque<Signal>,
}

impl Receiver {
    pub(crate) fn new(bot: Arc<Account>, delivery: Delivery, cursor: Option<&str>) -> Self {
        // What an earlier connection reported may not have been stored.
        bot.chats.lock().clear();
        let link = Link {
            cursor: Cursor::read(cursor, bot.id),
            bot,
            pause: Duration::ZERO,
            failures: 0,
            status: Status::new(State::Connecting),
            signals: VecDeque::new(),
        };
        let mode = match delivery {
            Delivery::Pull => Mode::Pull(Poller::default()),
            Delivery::Push(webhook) => Mode::Push(Keeper::new(webhook)),
        };
        Self { link, mode }
    }
}

#[async_trait]
impl Connection for Receiver {
    async fn next(&mut self) -> Signal {
        let link = &mut self.link;
        loop {
            if let Some(signal) = link.signals.pop_front() {
                return signal;
            }
            if !link.bot.unreported_moves.lock().is_empty() {
                link.hand_over(Vec::new(), false);
                continue;
            }
            if link.state().is_fatal() {
                return future::pending().await;
            }
            if !link.pause.is_zero() {
                tokio::time::sleep(std::mem::take(&mut link.pause)).await;
            }
            let outcome = match &mut self.mode {
                Mode::Pull(poller) => poller.step(link).await,
                Mode::Push(keeper) => keeper.step(link).await,
            };
            if let Err(failure) = outcome {
                link.fail(failure);
            }
        }
    }

    /// A request lives only inside `next`, so none is left to end.
    async fn close(self: Box<Self>) {}
}

impl Link {
    pub(crate) fn state(&self) -> State {
        self.status.state
    }

    /// Passes a status on, if it is a change.
    pub(crate) fn report(&mut self, status: Status) {
        if status != self.status {
            self.status = status.clone();
            self.signals.push_back(Signal::Status(status));
        }
    }

    /// Moves go first, since the others may come from the new chat.
    pub(crate) fn hand_over(&mut self, mut updates: Vec<Update>, new_session: bool) {
        updates.splice(..0, self.bot.unreported_moves.lock().drain(..));
        self.signals.push_back(Signal::Batch(Batch { updates, cursor: self.cursor.write(), new_session }));
    }

    pub(crate) fn back_off(&mut self) {
        self.failures = self.failures.saturating_add(1);
        self.pause = back_off(self.failures);
    }

    pub(crate) fn report_foreign_webhook(&mut self, url: Option<&str>) {
        self.report(Status::because(State::ForeignWebhook, findings::foreign_webhook(url)));
        self.back_off();
    }

    fn fail(&mut self, failure: Failure) {
        self.back_off();
        match failure {
            Failure::BadToken => return self.report(findings::token_revoked()),
            Failure::SlowDown(wait) => self.pause = self.pause.max(wait),
            _ => {}
        }
        if self.failures >= FAILURES_UNTIL_DEGRADED || self.pause > LONGEST_UNREPORTED_PAUSE {
            self.report(Status::because(State::Degraded, findings::unreachable(&failure.into())));
        }
    }
}
