//! `postern doctor`: looks the installation over. It creates and changes nothing, and calls no platform.

mod database;
mod finding;
mod services;
mod settings;

use std::{
    io::{self, Write},
    process::ExitCode,
};

use serde_json::json;

use self::finding::{Finding, Status};
use crate::settings::Settings;

/// Prints every finding, and fails if one does. A warning is no failure.
pub async fn run(settings: &Settings, as_json: bool) -> ExitCode {
    let (database, redis, public_url) =
        tokio::join!(database::check(settings), services::redis(settings), services::public_url(settings));
    let mut findings = settings::check(settings);
    findings.extend(database.into_iter().chain([redis, public_url, dashboard()]));

    let ok = findings.iter().all(|finding| finding.status != Status::Failed);
    let report = if as_json {
        format!("{}\n", json!({ "ok": ok, "findings": findings }))
    } else {
        findings.iter().map(Finding::to_string).collect()
    };
    if io::stdout().write_all(report.as_bytes()).is_ok() && ok { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn dashboard() -> Finding {
    if postern_server::has_dashboard() {
        return Finding::ok("dashboard", "it is built in");
    }
    Finding::warning("dashboard", "this binary was built without it", "build with `make install` or `make dist`")
}
