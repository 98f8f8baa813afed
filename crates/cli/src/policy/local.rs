//! The commands that need no server.

use std::path::Path;

use chrono::Utc;
use postern_import::Source;
use postern_policy::{Event, LiveFacts, SCHEMA, Step};
use serde_json::json;

use super::{
    files,
    report::{Exit, Outcome, Report, findings},
};

pub fn check(path: &Path) -> Outcome {
    let (policy, now) = (files::read_policy(path)?, Utc::now());
    let (failing, warnings) = (policy.run_tests(now), policy.doctor(&LiveFacts::default(), now));
    let mut report = Report::new(findings(path, &[], &failing, &warnings));
    report.list_faults(path, &[], &failing);
    report.list_warnings(path, &warnings);
    let tests = policy.document().tests.len();
    let (file, passed) = (path.display(), tests - failing.len());
    let verdict = if failing.is_empty() { "is valid" } else { "cannot be published" };
    report.say(format!("{file} {verdict}. Tests passed: {passed} of {tests}. Warnings: {}.", warnings.len()));
    Ok(report)
}

pub fn explain(path: &Path, event_path: &Path) -> Outcome {
    let policy = files::read_policy(path)?;
    let event = Event::parse(&files::read(event_path)?).map_err(|problems| Report::invalid(event_path, &problems))?;
    let decision = policy.explain(&event, Utc::now());
    let mut report = Report::new(json!(decision));
    let fields = [
        ("outcome", Some(decision.outcome.as_str())),
        ("reason", decision.reason.map(|reason| reason.as_str())),
        ("tier", Some(decision.tier.as_str())),
        ("agent", decision.agent.as_deref()),
        ("call", decision.call.map(|verdict| verdict.as_str())),
    ];
    for (name, value) in fields {
        value.iter().for_each(|value| report.say(format!("{name:8} {value}")));
    }
    report.say("");
    for (number, Step { text, level, line }) in (1..).zip(&decision.trace) {
        let line = line.map(|line| format!(", line {line}")).unwrap_or_default();
        report.say(format!("{number}. {text} ({level}{line})"));
    }
    Ok(report)
}

pub fn diff(old: &Path, new: &Path) -> Outcome {
    let diff = postern_policy::diff(&files::read_policy(old)?, &files::read_policy(new)?, Utc::now());
    let mut report = Report::new(json!(diff));
    report.list_changes(&diff.widenings, &diff.narrowings);
    report.fail_if(diff.widens);
    Ok(report)
}

pub fn import(source: Source, path: &Path) -> Outcome {
    let import = postern_import::import(source, &files::read(path)?)
        .map_err(|error| Report::error(Exit::Failed, format!("{}: {error}", path.display())))?;
    let mut report = Report::document(json!(import), import.policy);
    import.notes.iter().for_each(|note| report.remark(note));
    Ok(report)
}

pub fn schema() -> Report {
    Report::document(serde_json::from_str(SCHEMA).unwrap_or_default(), SCHEMA.to_owned())
}
