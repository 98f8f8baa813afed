//! Installations made of real processes.

mod database;
mod process;
mod readout;
mod secrets;
mod site;
mod tenant;

use std::{fmt::Debug, time::Duration};

pub use process::Process;
pub use readout::METRICS_TOKEN;
pub use site::{SECRET_KEY, Site, postern};
pub use tenant::{BOTS, Tenant};
use tokio::time::{Instant, sleep};

/// Far more than anything needs, so that a busy machine fails no test.
pub const PATIENCE: Duration = Duration::from_secs(90);

/// Looks until what it sees is `wanted`.
pub async fn until<T: Debug>(mut look: impl AsyncFnMut() -> T, wanted: impl Fn(&T) -> bool) -> T {
    let started = Instant::now();
    loop {
        let seen = look().await;
        if wanted(&seen) {
            return seen;
        }
        assert!(started.elapsed() < PATIENCE, "gave up waiting; the last look found {seen:#?}");
        sleep((started.elapsed() / 10).clamp(Duration::from_millis(2), Duration::from_millis(250))).await;
    }
}
