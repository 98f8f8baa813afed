//! Exact times, on a paused clock.

use postern_cluster::LocalCluster;
use tokio::time::advance;

use crate::*;

#[tokio::test(start_paused = true)]
async fn a_window_slides() {
    let (cluster, chat) = (LocalCluster::new(), hourly("chat", 3));
    cluster.take(&chat).await.unwrap();
    advance(HOUR / 4).await;
    assert_eq!(granted(&cluster, &chat).await, 2);
    assert_eq!(cluster.wait_for(&chat).await, HOUR * 3 / 4);
    advance(HOUR * 3 / 4).await;
    assert_eq!(granted(&cluster, &chat).await, 1);
}

#[tokio::test(start_paused = true)]
async fn a_steady_rate_saves_up_no_more_than_its_burst() {
    let (cluster, chat) = (LocalCluster::new(), budget("chat", Rate::Steady { burst: 3, every: HOUR }));
    for (hours, expected) in [(0, 3), (2, 2), (10, 3)] {
        advance(HOUR * hours).await;
        assert_eq!(granted(&cluster, &chat).await, expected);
    }
}

#[tokio::test(start_paused = true)]
async fn a_reset_gives_the_limit_once_however_late_the_old_reports_come() {
    let (cluster, route) = (LocalCluster::new(), budget("route", Rate::Reported));
    let window = Duration::from_secs(5);
    cluster.observe("route", report(5, 4, window)).await;
    assert_eq!(granted(&cluster, &route).await, 4);
    advance(window).await;
    assert_eq!(granted(&cluster, &route).await, 5);
    cluster.observe("route", report(5, 1, MOMENT)).await;
    advance(MOMENT).await;
    assert_eq!(cluster.take(&route).await, Err(window - MOMENT));
}
