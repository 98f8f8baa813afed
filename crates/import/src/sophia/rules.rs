//! Capability and tier rules, which become overrides.

use postern_policy::{Capability, Id, Level, document::Effect};
use serde_json::{Value, json};

use super::{CAPABILITIES, guild, id};
use crate::input::Field;

/// Each capability, with the tools of Sophia's that it stands for.
const TOOLS: [(&str, &[&str]); 13] = [
    ("messages:read", &["retrieve_messages", "read_thread_messages"]),
    ("messages:search", &["search_messages"]),
    ("messages:send", &["send_message"]),
    ("messages:delete", &["clear_messages"]),
    ("threads:read", &["list_threads"]),
    ("threads:create", &["create_thread"]),
    ("channels:read", &["list_guild_structure", "get_guild_context", "resolve_channel_targets"]),
    ("channels:create", &["create_channel", "create_category"]),
    ("channels:move", &["move_channel"]),
    ("channels:delete", &["delete_channel"]),
    ("members:read", &["resolve_member_identity", "get_member_profile", "list_members"]),
    ("roles:read", &["get_role_info"]),
    ("roles:assign", &["manage_member_roles"]),
];

pub fn overrides(rule: &Field<'_>) -> Vec<Value> {
    let is_understood = rule.unknown_keys("subject subjectId guildId tool tier decision").is_empty();
    let effect = rule.get("decision").keyword(Effect::Deny).unwrap_or(Effect::Deny);
    let Some((to, place)) = scope(rule, effect).filter(|_| is_understood || effect != Effect::Allow) else {
        rule.leave_out("it is not clear whom or where this rule is for, so it allows and denies nothing");
        return Vec::new();
    };
    let entry = |(key, subject): (&str, &str)| json!({"to": to, "in": place, key: subject, "effect": effect});
    subjects(rule, effect).into_iter().map(entry).collect()
}

/// Whom a rule is for, and where. A user's restriction in a place that cannot be read holds everywhere.
fn scope(rule: &Field<'_>, effect: Effect) -> Option<(Id, Option<Id>)> {
    let written = rule.get("guildId");
    let place = guild(&written);
    let subject = rule.get("subjectId");
    match rule.get("subject").text()?.to_lowercase().as_str() {
        "role" => Some((id(&subject, Id::DiscordRole)?, Some(place?))),
        "user" if effect == Effect::Allow && written.is_set() && place.is_none() => None,
        "user" => Some((id(&subject, Id::DiscordUser)?, place)),
        _ => None,
    }
}

/// The `capability` or `level` of each override that the rule needs.
fn subjects(rule: &Field<'_>, effect: Effect) -> Vec<(&'static str, &'static str)> {
    let (tool, tier) = (rule.get("tool"), rule.get("tier"));
    let level = if tool.is_set() {
        let name = tool.text().unwrap_or_default();
        if let Some((capability, _)) = TOOLS.iter().find(|(_, tools)| tools.contains(&&*name)) {
            return vec![("capability", capability)];
        }
        None
    } else {
        let levels = [
            ("none", Level::Read),
            ("read", Level::Read),
            ("write", Level::Write),
            ("destructive", Level::Destructive),
        ];
        tier.parse("is no tier", |text| levels.into_iter().find(|(word, _)| word.eq_ignore_ascii_case(text)))
    };
    match (level.map(|(_, level)| level), effect) {
        (None, Effect::Allow) => {
            rule.leave_out("Postern has no tool or tier of that name, so there is nothing to allow");
            Vec::new()
        }
        (None, _) => {
            rule.settle("Postern has no tool or tier of that name, so the rule covers every change instead");
            vec![("level", Level::Write.as_str())]
        }
        // An `allow` by level would cover writes too.
        (Some(Level::Destructive), Effect::Allow) => {
            let is_held = |name: &str| CAPABILITIES.iter().any(|family| name.starts_with(family.trim_end_matches('*')));
            let destructive = Capability::BUILT_IN.iter().filter(|known| known.level == Level::Destructive);
            destructive.filter(|known| is_held(known.name)).map(|known| ("capability", known.name)).collect()
        }
        (Some(level), _) => {
            if effect != Effect::Allow && level != Level::Destructive {
                tier.note(format!("`{effect}` now covers the tiers above this one too"));
            }
            vec![("level", level.as_str())]
        }
    }
}
