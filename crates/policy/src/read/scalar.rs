//! Text, words, switches, numbers and times, as people write them.

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime, Utc};

use super::{Reader, suggest::advice};
use crate::{
    Keyword,
    problem::quoted,
    yaml::{Node, Value},
};

const MAX_NAME_CHARS: usize = 100;

impl Reader {
    /// Free text, which may be left empty.
    pub(super) fn text(&mut self, node: &Node) -> Option<String> {
        if node.is_null() { Some(String::new()) } else { self.scalar(node).map(str::to_owned) }
    }

    /// Text that has to be there, without the space around it.
    pub(super) fn token<'n>(&mut self, node: &'n Node) -> Option<&'n str> {
        let token = self.scalar(node)?.trim();
        if node.is_null() || token.is_empty() {
            return self.refuse(node, "a value is missing here", "give one, or remove the key");
        }
        Some(token)
    }

    /// The name of an agent, bot, group or the like.
    pub(super) fn name(&mut self, node: &Node) -> Option<String> {
        let name = self.token(node)?;
        if name.chars().count() > MAX_NAME_CHARS || name.contains(char::is_control) {
            let help = format!("use one line of at most {MAX_NAME_CHARS} characters");
            return self.refuse(node, format!("{} is not usable as a name", quoted(name)), help);
        }
        Some(name.to_owned())
    }

    /// One of a fixed set of words, in any case.
    pub(super) fn keyword<K: Keyword>(&mut self, node: &Node, what: &str) -> Option<K> {
        let word = self.token(node)?;
        K::ALL.iter().copied().find(|value| value.word().eq_ignore_ascii_case(word)).or_else(|| {
            let help = advice(word, K::ALL.iter().map(|value| value.word())).unwrap_or_default();
            self.refuse(node, format!("unknown {what} {}", quoted(word)), help)
        })
    }

    pub(super) fn switch(&mut self, node: &Node) -> Option<bool> {
        let word = self.token(node)?;
        match word.to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" => Some(true),
            "false" | "no" | "off" => Some(false),
            _ => self.refuse(node, format!("{} is neither true nor false", quoted(word)), "write `true` or `false`"),
        }
    }

    pub(super) fn number<N: TryFrom<u64>>(&mut self, node: &Node) -> Option<N> {
        let written = self.token(node)?;
        let digits = written.replace('_', "");
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            let message = format!("{} is not a whole number of 0 or more", quoted(written));
            return self.refuse(node, message, "write digits only, like `2000` or `2_000_000`");
        }
        let number = digits.parse::<u64>().ok().and_then(|number| N::try_from(number).ok());
        number.or_else(|| self.refuse(node, format!("{} is too large", quoted(written)), "use a smaller number"))
    }

    pub(super) fn time(&mut self, node: &Node) -> Option<DateTime<Utc>> {
        let written = self.token(node)?;
        parse_time(written).or_else(|| {
            let help = "write year, month and day, like `2027-06-01` or `2027-06-01T18:00:00+02:00`";
            self.refuse(node, format!("{} is not a date that can be read safely", quoted(written)), help)
        })
    }

    fn scalar<'n>(&mut self, node: &'n Node) -> Option<&'n str> {
        match &node.value {
            Value::Scalar { text, .. } => Some(text),
            Value::List { .. } => {
                self.refuse(node, "expected one value, found a list", "put text in quotes, or give one value")
            }
            Value::Map { .. } => {
                let help = "remove the space after the colon, or put the text in quotes";
                self.refuse(node, "expected one value, found a map", help)
            }
        }
    }
}

/// Reads a date that starts with its year or names its month, since `01/02/2027` has two meanings.
/// With no time it is midnight, and with no zone UTC.
fn parse_time(written: &str) -> Option<DateTime<Utc>> {
    const DATES: [&str; 7] = ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d %B %Y", "%d-%B-%Y", "%B %d, %Y", "%B %d %Y"];
    let text = written.to_ascii_uppercase();
    let mut readings = DATES.iter().filter_map(|format| NaiveDate::parse_and_remainder(&text, format).ok());
    let (date, rest) = readings.find(|(date, _)| (1000..=9999).contains(&date.year()))?;
    if rest.is_empty() {
        return Some(date.and_time(NaiveTime::MIN).and_utc());
    }
    let rest = rest.strip_prefix(['T', ' '])?;
    let clock = |format| NaiveTime::parse_and_remainder(rest, format).ok();
    let (time, zone) = clock("%H:%M:%S%.f").or_else(|| clock("%H:%M"))?;
    let local = NaiveDateTime::new(date, time);
    match zone.trim_start() {
        "" | "Z" | "UTC" => Some(local.and_utc()),
        offset => Some(DateTime::parse_from_str(&format!("{local} {offset}"), "%F %T%.f %#z").ok()?.to_utc()),
    }
}
