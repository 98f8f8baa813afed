//! Checks the database, and what it knows of the key, the clock, the workers, the slots and the policies.

use std::{collections::BTreeSet, fs, os::unix::fs::PermissionsExt, time::Duration};

use anyhow::{Context, Result};
use postern_policy::Policy;
use postern_store::{
    maintenance::{Inspection, Migrations},
    now,
};
use secrecy::ExposeSecret;
use tokio::time::timeout;

use super::Finding;
use crate::{data_dir, settings::Settings};

/// Shorter than the driver's own wait, whose error speaks only of its pool.
const LONGEST_OPENING: Duration = Duration::from_secs(8);
/// Expiry is judged by each process's own clock, and so is a sign-in token.
const LARGEST_SKEW_MS: i64 = 5_000;
const MOST_LISTED: usize = 20;
const SET_THE_KEY: &str = "set POSTERN_SECRET_KEY, or put back secret.key, as the installation had it; \
    during a rotation, list the other key in POSTERN_OTHER_SECRET_KEYS";

pub async fn check(settings: &Settings) -> Vec<Finding> {
    if data_dir::lacks_database(settings) {
        let message = format!("there is no installation in {}", settings.data_dir.display());
        let fix = format!("`postern serve` starts one; {}", data_dir::HOW_TO_FIND);
        return vec![Finding::failed("database", message, fix)];
    }
    let mut findings = Vec::new();
    let examined = async {
        let url = data_dir::database_url(settings)?;
        let database = timeout(LONGEST_OPENING, Inspection::open(url.expose_secret())).await;
        let database = database.ok().context("it takes no connection")??;
        let examined = examine(&database, settings, &mut findings).await;
        database.close().await;
        examined
    };
    if let Err(error) = examined.await {
        // Its own words hold those of its causes.
        let fix = "start the database, or correct POSTERN_DATABASE_URL; restore a backup if it is damaged";
        findings.push(Finding::failed("database", error.to_string(), fix));
    }
    findings
}

async fn examine(database: &Inspection, settings: &Settings, findings: &mut Vec<Finding>) -> Result<()> {
    let applied = database.migrations().await?;
    findings.push(Finding::ok("database", format!("{} answers", database.engine())));
    findings.push(migrations(&applied));
    if applied.known == 0 {
        return Ok(());
    }
    findings.push(key(database, settings).await?);
    // The other queries are written for this release's tables.
    if applied.pending == 0 {
        findings.push(clock(database).await?);
        findings.push(workers(database).await?);
        findings.extend(slots(database).await?);
        findings.extend(policies(database).await?);
    }
    Ok(())
}

fn migrations(Migrations { known, pending, newer }: &Migrations) -> Finding {
    const CHECK: &str = "migrations";
    if *known == 0 {
        let fix = "start `postern serve` or `postern server` on it, or restore a backup into it";
        Finding::failed(CHECK, "the database holds no installation", fix)
    } else if *pending > 0 {
        let message = format!("{pending} are not applied yet, so workers, slots and policies were not checked");
        Finding::warning(CHECK, message, "make a backup, and start this release, which applies them")
    } else if !newer.is_empty() {
        Finding::warning(CHECK, format!("a newer release applied {}", newer.join(", ")), "upgrade this binary")
    } else {
        Finding::ok(CHECK, format!("all {known} are applied"))
    }
}

async fn key(database: &Inspection, settings: &Settings) -> Result<Finding> {
    let keys = match data_dir::keys(settings) {
        Ok(keys) => keys,
        Err(error) => return Ok(Finding::failed("key", error, SET_THE_KEY)),
    };
    if !database.opens_with(&keys).await? {
        return Ok(Finding::failed("key", "the database's secrets were sealed with another key", SET_THE_KEY));
    }
    let file = data_dir::key_file(settings);
    if settings.secret_key.is_none() && fs::metadata(&file)?.permissions().mode() & 0o077 != 0 {
        let file = file.display();
        return Ok(Finding::warning("key", format!("{file} is open to other users"), format!("chmod 600 {file}")));
    }
    Ok(Finding::ok("key", "it opens the database's secrets"))
}

async fn clock(database: &Inspection) -> Result<Finding> {
    const FIX: &str = "keep the clocks of Postern's and the database's machines in step, as with NTP";
    let (before, theirs, after) = (now(), database.clock().await?, now());
    // The query's own time is no skew.
    let skew = (before - theirs).max(theirs - after);
    let lead = database.workers().await?.iter().map(|worker| -worker.silent_for).max().unwrap_or_default();
    Ok(if skew > LARGEST_SKEW_MS {
        Finding::failed("clock", format!("this machine's and the database's are {} s apart", skew / 1000), FIX)
    } else if lead > LARGEST_SKEW_MS {
        let message = format!("it went back by {} s, for which time a dead worker keeps its slots", lead / 1000);
        Finding::failed("clock", message, FIX)
    } else {
        Finding::ok("clock", "it agrees with the database's")
    })
}

async fn workers(database: &Inspection) -> Result<Finding> {
    let mut workers = database.workers().await?;
    workers.retain(|worker| worker.alive);
    let versions = BTreeSet::from_iter(workers.iter().map(|worker| worker.version.clone()));
    let start = "start `postern serve`, or a `postern worker`";
    Ok(if workers.is_empty() {
        Finding::warning("workers", "none is running", start)
    } else if workers.iter().all(|worker| worker.draining) {
        Finding::warning("workers", "all are draining", start)
    } else if versions.len() > 1 {
        let message = format!("they run different releases: {}", listed(versions.into_iter().collect()));
        Finding::warning("workers", message, "finish the upgrade; `postern admin workers` lists them")
    } else {
        Finding::ok("workers", format!("{} running", workers.len()))
    })
}

async fn slots(database: &Inspection) -> Result<Vec<Finding>> {
    let slots = database.slots().await?;
    let (mut unheld, mut parked, mut findings) = (Vec::new(), Vec::new(), Vec::new());
    for slot in &slots {
        if slot.parked {
            parked.push(format!("{}-{} ({})", slot.bot_id, slot.shard, slot.state));
        } else if !slot.held {
            unheld.push(format!("{}-{}", slot.bot_id, slot.shard));
        }
    }
    if !unheld.is_empty() {
        let fix = "start a worker; if one is running, look again in a few seconds, and then read its log";
        findings.push(Finding::failed("slots", format!("no live worker holds {}", listed(unheld)), fix));
    }
    if !parked.is_empty() {
        let fix = "the bot's page shows its tenant the fix; `postern admin restart-slot SLOT` tries again";
        findings.push(Finding::warning("slots", format!("parked: {}", listed(parked)), fix));
    }
    if findings.is_empty() {
        findings.push(Finding::ok("slots", format!("{0} of {0} held", slots.len())));
    }
    Ok(findings)
}

async fn policies(database: &Inspection) -> Result<Vec<Finding>> {
    let (mut count, mut findings) = (0, Vec::new());
    let compile = |tenant: &str, revision: i64, text: &str| {
        count += 1;
        if let Some(problem) = Policy::compile(text).err().into_iter().flatten().next() {
            let (line, cause) = (problem.line, problem.message);
            findings.push(Finding::failed(
                "policies",
                format!("revision {revision} of the tenant {tenant} does not compile: line {line}: {cause}"),
                format!("have an admin publish a corrected one, or use `postern admin sign-in-link --tenant {tenant}`"),
            ));
        }
    };
    database.each_head_revision(compile).await?;
    if findings.is_empty() {
        findings.push(Finding::ok("policies", format!("{count} of {count} compile")));
    }
    Ok(findings)
}

fn listed(names: Vec<String>) -> String {
    let more = names.len().saturating_sub(MOST_LISTED);
    let shown = Vec::from_iter(names.into_iter().take(MOST_LISTED)).join(", ");
    if more == 0 { shown } else { format!("{shown} and {more} more") }
}
