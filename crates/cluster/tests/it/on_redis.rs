//! What only several processes and a server that fails can show.

use std::sync::atomic::{AtomicBool, Ordering};

use futures_util::future::join_all;
use postern_cluster::{Notice, RedisCluster};
use postern_test_services::Redis;
use redis::FromRedisValue;

use crate::*;

pub async fn client(redis: &Redis) -> RedisCluster {
    let cluster = RedisCluster::connect(&redis.url()).await.unwrap();
    connected(&cluster).await;
    cluster
}

async fn connected(cluster: &RedisCluster) {
    eventually(async || cluster.ping().await.is_ok()).await;
}

async fn pair() -> (Redis, RedisCluster, RedisCluster) {
    let redis = Redis::start();
    let (one, other) = (client(&redis).await, client(&redis).await);
    (redis, one, other)
}

fn command<T: FromRedisValue>(redis: &Redis, words: &[&str]) -> T {
    let mut connection = redis::Client::open(redis.url()).unwrap();
    redis::cmd(words[0]).arg(&words[1..]).query(&mut connection).unwrap()
}

/// Returns once `to` has heard all that `from` said before.
async fn pass_notice(from: &RedisCluster, to: &RedisCluster) {
    let mut heard = to.subscribe();
    eventually(async || {
        from.publish(Notice::Fleet).await;
        heard.try_recv() == Ok(Notice::Fleet)
    })
    .await;
}

#[tokio::test]
async fn budgets_are_shared() {
    let (_redis, one, other) = pair().await;
    one.observe("reported", report(9, 7, HOUR)).await;
    let steady = Rate::Steady { burst: 7, every: HOUR };
    for budgets in [hourly("window", 7), budget("steady", steady), budget("reported", Rate::Reported)] {
        let (first, second) = tokio::join!(granted(&one, &budgets), granted(&other, &budgets));
        assert_eq!(first + second, 7, "{budgets:?}");
    }
}

#[tokio::test]
async fn a_process_that_starts_later_waits_as_long() {
    let (redis, one, _) = pair().await;
    one.pause("paused", HOUR).await;
    one.pause("paused", MOMENT).await;
    one.observe("reported", report(5, 0, HOUR)).await;
    one.observe("reported", report(5, 3, MOMENT)).await;
    let taken = [hourly("window", 2), budget("steady", Rate::Steady { burst: 2, every: HOUR })];
    granted(&one, &taken.concat()).await;
    let later = client(&redis).await;
    for budgets in taken.iter().chain(&[hourly("paused", 1), budget("reported", Rate::Reported)]) {
        assert_about(later.wait_for(budgets).await, HOUR);
    }
}

#[tokio::test]
async fn a_notice_arrives_once_here_and_once_there() {
    let (_redis, one, other) = pair().await;
    let (mut here, mut there) = (one.subscribe(), other.subscribe());
    let published = Notice::Published { tenant: "tenant".to_owned(), revision: 2 };
    one.publish(published.clone()).await;
    assert_eq!(there.recv().await, Ok(published.clone()));
    other.publish(Notice::Fleet).await;
    assert_eq!([here.recv().await, here.recv().await], [Ok(published), Ok(Notice::Fleet)]);
}

#[tokio::test]
async fn holders_never_overlap() {
    let (_redis, one, other) = pair().await;
    let held = AtomicBool::new(false);
    let hold = async |cluster: &RedisCluster| {
        let lease = cluster.lock_guild("tenant", "1", HOUR, HOUR).await.unwrap().unwrap();
        assert!(!held.swap(true, Ordering::SeqCst));
        tokio::time::sleep(Duration::from_millis(5)).await;
        held.store(false, Ordering::SeqCst);
        cluster.unlock(lease).await;
    };
    join_all([&one, &other].repeat(15).into_iter().map(hold)).await;
}

#[tokio::test]
async fn without_redis_budgets_halve_and_locks_wait() {
    let (redis, one, other) = pair().await;
    one.take(&hourly("spent", 1)).await.unwrap();
    redis.kill();
    assert_eq!(granted(&one, &hourly("spent", 1)).await, 0);
    assert_eq!(granted(&one, &hourly("window", 10)).await, 5);
    assert_eq!(granted(&one, &budget("steady", Rate::Steady { burst: 4, every: HOUR })).await, 2);
    assert!(one.lock_guild("tenant", "1", HOUR, MOMENT).await.is_err());
    pass_notice(&one, &one).await;

    let (lease, ()) = tokio::join!(one.lock_guild("tenant", "1", HOUR, HOUR), async { redis.restart() });
    assert!(lease.unwrap().is_some());
    pass_notice(&one, &other).await;
    assert_eq!(granted(&one, &hourly("window", 10)).await, 5);
}

#[tokio::test]
async fn every_process_keeps_a_pause_through_a_flush() {
    let (redis, one, other) = pair().await;
    one.pause("chat", HOUR).await;
    pass_notice(&one, &other).await;
    redis.flush();
    for cluster in [one, other] {
        assert!(cluster.wait_for(&hourly("chat", 1)).await > HOUR / 2);
    }
}

#[tokio::test]
async fn a_process_starts_without_redis_and_later_shares_its_pauses() {
    let redis = Redis::start();
    redis.kill();
    let early = RedisCluster::connect(&redis.url()).await.unwrap();
    assert!(early.ping().await.is_err());
    early.pause("chat", HOUR).await;
    redis.restart();
    let late = client(&redis).await;
    eventually(async || late.wait_for(&hourly("chat", 1)).await > HOUR / 2).await;
}

#[tokio::test]
async fn a_counter_that_missed_an_addition_becomes_unknown_to_all() {
    let (redis, one, other) = pair().await;
    one.seed("tokens", 10, HOUR).await;
    one.seed("untouched", 10, HOUR).await;
    // Refuses writes and keeps its data.
    command::<()>(&redis, &["CONFIG", "SET", "min-replicas-to-write", "1"]);
    one.add("tokens", 5).await;
    assert_eq!(one.count("tokens").await, None);
    command::<()>(&redis, &["CONFIG", "SET", "min-replicas-to-write", "0"]);
    eventually(async || other.count("tokens").await.is_none() && other.count("untouched").await == Some(10)).await;
    assert_eq!(command::<u32>(&redis, &["EXISTS", "postern:counter:untouched"]), 1);
}

#[tokio::test]
async fn a_silent_server_is_given_up() {
    let (redis, one, _) = pair().await;
    command::<()>(&redis, &["CLIENT", "PAUSE", "3600000"]);
    assert!(one.ping().await.is_err());
    let budgets = hourly("chat", 2);
    assert_eq!(futures_util::FutureExt::now_or_never(one.take(&budgets)), Some(Ok(())));
}

#[tokio::test]
async fn every_key_expires() {
    let (redis, one, _) = pair().await;
    let steady = budget("steady", Rate::Steady { burst: 1, every: HOUR });
    one.take(&[hourly("window", 1), steady, budget("unreported", Rate::Reported)].concat()).await.unwrap();
    one.observe("reported", report(1, 0, HOUR)).await;
    one.pause("paused", HOUR).await;
    one.seed("seeded", 0, HOUR).await;
    one.add("seeded", 1).await;
    one.add("unseeded", 1).await;
    one.try_lock("lock", HOUR).await.unwrap();
    let keys: Vec<String> = command(&redis, &["KEYS", "*"]);
    assert!(keys.len() >= 7, "{keys:?}");
    for key in keys {
        assert_ne!(command::<i64>(&redis, &["PTTL", &key]), -1, "{key}");
    }
}

#[tokio::test]
async fn a_bad_url_or_password_is_named_but_not_shown() {
    let redis = Redis::start();
    command::<()>(&redis, &["CONFIG", "SET", "requirepass", "right"]);
    let with_password = redis.url().replace("//", "//:hunter2@");
    for (url, cause) in [
        (with_password.replace("redis:", "http:"), "not of the form"),
        (format!("{with_password}/first"), "not of the form"),
        (with_password, "wrong or missing"),
        (redis.url(), "wrong or missing"),
    ] {
        let error = RedisCluster::connect(&url).await.err().expect(&url).to_string();
        assert!(error.contains(cause) && !error.contains("hunter2"), "{error}");
    }
}
