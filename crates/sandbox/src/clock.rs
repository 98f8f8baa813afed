//! Time, and the ids that follow it so that they keep rising across a restart.

use std::{
    collections::VecDeque,
    sync::atomic::{AtomicI64, Ordering},
    time::{SystemTime, UNIX_EPOCH},
};

use chrono::{DateTime, SecondsFormat};

const DISCORD_EPOCH: i64 = 1_420_070_400_000;
const START_OF_2026: i64 = 1_767_225_600_000;

/// Unix time in milliseconds.
pub fn now() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |elapsed| elapsed.as_millis() as i64)
}

/// A time as Discord writes it.
pub fn iso(at: i64) -> String {
    DateTime::from_timestamp_millis(at).unwrap_or_default().to_rfc3339_opts(SecondsFormat::Micros, false)
}

/// Reads a time as Discord takes it.
pub fn from_iso(text: &str) -> Option<i64> {
    DateTime::parse_from_rfc3339(text).ok().map(|time| time.timestamp_millis())
}

/// A new Discord id.
pub fn snowflake() -> i64 {
    static LAST: AtomicI64 = AtomicI64::new(0);
    advance(&LAST, (now() - DISCORD_EPOCH) << 22)
}

/// When a Discord id was made.
pub fn snowflake_time(id: i64) -> i64 {
    (id >> 22) + DISCORD_EPOCH
}

/// A new Telegram message id. Those fit in 31 bits, so this counts tenths of a second and wraps every six years.
pub fn tick() -> i64 {
    static LAST: AtomicI64 = AtomicI64::new(0);
    advance(&LAST, ((now() - START_OF_2026) / 100).rem_euclid(2_000_000_000) + 1_000_000)
}

fn advance(last: &AtomicI64, floor: i64) -> i64 {
    last.fetch_max(floor, Ordering::Relaxed);
    last.fetch_add(1, Ordering::Relaxed) + 1
}

/// The times of recent events, for a limit over a sliding window.
#[derive(Default)]
pub struct Window(VecDeque<i64>);

impl Window {
    /// How many milliseconds must pass before one more event fits.
    pub fn wait(&mut self, limit: usize, span: i64) -> i64 {
        let now = now();
        while self.0.pop_front_if(|at| *at + span <= now).is_some() {}
        self.0.front().filter(|_| self.0.len() >= limit).map_or(0, |oldest| oldest + span - now)
    }

    /// Counts an event.
    pub fn count(&mut self) {
        self.0.push_back(now());
    }
}
