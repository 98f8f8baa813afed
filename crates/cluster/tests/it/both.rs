//! One suite, run against each implementation.

use std::time::Instant;

use postern_cluster::{LocalCluster, MOST_LISTED, Notice};
use postern_test_services::Redis;

use crate::*;

macro_rules! suite {
    ($(async fn $name:ident($cluster:ident) $body:block)*) => {$(
        mod $name {
            use super::*;

            async fn check($cluster: &dyn Cluster) $body

            #[tokio::test]
            async fn local() {
                check(&LocalCluster::new()).await;
            }

            #[tokio::test]
            async fn redis() {
                let redis = Redis::start();
                check(&on_redis::client(&redis).await).await;
            }
        }
    )*};
}

suite! {
    async fn fixed_rates_give_their_limit_and_say_how_long_to_wait(cluster) {
        for budgets in [hourly("window", 3), budget("steady", Rate::Steady { burst: 3, every: HOUR })] {
            assert_eq!(cluster.wait_for(&budgets).await, Duration::ZERO);
            assert_eq!(granted(cluster, &budgets).await, 3);
            assert_about(cluster.take(&budgets).await.unwrap_err(), HOUR);
            assert_about(cluster.wait_for(&budgets).await, HOUR);
        }
    }

    async fn a_limit_of_zero_gives_nothing(cluster) {
        assert_eq!(cluster.take(&hourly("window", 0)).await, Err(HOUR));
        assert_eq!(cluster.take(&budget("steady", Rate::Steady { burst: 0, every: HOUR })).await, Err(HOUR));
    }

    async fn a_changed_limit_counts_earlier_takes(cluster) {
        assert_eq!(granted(cluster, &hourly("key", 3)).await, 3);
        assert_eq!(granted(cluster, &hourly("key", 2)).await, 0);
        assert_eq!(granted(cluster, &hourly("key", 5)).await, 2);
    }

    async fn takes_from_all_or_none(cluster) {
        assert_eq!(granted(cluster, &[hourly("wide", 5), hourly("narrow", 2)].concat()).await, 2);
        assert_eq!(granted(cluster, &hourly("wide", 5)).await, 3);
        assert_eq!(cluster.take(&[]).await, Ok(()));
    }

    async fn every_rate_refills_and_no_sooner_than_it_should(cluster) {
        cluster.observe("reported", report(2, 1, MOMENT)).await;
        for budgets in [
            budget("reported", Rate::Reported),
            budget("window", Rate::Window { limit: 2, per: MOMENT }),
            budget("steady", Rate::Steady { burst: 2, every: MOMENT / 2 }),
        ] {
            let started = Instant::now();
            for _ in 0..8 {
                eventually(async || cluster.take(&budgets).await.is_ok()).await;
            }
            assert!(started.elapsed() > MOMENT.mul_f64(2.9), "{budgets:?}");
        }
    }

    async fn a_pause_closes_one_key_and_never_shortens(cluster) {
        cluster.pause("paused", HOUR).await;
        cluster.pause("paused", MOMENT).await;
        assert_about(cluster.take(&budget("paused", Rate::Reported)).await.unwrap_err(), HOUR);
        cluster.pause("brief", MOMENT).await;
        eventually(async || cluster.take(&hourly("brief", 1)).await.is_ok()).await;
        cluster.pause("absurd", Duration::MAX).await;
        assert!(cluster.wait_for(&hourly("absurd", 1)).await > HOUR);
    }

    async fn a_first_report_leaves_room_for_requests_under_way(cluster) {
        let route = budget("route", Rate::Reported);
        let started = Instant::now();
        assert_eq!(granted(cluster, &route).await, 50);
        cluster.observe("route", report(60, 59, HOUR)).await;
        // Requests count as under way for five seconds.
        let still_under_way = started.elapsed() < Duration::from_secs(5);
        assert!(granted(cluster, &route).await == 10 || !still_under_way);
    }

    async fn late_reports_give_nothing_back(cluster) {
        let route = budget("route", Rate::Reported);
        cluster.observe("route", report(5, 2, HOUR)).await;
        cluster.observe("route", report(5, 4, HOUR)).await;
        assert_eq!(granted(cluster, &route).await, 2);
        cluster.observe("route", report(5, 3, HOUR)).await;
        assert_about(cluster.take(&route).await.unwrap_err(), HOUR);
    }

    async fn a_report_of_an_earlier_window_neither_empties_nor_ends_this_one(cluster) {
        let route = budget("route", Rate::Reported);
        cluster.observe("route", report(5, 4, HOUR)).await;
        cluster.observe("route", report(5, 0, MOMENT)).await;
        eventually(async || cluster.wait_for(&route).await.is_zero()).await;
        assert_eq!(granted(cluster, &route).await, 4);
        assert_about(cluster.wait_for(&route).await, HOUR);
    }

    async fn a_reported_budget_is_whole_after_its_reset(cluster) {
        cluster.observe("route", report(5, 0, MOMENT)).await;
        eventually(async || cluster.budgets_in_use().await.unwrap()[0].left == Some(5)).await;
    }

    async fn lists_the_tightest_budgets(cluster) {
        for key in 0..MOST_LISTED {
            cluster.take(&hourly(&format!("roomy:{key}"), 100)).await.unwrap();
        }
        cluster.take(&budget("steady", Rate::Steady { burst: 3, every: HOUR })).await.unwrap();
        cluster.observe("reported", report(5, 1, HOUR)).await;
        cluster.pause("paused", HOUR).await;
        let listed = cluster.budgets_in_use().await.unwrap();
        let first: Vec<_> = listed.iter().take(4).map(|used| (used.key.as_str(), used.left)).collect();
        assert_eq!(first, [("paused", None), ("reported", Some(1)), ("steady", Some(2)), ("roomy:0", Some(99))]);
        assert_about(listed[0].paused_for, HOUR);
        assert_eq!(listed.len(), MOST_LISTED);
    }

    async fn a_counter_exists_from_its_seed_to_its_end(cluster) {
        cluster.add("tokens", 5).await;
        assert_eq!(cluster.count("tokens").await, None);
        cluster.seed("tokens", 10, HOUR).await;
        cluster.seed("tokens", 0, HOUR).await;
        cluster.add("tokens", 5).await;
        assert_eq!(cluster.count("tokens").await, Some(15));
        cluster.seed("turns", 1, HOUR).await;
        cluster.add_to_each(&["tokens", "unseeded", "turns"].map(String::from), 2).await;
        let counts = [cluster.count("tokens").await, cluster.count("unseeded").await, cluster.count("turns").await];
        assert_eq!(counts, [Some(17), None, Some(3)]);
        cluster.seed("brief", 1, MOMENT).await;
        cluster.add("brief", 1).await;
        eventually(async || cluster.count("brief").await.is_none()).await;
    }

    async fn a_lease_that_ran_out_releases_nothing(cluster) {
        let lock = async |ttl, patience| cluster.lock_guild("tenant", "1", ttl, patience).await.unwrap();
        let expired = lock(MOMENT, HOUR).await.unwrap();
        let current = lock(HOUR, HOUR).await.unwrap();
        cluster.unlock(expired).await;
        assert!(lock(HOUR, MOMENT).await.is_none());
        cluster.unlock(current).await;
        assert!(lock(HOUR, Duration::ZERO).await.is_some());
    }

    async fn guild_locks_are_per_tenant_and_chat(cluster) {
        for (tenant, chat) in [("a", "1"), ("a", "2"), ("b", "1")] {
            assert!(cluster.lock_guild(tenant, chat, HOUR, Duration::ZERO).await.unwrap().is_some());
        }
    }

    async fn a_notice_reaches_every_subscriber(cluster) {
        let subscribers = [cluster.subscribe(), cluster.subscribe()];
        cluster.publish(Notice::Fleet).await;
        for mut subscriber in subscribers {
            assert_eq!(subscriber.recv().await, Ok(Notice::Fleet));
        }
    }
}
