//! Faults in real processes under steady traffic. `make chaos` runs more rounds, from a new seed.

pub mod checker;
mod faults;
mod mutations;
pub mod traffic;

use postern_sandbox::{Event, Script};
use postern_test_services::Postgres;
use rand::{SeedableRng, rngs::StdRng, seq::SliceRandom};

use self::{
    faults::{Installation, MISHAPS},
    traffic::Traffic,
};
use crate::rig::{Site, until};

const WORKERS: usize = 3;

fn setting(name: &str) -> u64 {
    std::env::var(name).map_or(1, |value| value.parse().unwrap())
}

#[tokio::test(flavor = "multi_thread")]
async fn no_fault_loses_repeats_or_reorders_a_message() {
    let (seed, rounds) = (setting("POSTERN_CHAOS_SEED"), setting("POSTERN_CHAOS_ROUNDS"));
    println!("POSTERN_CHAOS_SEED={seed} POSTERN_CHAOS_ROUNDS={rounds}");
    let postgres = Postgres::start_durable();
    let site = Site::shared(&postgres).await;
    let (server, first) = (site.start("server").await, site.worker("first").await);
    let tenants =
        [&site.tenant("north", &server).await.ready().await, &site.tenant("south", &server).await.ready().await];
    // With a slower model, faults strike in the middle of turns too.
    tenants[1].world.script(Script { delay_ms: 300, ..Script::default() });
    let (workers, dice) = (vec![("first".to_owned(), first)], StdRng::seed_from_u64(seed));
    let mut running =
        Installation { site: &site, postgres: &postgres, tenants: &tenants, server, workers, dice, losses: Vec::new() };
    for _ in 1..WORKERS {
        running.add_worker().await;
    }

    let (traffic, mutators) = (Traffic::start(&tenants, seed).await, mutations::start(&site, tenants[0]).await);
    for round in 1..=rounds {
        let mut mishaps = MISHAPS;
        mishaps.shuffle(&mut running.dice);
        for mishap in mishaps {
            println!("round {round}, at {}: {mishap:?}", postern_store::now());
            running.suffer(mishap).await;
        }
    }
    traffic.stop();
    let ended = || checker::mutations_ended(&tenants[0].world.record());
    let before = ended();
    until(async || ended(), |ended| *ended > before).await;
    drop(mutators);

    for tenant in tenants {
        until(async || checker::messages(&tenant.world.record()), Vec::is_empty).await;
        let record = tenant.world.record();
        assert_eq!(
            [checker::limits(&record, &running.losses), checker::mutations(&record)].concat(),
            Vec::<String>::new()
        );
        println!(
            "{} admitted messages, {} replies, {} marked repeats, {} 429s, {} resumes, {} identifies, {} mutations",
            tenant.count(|event| matches!(event, Event::Said { text, .. } if text.contains(checker::ADMITTED))),
            tenant.count(|event| matches!(event, Event::Stored { .. })),
            tenant.count(|event| matches!(event, Event::Stored { text, .. } if text.contains("possible repeat"))),
            tenant.count(|event| matches!(event, Event::Request { status: 429, .. })),
            tenant.count(|event| matches!(event, Event::Resume { .. })),
            tenant.identifies(),
            checker::mutations_ended(&record),
        );
    }
}
