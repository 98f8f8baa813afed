//! Measures what a chat notices of a drain and of a crash, and how soon a publication is in force.
#![cfg(test)]

#[expect(dead_code, unused_imports, reason = "the tests use more of the rig")]
#[path = "../system/rig/mod.rs"]
mod rig;

use std::time::{Duration, Instant};

use postern_sandbox::Event;
use postern_test_services::Postgres;
use serde_json::Value;
use tokio::time::sleep;

use crate::rig::{BOTS, Process, Site, Tenant, until};

const RUNS: usize = 5;
const PUBLICATIONS: usize = 300;
/// Each writes once in a run, so that no chat's rate limit is measured.
const PEOPLE: usize = 20;
const PACE: Duration = Duration::from_millis(100);

#[tokio::main]
async fn main() {
    let postgres = Postgres::start_durable();
    let site = Site::shared(&postgres).await;
    site.set("LOG", "info");
    let (server, _heir) = (site.start("server").await, site.worker("heir").await);
    let tenant = site.tenant("bench", &server).await.ready().await;
    let policy = tenant
        .policy()
        .replace("dm: { agent: assistant, members: listed }", "dm: { agent: assistant, members: everyone }");
    tenant.publish(&policy).await;
    for person in 0..PEOPLE {
        tenant.world.add_person(&format!("person{person}"), true).unwrap();
    }
    longest_wait(&tenant).await;

    let calm = worst_of_runs(&site, &tenant, "calm", Some).await;
    let drained = worst_of_runs(&site, &tenant, "drained", |worker| {
        worker.signal("TERM");
        Some(worker)
    })
    .await;
    let crashed = worst_of_runs(&site, &tenant, "crashed", |_| None).await;
    println!("The longest wait for an answer, of {} messages in {RUNS} runs:", RUNS * PEOPLE * BOTS.len());
    println!("  undisturbed  {calm:>5} ms");
    for (name, wait, target) in [("drain", drained, 1000), ("crash", crashed, 5000)] {
        println!(
            "  {name:<12} {wait:>5} ms, {:.1} times undisturbed; the target is {target} ms",
            wait as f64 / calm as f64
        );
    }
    println!("Identifies after the first: {}", tenant.identifies() - 1);

    publications(&site, &tenant, &policy).await;
}

/// Puts both bots on a new worker, does something to it, and has people write from that moment on.
async fn worst_of_runs(site: &Site, tenant: &Tenant, name: &str, disturb: impl Fn(Process) -> Option<Process>) -> i64 {
    let mut worst = 0;
    for run in 0..RUNS {
        let name = format!("{name}-{run}");
        let worker = site.worker(&name).await;
        site.gather_slots(&name).await;
        // A heartbeat's phase decides how soon a crash is noticed, so each run strikes at another.
        sleep(Duration::from_millis(1000 + 150 * run as u64)).await;
        let survivor = disturb(worker);
        worst = worst.max(longest_wait(tenant).await);
        drop(survivor);
    }
    worst
}

/// From a message to its answer, in milliseconds, by the sandbox's clock.
async fn longest_wait(tenant: &Tenant) -> i64 {
    let (start, mut said) = (tenant.world.record().last().map_or(0, |entry| entry.seq), Vec::new());
    for person in (0..PEOPLE).map(|number| format!("person{number}")) {
        for place in BOTS.map(|bot| format!("{bot}-dm-{person}")) {
            said.push((tenant.world.say(&person, &place, "hello").unwrap().at, place));
        }
        sleep(PACE).await;
    }
    let waits = async || {
        let record = tenant.world.record_after(start);
        let answer =
            |dm| record.iter().find(|entry| matches!(&entry.event, Event::Stored { place, .. } if place == dm));
        said.iter().map(|(at, dm)| Some(answer(dm)?.at - at)).collect::<Option<Vec<_>>>()
    };
    until(waits, Option::is_some).await.unwrap().into_iter().max().unwrap()
}

/// From sending a revision until the API says that both workers have it in force.
async fn publications(site: &Site, tenant: &Tenant, policy: &str) {
    let _other = site.worker("other").await;
    for (slot, name) in site.slots(|_| true).await.iter().zip(["heir", "other"]) {
        site.admin::<Value>(&["move-slot", &slot.id, &site.worker_id(name).await]).await;
    }
    site.slots(|slot| slot.holder == slot.pinned_to).await;

    let (mut saved, mut in_force, mut revision) = (Vec::new(), Vec::new(), tenant.api.policy().await.unwrap().revision);
    for number in 1..=PUBLICATIONS {
        let text = policy.replace("turns_per_hour: 0", &format!("turns_per_hour: {number}"));
        let started = Instant::now();
        revision = tenant.api.put_policy(&text, Some(revision), true).await.unwrap().revision;
        saved.push(started.elapsed());
        until(async || tenant.api.bots().await.unwrap(), |bots| bots.iter().all(|bot| bot.revision == revision)).await;
        in_force.push(started.elapsed());
        sleep(PACE).await;
    }
    println!("{PUBLICATIONS} publications, from sending each; the target is in force within 100 ms at p99:");
    let [saved, in_force] = [("saved", saved), ("in force", in_force)].map(|(name, mut times)| {
        times.sort();
        let (median, p99) = (times[PUBLICATIONS / 2], times[PUBLICATIONS * 99 / 100]);
        println!("  {name:<9} median {median:.1?}, p99 {p99:.1?}");
        p99
    });
    println!("  in force takes {:.1} times as long as saving, at p99", in_force.div_duration_f64(saved));
}
