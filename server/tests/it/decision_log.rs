//! What the decision log keeps of a flood, and while the database is away.

use std::ops::Range;

use postern_store::decisions::{Filter, Model};
use sea_orm::{ConnectionTrait, Database};
use tempfile::TempDir;

use crate::support::{App, Setup, Tenant};

/// Logs a refusal for each number, from the sender and in the chat that `origin` gives for it.
fn refuse(app: &App, tenant: &Tenant<'_>, numbers: Range<u32>, origin: impl Fn(u32) -> (u32, u32)) {
    for number in numbers {
        let (sender, chat) = origin(number);
        app.gate.log_decision(Model {
            id: format!("{number:06}"),
            tenant_id: tenant.id.clone(),
            bot: "telegram".into(),
            at: postern_store::now(),
            revision: 0,
            sender: format!("tg:user:{sender}"),
            chat: Some(format!("tg:chat:-{chat}")),
            channel: None,
            outcome: "ignore".into(),
            reason: Some("stranger".into()),
            tier: "stranger".into(),
            agent: None,
            event: "{}".into(),
            inbox_seq: None,
        });
    }
}

/// The numbers that were written, in order, and how many an incident reports as missing.
async fn kept_and_missing(app: &App, tenant: &Tenant<'_>) -> (Vec<u32>, i64) {
    app.gate.flush_log().await;
    let kept = app.store().decisions(&tenant.id, &Filter::default(), 100_000).await.unwrap();
    let incidents = app.store().incidents(&tenant.id, 10).await.unwrap();
    let missing = incidents.iter().filter(|incident| incident.code == "sampled").map(|incident| incident.count);
    (kept.iter().rev().map(|decision| decision.id.parse().unwrap()).collect(), missing.sum())
}

#[tokio::test]
async fn one_senders_flood_is_sampled_and_crowds_out_nobody_else_in_the_chat() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    refuse(&app, &tenant, 1..1_001, |_| (1, 1));
    refuse(&app, &tenant, 1_001..1_002, |_| (2, 1));
    let kept = (1..=120).chain((200..=1_000).step_by(100)).chain([1_001]).collect();
    assert_eq!(kept_and_missing(&app, &tenant).await, (kept, 871));
}

#[tokio::test]
async fn a_crowds_flood_is_sampled_and_crowds_out_no_other_chat() {
    let app = App::start().await;
    let tenant = app.tenant("acme").await;
    refuse(&app, &tenant, 1..801, |number| (number, 1));
    refuse(&app, &tenant, 801..802, |_| (1, 2));
    assert_eq!(kept_and_missing(&app, &tenant).await, ((1..=600).chain([700, 800, 801]).collect(), 198));
}

#[tokio::test]
async fn the_first_fifty_thousand_wait_for_the_database_and_the_rest_are_counted() {
    let directory = TempDir::new().unwrap();
    let url = format!("sqlite://{}/postern.db", directory.path().display());
    let app = App::with(Setup { database_url: Some(url.clone()), ..Setup::default() }).await;
    let (tenant, db) = (app.tenant("acme").await, Database::connect(url).await.unwrap());
    let jam = "CREATE TRIGGER jam BEFORE INSERT ON decisions BEGIN SELECT RAISE(ABORT, 'jammed'); END";
    db.execute_unprepared(jam).await.unwrap();

    let refuse = |numbers| refuse(&app, &tenant, numbers, |number| (number, number));
    refuse(0..50_010);
    // These come while a write that is about to fail holds the others.
    tokio::join!(biased; app.gate.flush_log(), async { refuse(50_010..50_015) });
    assert_eq!(kept_and_missing(&app, &tenant).await, (vec![], 0));

    db.execute_unprepared("DROP TRIGGER jam").await.unwrap();
    assert_eq!(kept_and_missing(&app, &tenant).await, ((0..50_000).collect(), 15));
    assert!(app.store().incidents(&tenant.id, 1).await.unwrap()[0].message.starts_with("the database took no writes"));
}
