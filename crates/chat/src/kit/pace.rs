//! Waiting: for a budget, or after a failure.

use std::time::Duration;

use postern_cluster::{Budget, Cluster, Rate};

/// So many failures in a row make a connection [`Degraded`](crate::State::Degraded).
pub const FAILURES_UNTIL_DEGRADED: u32 = 3;

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

/// Waits until one can be taken from each budget, and takes it.
pub async fn acquire(cluster: &dyn Cluster, budgets: &[Budget]) {
    while let Err(wait) = cluster.take(budgets).await {
        tokio::time::sleep(wait).await;
    }
}

/// A budget that only the platform's word closes.
pub fn gate(key: String) -> Budget {
    Budget { key, rate: Rate::Reported }
}

/// The pause after so many failures in a row. It doubles, and varies so that bots do not return all at once.
pub fn back_off(failures: u32) -> Duration {
    FIRST_PAUSE.saturating_mul(2_u32.saturating_pow(failures)).min(LONGEST_PAUSE).mul_f64(rand::random_range(0.75..1.0))
}

/// The pause that a platform asked for in seconds, within reason. A second, if it did not say.
pub fn retry_after(seconds: Option<f64>) -> Duration {
    Duration::from_secs_f64(seconds.filter(|seconds| !seconds.is_nan()).unwrap_or(1.0).clamp(0.0, 86_400.0))
}

/// The time in Unix milliseconds.
pub fn now_ms() -> i64 {
    chrono::Utc::now().timestamp_millis()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pauses_grow_up_to_a_ceiling() {
        assert!((0..6).all(|failures| back_off(failures) < back_off(failures + 1)));
        assert!((LONGEST_PAUSE / 2..=LONGEST_PAUSE).contains(&back_off(u32::MAX)));
    }
}
