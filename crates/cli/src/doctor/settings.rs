//! Checks that the settings fit together.

use super::Finding;
use crate::settings::Settings;

const CHECK: &str = "settings";

pub fn check(settings: &Settings) -> Vec<Finding> {
    let refusals = [settings.sign_in_apps().err(), settings.hubs().err()].into_iter().flatten();
    let mut findings: Vec<_> =
        refusals.map(|error| Finding::failed(CHECK, error, "set what is missing, or unset the rest")).collect();
    let has_sign_in = settings.sign_in_apps().is_ok_and(|(discord, telegram)| discord.or(telegram).is_some());
    if has_sign_in && settings.allow_private_urls == Some(true) {
        findings.push(Finding::warning(
            CHECK,
            "anyone can sign in, and tenants' URLs may lead into this network",
            "unset POSTERN_ALLOW_PRIVATE_URLS, unless sign-up is by invitation and you trust every tenant",
        ));
    }
    if findings.is_empty() {
        findings.push(Finding::ok(CHECK, "they fit together"));
    }
    findings
}
