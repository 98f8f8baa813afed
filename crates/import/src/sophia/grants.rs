//! Grants to users and roles. One that is not understood in full is left out, which grants nothing.

use chrono::{DateTime, SecondsFormat};
use postern_policy::{Id, Level};
use serde_json::{Value, json};

use super::{guild, id};
use crate::input::Field;

pub fn read(access: &Field<'_>) -> Vec<Value> {
    let kinds = [("users", "userId", Id::DiscordUser as fn(u64) -> Id), ("roles", "roleId", Id::DiscordRole)];
    let mut grants = Vec::new();
    for (list, key, kind) in kinds {
        for entry in access.get(list).items() {
            match grant(&entry, key, kind) {
                Some(grant) => grants.push(grant),
                None => entry.leave_out(&format!(
                    "a grant needs a `{key}`, for a role a `guildId`, and nothing that cannot be read"
                )),
            }
        }
    }
    grants
}

fn grant(entry: &Field<'_>, key: &str, kind: fn(u64) -> Id) -> Option<Value> {
    entry.unknown_keys(&format!("{key} guildId level mode expiresAt")).is_empty().then_some(())?;
    let to = id(&entry.get(key), kind)?;
    let place = entry.get("guildId");
    let place = if place.is_set() || matches!(to, Id::DiscordRole(_)) { Some(guild(&place)?) } else { None };
    let level = entry.get("level").keyword(Level::Read).filter(|&level| level != Level::Read);
    let mode = entry.get("mode").choice(&[("ask", None), ("auto", Some("auto"))]).flatten();
    let expiry = entry.get("expiresAt");
    let expires = if expiry.is_set() && expiry.text().is_none_or(|text| text != "never") {
        let time =
            expiry.parse("is no time like `2027-01-01T12:00:00Z`", |text| DateTime::parse_from_rfc3339(text).ok())?;
        Some(time.to_rfc3339_opts(SecondsFormat::AutoSi, true))
    } else {
        None
    };
    Some(json!({"to": to, "in": place, "level": level, "mode": mode, "expires": expires}))
}
