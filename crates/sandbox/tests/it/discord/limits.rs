//! Rate limits, as the headers tell them.

use std::time::Duration;

use futures_util::future::join_all;
use postern_sandbox::{Effect, Scope, Target};
use reqwest::Method;
use serde_json::json;

use crate::rig::{Rig, send, soon, until_refused};

#[tokio::test]
async fn a_bucket_counts_down_refuses_and_fills_up() {
    let rig = Rig::unchecked().await;
    let post = async |place| send(rig.posting(place, json!({"content": "x"}))).await;
    let (taken, refusal) = until_refused(async || post("general").await).await;
    let remaining: Vec<_> = taken.iter().map(|answer| answer.header("x-ratelimit-remaining").unwrap()).collect();
    assert!(remaining.ends_with(&["4", "3", "2", "1", "0"]), "{remaining:?}");
    assert_eq!((refusal.status, refusal.header("x-ratelimit-scope")), (429, Some("user")));
    assert_eq!(rig.written("general").len(), taken.len());

    let elsewhere = post("support").await;
    assert_eq!(elsewhere.status, 200);
    assert_eq!(elsewhere.header("x-ratelimit-bucket"), refusal.header("x-ratelimit-bucket"));

    let seconds = refusal.body["retry_after"].as_f64().unwrap();
    assert_eq!(refusal.header("retry-after").unwrap(), seconds.ceil().to_string());
    tokio::time::sleep(Duration::from_secs_f64(seconds + 0.01)).await;
    assert_eq!(post("general").await.status, 200);
}

#[tokio::test]
async fn the_global_limit_spans_routes_and_has_no_bucket_headers() {
    let rig = Rig::unchecked().await;
    let refusal = soon(async {
        loop {
            let burst = join_all((1..=60).map(async |id| rig.get(&format!("channels/{id}")).await)).await;
            if let Some(refusal) = burst.into_iter().find(|answer| answer.status == 429) {
                return refusal;
            }
        }
    });
    let refusal = refusal.await;
    assert_eq!(refusal.body["global"], true);
    assert_eq!((refusal.header("x-ratelimit-global"), refusal.header("x-ratelimit-bucket")), (Some("true"), None));
}

#[tokio::test]
async fn an_injected_limit_holds_as_far_as_its_scope() {
    for (scope, elsewhere) in [(Scope::User, 200), (Scope::Shared, 200), (Scope::Global, 429)] {
        let rig = Rig::start().await;
        let post = async |place| rig.post(place, json!({"content": "x"})).await;
        rig.inject_once(Target::Send, Effect::RateLimit { retry_after: 600.0, scope });
        let first = post("general").await;
        assert_eq!(first.body["retry_after"], 600.0);
        assert_eq!(first.header("x-ratelimit-remaining"), (scope != Scope::Global).then_some("5"));
        assert_eq!([post("general").await.status, post("support").await.status], [429, elsewhere]);
    }
}

#[tokio::test]
async fn ten_thousand_invalid_requests_ban_one_world() {
    let rig = Rig::unchecked().await;
    let revoked = rig.token("discord");
    rig.world.revoke_token("discord").unwrap();
    let ask = async |token: &str| send(rig.discord_as(token, Method::GET, "users/@me")).await;
    for _ in 0..500 {
        assert!(join_all((0..20).map(|_| ask(&revoked))).await.iter().all(|answer| answer.status == 401));
    }
    let banned = ask(&rig.token("discord")).await;
    assert_eq!((banned.status, banned.header("content-type")), (429, Some("text/html; charset=utf-8")));
    assert_eq!(ask(&rig.sandbox.world("other").bot("discord").unwrap().token).await.status, 200);
}
