//! The arithmetic of one budget, in milliseconds. `redis/budgets.lua` does the same on Redis.

use std::collections::VecDeque;

use crate::budget::{REPORT_MEMORY, Rate, Report, UNREPORTED_SPAN, millis};

#[derive(Default)]
pub(super) struct Account {
    /// The rate that it was last used at.
    pub(super) rate: Option<Rate>,
    pub(super) paused_until: u64,
    /// For a window: when each take stops counting, in order.
    takes: VecDeque<u64>,
    /// For a steady rate: when the whole burst is back.
    full_at: u64,
    reported: Reported,
}

#[derive(Default)]
struct Reported {
    limit: Option<u32>,
    used: u32,
    reset_at: u64,
    /// The length of the platform's window, as far as reports show it.
    span: u64,
}

impl Account {
    pub(super) fn left(&self, rate: Rate, now: u64) -> Option<u32> {
        let (limit, used) = match rate {
            Rate::Window { limit, .. } => (limit, (self.takes.len() - self.ended_takes(now)) as u64),
            Rate::Steady { burst, every } => (burst, self.full_at.saturating_sub(now).div_ceil(millis(every).max(1))),
            Rate::Reported if now >= self.reported.reset_at => (self.reported.limit?, 0),
            Rate::Reported => (self.reported.limit?, self.reported.used.into()),
        };
        Some(u64::from(limit).saturating_sub(used) as u32)
    }

    pub(super) fn wait(&self, rate: Rate, now: u64) -> u64 {
        let opens_at = match rate {
            _ if self.left(rate, now) != Some(0) => now,
            Rate::Window { limit: 0, per: span } | Rate::Steady { burst: 0, every: span } => now + millis(span).max(1),
            Rate::Window { limit, .. } => self.takes.iter().nth_back(limit as usize - 1).copied().unwrap_or(now),
            Rate::Steady { burst, every } => self.full_at - u64::from(burst - 1) * millis(every).max(1),
            Rate::Reported => self.reported.reset_at,
        };
        opens_at.max(self.paused_until) - now
    }

    pub(super) fn take(&mut self, rate: Rate, now: u64) {
        self.rate = Some(rate);
        match rate {
            Rate::Window { per, .. } => {
                self.takes.drain(..self.ended_takes(now));
                let ends = now + millis(per);
                self.takes.insert(self.ended_takes(ends), ends);
            }
            Rate::Steady { every, .. } => self.full_at = self.full_at.max(now) + millis(every),
            Rate::Reported => {
                let known = &mut self.reported;
                if now >= known.reset_at {
                    known.used = 0;
                    known.reset_at = now + known.limit.map_or(UNREPORTED_SPAN, |_| known.span);
                }
                known.used = known.used.saturating_add(1);
            }
        }
    }

    /// Reports come late and out of order, and know nothing of requests under way. So within a window they only
    /// ever lower what is left and put off the reset.
    pub(super) fn observe(&mut self, report: Report, now: u64) {
        self.rate = Some(Rate::Reported);
        let known = &mut self.reported;
        let limit = report.limit.max(1);
        let used = limit.saturating_sub(report.remaining);
        let reset_after = millis(report.reset_after);
        let reset_at = now + reset_after;
        if now >= known.reset_at {
            (known.used, known.reset_at) = (used, reset_at);
        } else if known.limit.is_none() {
            (known.used, known.reset_at) = (used.max(known.used), reset_at);
        } else if reset_at + known.span / 2 >= known.reset_at {
            (known.used, known.reset_at) = (used.max(known.used), reset_at.max(known.reset_at));
        } else if report.remaining == 0 {
            // It seems to speak of an earlier window, but obeying it costs little.
            self.paused_until = self.paused_until.max(reset_at);
        }
        // Only a window's first request sees its whole length.
        known.span = if used == 1 { reset_after } else { known.span.max(reset_after) };
        known.limit = Some(limit);
    }

    /// When it has nothing left to tell.
    pub(super) fn ends_at(&self) -> u64 {
        let reported = self.reported.reset_at + self.reported.limit.map_or(0, |_| REPORT_MEMORY);
        self.takes.back().copied().unwrap_or(0).max(self.full_at).max(self.paused_until).max(reported)
    }

    fn ended_takes(&self, now: u64) -> usize {
        self.takes.partition_point(|&ends| ends <= now)
    }
}
