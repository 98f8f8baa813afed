//! Keeps tests of hourly, daily and monthly counts away from the moment when those start afresh.

use std::{
    thread::sleep,
    time::{Duration, UNIX_EPOCH},
};

const HOUR: u64 = 3600;
const NEEDED: u64 = 60;

/// Waits for the next hour, if this one has less than a minute left.
pub fn clear_of_the_hour() {
    let left = HOUR - UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() % HOUR;
    if left <= NEEDED {
        sleep(Duration::from_secs(left));
    }
}
