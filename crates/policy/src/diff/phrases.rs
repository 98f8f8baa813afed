//! Capabilities and lists in plain words.

/// How many of a list's items a summary shows.
const SHOWN: usize = 3;
/// How many its details show.
const DETAILED: usize = 200;

const DEEDS: &[(&str, &str)] = &[
    ("access:read", "read the policy"),
    ("access:update", "tighten the policy"),
    ("access:widen", "widen the policy"),
    ("agents:call", "call other agents"),
    ("audit:read", "read the audit log"),
    ("channels:read", "look up channels"),
    ("contexts:bind", "bind feature contexts"),
    ("members:read", "look up members"),
    ("memory:forget", "erase memories"),
    ("memory:read", "read its memory"),
    ("memory:write", "write to its memory"),
    ("moderation:ban", "ban people"),
    ("moderation:kick", "kick people"),
    ("moderation:timeout", "time people out"),
    ("pins:edit", "pin messages"),
    ("presence:set", "set the bot's presence"),
    ("roles:read", "look up roles"),
    ("voice:read", "see who is in voice channels"),
];

/// What the capability `name` lets an agent do, such as "delete channels".
pub fn deed(name: &str) -> String {
    match (DEEDS.iter().find(|(known, _)| *known == name), name.split_once(':')) {
        (Some((_, deed)), _) => (*deed).to_owned(),
        (None, Some((things, verb))) if crate::Capability::built_in(name).is_some() => format!("{verb} {things}"),
        _ => format!("use `{name}`"),
    }
}

/// "a, b and c".
pub fn joined(items: &[String], conjunction: &str) -> String {
    match items {
        [rest @ .., last] if !rest.is_empty() => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// The lists that a summary cuts short.
#[derive(Default)]
pub struct Details(pub Vec<String>);

impl Details {
    /// The first of `items`, and then what `rest` makes of the number left out. Those are noted under `heading`.
    pub fn shorten(
        &mut self,
        heading: &str,
        mut items: impl ExactSizeIterator<Item = String>,
        rest: impl FnOnce(usize) -> String,
    ) -> String {
        let mut listed: Vec<String> = items.by_ref().take(DETAILED).collect();
        let total = listed.len() + items.len();
        if total > SHOWN + 1 {
            let more = if total > DETAILED { format!(", and {} more", total - DETAILED) } else { String::new() };
            self.0.push(format!("{heading}: {}{more}", listed.join(", ")));
            listed.truncate(SHOWN);
            listed.push(rest(total - SHOWN));
        }
        joined(&listed, "and")
    }
}

/// A cap, where none is the highest number.
pub fn amount(cap: u64) -> String {
    if cap == u64::MAX {
        return "any number of".to_owned();
    }
    let digits: Vec<char> = cap.to_string().chars().collect();
    digits.rchunks(3).rev().map(String::from_iter).collect::<Vec<_>>().join(",")
}

/// A cap that has changed, such as "25 turns an hour, not 20".
pub fn changed_cap(old: u64, new: u64, unit: &str) -> String {
    let was = if old == u64::MAX { "where there was no limit".to_owned() } else { format!("up from {}", amount(old)) };
    let was = if new < old { was.replace("up from", "down from") } else { was };
    let unit = if new == 1 { unit.replacen("s ", " ", 1) } else { unit.to_owned() };
    format!("{} {unit} ({was})", amount(new))
}
