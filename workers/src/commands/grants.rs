//! The edits by which `/access` gives and takes grants and rules. The policy's own validation checks their values.

use postern_chat::tools::Tool;
use postern_policy::{
    Id, Platform,
    document::{Subject, Whom},
    edit::Edit,
};
use serde_json::{Map, Value, json};

use super::access::Asked;

const FOR_GRANTS: [&str; 4] = ["level", "mode", "expires_at", "remove"];
const FOR_RULES: [&str; 3] = ["rule", "capability", "rule_tier"];

pub(super) fn edits(asked: &Asked<'_>) -> Result<Vec<Edit>, String> {
    let has = |names: &[&str]| names.iter().any(|name| asked.get(name).is_some());
    let to: Id = match (asked.get("user"), asked.get("role")) {
        (None, None) if !has(&FOR_GRANTS) && !has(&FOR_RULES) && !has(&["global"]) => return Ok(Vec::new()),
        (Some(id), None) | (None, Some(id)) => {
            id.parse().map_err(|_| "`role:` takes an id such as `discord:role:123`.")?
        }
        _ => return Err("Name either a `user:` or a `role:`.".to_owned()),
    };
    let place = match (asked.flag("global")?.unwrap_or_default(), asked.chat) {
        (true, _) | (_, None) if to.is_role() => {
            return Err("A role counts only in its own server, so run this there, without `global`.".to_owned());
        }
        (true, _) => None,
        (false, None) => return Err("In a DM, add `global:true`.".to_owned()),
        (false, chat) => chat,
    };
    match (has(&FOR_RULES), has(&FOR_GRANTS)) {
        (true, true) => Err("Change a grant and a rule in two commands. `rule:remove` removes a rule.".to_owned()),
        (true, false) => rule(asked, to, place),
        (false, _) => grant(asked, to, place),
    }
}

/// Whatever is left out stays as it is. Several grants of one holder in one place become one.
fn grant(asked: &Asked<'_>, to: Id, place: Option<Id>) -> Result<Vec<Edit>, String> {
    let grants = asked.policy.document().grants.iter().enumerate();
    let held: Vec<_> =
        grants.filter(|(_, grant)| (grant.to, grant.place) == (to, place) && is_for(asked, &grant.bot)).collect();
    let removals = |kept: usize| held.iter().skip(kept).rev().map(|&(index, _)| Edit::RemoveGrant { index });
    if asked.flag("remove")? == Some(true) {
        return if held.is_empty() {
            Err("There is no such grant. `/access` lists them.".to_owned())
        } else {
            Ok(removals(0).collect())
        };
    }
    let given = [("level", "level"), ("mode", "mode"), ("expires", "expires_at")];
    let given = given.into_iter().filter_map(|(field, option)| Some((field, asked.get(option)?)));
    let is_never = |field: &str, value: &str| field == "expires" && value.eq_ignore_ascii_case("never");
    let Some(&(index, _)) = held.first() else {
        let mut grant = fields(asked, to, place);
        grant.extend(
            given
                .filter(|(field, value)| !is_never(field, value))
                .map(|(field, value)| (field.to_owned(), json!(value))),
        );
        return Ok(vec![Edit::AddGrant { grant: grant.into() }]);
    };
    let changes = given.map(|(field, value)| {
        let path = vec!["grants".to_owned(), index.to_string(), field.to_owned()];
        if is_never(field, value) { Edit::Unset { path } } else { Edit::Set { path, value: json!(value) } }
    });
    Ok(changes.chain(removals(1)).collect())
}

fn rule(asked: &Asked<'_>, to: Id, place: Option<Id>) -> Result<Vec<Edit>, String> {
    let (field, subject, effect) = match (asked.get("capability"), asked.get("rule_tier"), asked.get("rule")) {
        (Some(named), None, Some(effect)) => {
            let tool = Tool::on(Platform::Discord).find(|tool| tool.name == named);
            ("capability", tool.map_or(named, |tool| tool.capability), effect)
        }
        (None, Some(level), Some(effect)) => ("level", level, effect),
        _ => return Err("A rule takes `rule:`, and either `capability:` or `rule_tier:`.".to_owned()),
    };
    let overrides = asked.policy.document().overrides.iter().enumerate().rev();
    let same = overrides.filter(|(_, known)| {
        let is_about = match &known.subject {
            Subject::Capability(pattern) => field == "capability" && pattern.to_string() == subject,
            Subject::Level(level) => field == "level" && level.as_str().eq_ignore_ascii_case(subject),
        };
        is_about && (known.to, known.place) == (Whom::Id(to), place) && is_for(asked, &known.bot)
    });
    let mut edits: Vec<_> = same.map(|(index, _)| Edit::RemoveOverride { index }).collect();
    if !effect.eq_ignore_ascii_case("remove") {
        let mut rule = fields(asked, to, place);
        rule.extend([(field.to_owned(), json!(subject)), ("effect".to_owned(), json!(effect))]);
        edits.push(Edit::AddOverride { r#override: rule.into() });
    }
    if edits.is_empty() { Err("There is no such rule. `/access` lists them.".to_owned()) } else { Ok(edits) }
}

fn is_for(asked: &Asked<'_>, bot: &Option<String>) -> bool {
    bot.as_deref().is_none_or(|bot| bot == asked.bot)
}

/// What is made in one bot's chat holds for that bot alone.
fn fields(asked: &Asked<'_>, to: Id, place: Option<Id>) -> Map<String, Value> {
    let fields = [("to", Some(json!(to))), ("in", place.map(|place| json!(place))), ("bot", Some(json!(asked.bot)))];
    fields.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
}
