#![cfg(test)]

mod both;
mod on_redis;
mod timing;

use std::time::Duration;

use postern_cluster::{Budget, Cluster, Rate, Report};

/// Longer than any test runs.
const HOUR: Duration = Duration::from_secs(3600);
const MOMENT: Duration = Duration::from_millis(100);

fn budget(key: &str, rate: Rate) -> [Budget; 1] {
    [Budget { key: key.to_owned(), rate }]
}

fn hourly(key: &str, limit: u32) -> [Budget; 1] {
    budget(key, Rate::Window { limit, per: HOUR })
}

fn report(limit: u32, remaining: u32, reset_after: Duration) -> Report {
    Report { limit, remaining, reset_after }
}

/// How many of fifty takers at once get through.
async fn granted(cluster: &dyn Cluster, budgets: &[Budget]) -> usize {
    futures_util::future::join_all((0..50).map(|_| cluster.take(budgets))).await.iter().flatten().count()
}

async fn eventually(mut holds: impl AsyncFnMut() -> bool) {
    let wait = async {
        while !holds().await {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(60), wait).await.expect("the condition never held");
}

#[track_caller]
fn assert_about(wait: Duration, expected: Duration) {
    assert!(wait <= expected && wait > expected.mul_f64(0.8), "waits {wait:?}, not about {expected:?}");
}
