//! What to do when a socket has ended.

use std::time::Duration;

use postern_chat::{
    Signal, State, Status,
    kit::{FAILURES_UNTIL_DEGRADED, LARGEST_ANSWER, back_off},
};

use super::{Supervisor, content_intent};
use crate::{findings, gateway::socket::End};

/// A session that keeps coming back only to end within this time is backed off from, too.
const SHORT_LIFE: Duration = Duration::from_secs(3);
const AFTER_FLOODING: Duration = Duration::from_secs(5);

impl Supervisor {
    /// Gives the pause before the next socket, or the last signal if there is to be none.
    pub(super) async fn recover(&mut self, end: End) -> Result<Duration, Box<Signal>> {
        if let End::Closed(code) = end
            && let Some(signal) = self.verdict(code).await
        {
            return Err(Box::new(signal));
        }
        let lived = self.live_since.take().map(|since| since.elapsed());
        if let Some(lived) = lived {
            self.short_lives = if lived < SHORT_LIFE { self.short_lives.saturating_add(1) } else { 0 };
        } else {
            self.failures = self.failures.saturating_add(1);
            // While the network is away, nothing speaks against the session.
            self.failed_resumes += u32::from(self.session.is_some() && !matches!(end, End::Unreachable(_)));
        }

        let is_loop = self.session.is_some() && self.failed_resumes >= FAILURES_UNTIL_DEGRADED;
        if is_loop
            || matches!(
                end,
                End::InvalidSession { resumable: false }
                    | End::Oversized
                    | End::Closed(4003 | 4007 | 4009 | 4011 | 4014)
            )
        {
            self.session = None;
        }
        let finding = match &end {
            _ if is_loop => findings::resume_loop(),
            End::Unreachable(cause) => findings::unreachable(cause),
            End::Silent => findings::zombie(),
            End::Closed(code) => findings::connection_lost(&format!("close code {code}")),
            End::Dropped => findings::connection_lost("it was cut"),
            End::Oversized => {
                findings::connection_lost(&format!("a frame was larger than {} MiB", LARGEST_ANSWER >> 20))
            }
            End::Reconnect => findings::connection_lost("Discord asked for a new one"),
            End::InvalidSession { .. } => findings::connection_lost("the session is no longer valid"),
        };
        let setbacks = self.failures.max(self.short_lives);
        let state = if setbacks >= FAILURES_UNTIL_DEGRADED { State::Degraded } else { State::Connecting };
        self.report(Status::because(state, finding)).await;

        let least = if matches!(end, End::Closed(4008)) { AFTER_FLOODING } else { Duration::ZERO };
        Ok(back_off(setbacks).max(least))
    }

    /// The last signal, if this close code forbids another try.
    async fn verdict(&mut self, code: u16) -> Option<Signal> {
        match code {
            4004 => {
                self.bot.rest.revoked.cancel();
                Some(Signal::Status(findings::token_revoked()))
            }
            4011 => {
                // While the count cannot be learned, the bot is not given up.
                let wanted = self.gateway().await.ok()?.shards;
                let Some(wanted) = wanted.filter(|&wanted| wanted > self.shard.total) else {
                    return Some(Signal::Status(findings::rejected(code)));
                };
                let finding = findings::connection_lost(&format!("Discord wants {wanted} shards"));
                self.report(Status::because(State::Connecting, finding)).await;
                Some(Signal::Reshard(wanted))
            }
            // The intent was turned off, so the bot goes on without it.
            4014 if self.reads_content && content_intent(&self.bot).await != Some(true) => {
                self.content_refused = true;
                None
            }
            4010 | 4012..=4014 => Some(Signal::Status(findings::rejected(code))),
            _ => None,
        }
    }
}
