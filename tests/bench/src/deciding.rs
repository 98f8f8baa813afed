//! How long one decision takes, by the policy's size and beside Cedar.

use std::hint::black_box;

use anyhow::{Result, ensure};
use cedar_policy::Request;
use chrono::DateTime;
use postern_policy::{Event, Outcome, Policy, Verdict};

use crate::{
    cedar::{self, Cedar},
    tenant::{Tenant, compile},
    timing::medians,
};

/// Few enough that a batch usually fits in one time slice.
const EVENTS: u32 = 200;
const ROUNDS: usize = 1001;

/// One tenant and its traffic, ready for both engines.
struct Workload {
    policy: Policy,
    events: Vec<Event>,
    cedar: Cedar,
    requests: Vec<Request>,
}

impl Workload {
    /// Fails unless both engines give the same answer to every event.
    fn new(entries: u64) -> Result<Self> {
        let tenant = Tenant::even(entries);
        let events = tenant.traffic(EVENTS.into());
        let requests = events.iter().map(cedar::request).collect::<Result<_>>()?;
        let work = Self { policy: compile(&tenant.yaml())?, events, cedar: Cedar::new(tenant)?, requests };
        for (event, request) in work.events.iter().zip(&work.requests) {
            ensure!(work.allows(event) == work.cedar.allows(request), "the engines disagree on {event:?}");
        }
        let allowed = work.events.iter().filter(|event| work.allows(event)).count();
        println!("{entries} entries: both engines allow the same {allowed} of {EVENTS} events");
        Ok(work)
    }

    fn allows(&self, event: &Event) -> bool {
        let ruling = self.policy.decide(event, DateTime::UNIX_EPOCH);
        ruling.call.map_or(ruling.outcome == Outcome::Answer, |verdict| verdict == Verdict::Allow)
    }

    fn run_postern(&self) {
        for event in &self.events {
            black_box(self.policy.decide(black_box(event), DateTime::UNIX_EPOCH));
        }
    }

    fn run_cedar(&self) {
        for request in &self.requests {
            black_box(self.cedar.allows(black_box(request)));
        }
    }
}

/// Measures and prints.
pub fn report() -> Result<()> {
    let (small, large) = (Workload::new(10)?, Workload::new(10_000)?);
    let [ours_small, ours_large, cedar_small, cedar_large]: [&dyn Fn(); 4] =
        [&|| small.run_postern(), &|| large.run_postern(), &|| small.run_cedar(), &|| large.run_cedar()];
    // Each batch runs twice in a row: first after the others have pushed it out of the caches, then warm.
    let tasks = [ours_small, ours_small, ours_large, ours_large, cedar_small, cedar_small, cedar_large, cedar_large];
    let times = medians(ROUNDS, tasks).map(|batch| batch.as_secs_f64() * 1e9 / f64::from(EVENTS));
    for (caches, run) in [("warm", 1), ("cold", 0)] {
        print_table(caches, [0, 2, 4, 6].map(|task| times.get(task + run).copied().unwrap_or_default()));
    }
    Ok(())
}

fn print_table(caches: &str, [ours_small, ours_large, cedar_small, cedar_large]: [f64; 4]) {
    println!("\nOne decision, median, with {caches} caches");
    println!("{:>8} {:>12} {:>12} {:>16}", "entries", "Postern", "Cedar", "Cedar / Postern");
    for (entries, ours, cedar) in [(10, ours_small, cedar_small), (10_000, ours_large, cedar_large)] {
        println!("{entries:>8} {ours:>9.0} ns {cedar:>9.0} ns {:>16.1}", cedar / ours);
    }
    println!("10,000 entries / 10 entries: {:.2}", ours_large / ours_small);
}
