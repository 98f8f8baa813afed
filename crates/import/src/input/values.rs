//! Reads single values as people write them, and notes those that cannot be used.

use std::{borrow::Cow, str::FromStr};

use postern_policy::Keyword;
use serde_json::Value;

use super::{Field, field::shown, secrets::MARK};

/// Anything longer is no id or name, and could be a secret that nothing recognised.
const LONGEST_VALUE_SHOWN: usize = 32;

impl<'a> Field<'a> {
    /// Text, trimmed, or the digits of a whole number.
    pub fn text(&self) -> Option<Cow<'a, str>> {
        match self.value()? {
            Value::String(text) => self.spend(text.len() / 16).then(|| text.trim().into()),
            Value::Number(number) if !number.is_f64() => Some(number.to_string().into()),
            Value::Bool(flag) => Some(flag.to_string().into()),
            _ => None,
        }
    }

    /// Text that is copied into the policy.
    pub fn prose(&self) -> Option<String> {
        let Some(text) = self.text() else {
            self.leave_out("it should be text");
            return None;
        };
        if text.contains(MARK) {
            self.note("changed: a secret was taken out of it");
        }
        if text.replace("$${", "").contains("${") {
            self.note("copied as it is: environment variables are not filled in");
        }
        Some(text.replace("$${", "${")).filter(|text| !text.is_empty())
    }

    /// The value for a note to speak of.
    pub fn quoted(&self) -> String {
        let text = self.text().filter(|text| (1..=LONGEST_VALUE_SHOWN).contains(&text.len()));
        text.map_or_else(|| "this value".to_owned(), |text| format!("`{}`", shown(&text)))
    }

    /// Notes that the value is not what it should be, and so is left out.
    pub fn reject(&self, complaint: &str) {
        let is_variable = self.text().is_some_and(|text| text.contains("${"));
        let complaint = if is_variable { "names an environment variable, which is not read" } else { complaint };
        self.leave_out(&format!("{} {complaint}", self.quoted()));
    }

    /// What `read` makes of the text. If nothing, the value is rejected.
    pub fn parse<T>(&self, complaint: &str, read: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let parsed = self.text().and_then(|text| read(&text));
        if parsed.is_none() {
            self.reject(complaint);
        }
        parsed
    }

    /// A switch. One that cannot be read counts as `safe`.
    pub fn flag(&self, safe: bool) -> Option<bool> {
        self.value()?;
        match self.text().unwrap_or_default().to_lowercase().as_str() {
            "true" | "yes" | "on" => Some(true),
            "false" | "no" | "off" => Some(false),
            _ => {
                self.settle(format!("{} is neither true nor false, so it counts as {safe}", self.quoted()));
                Some(safe)
            }
        }
    }

    /// The meaning of one of `words`, in any case. Anything else counts as the first, which must be the safest.
    pub fn choice<T: Copy>(&self, words: &[(&str, T)]) -> Option<T> {
        self.value()?;
        let text = self.text().unwrap_or_default();
        let found = words.iter().find(|(word, _)| word.eq_ignore_ascii_case(&text));
        let (word, meaning) = found.or(words.first())?;
        if found.is_none() {
            let known = words.iter().map(|(word, _)| *word).collect::<Vec<_>>().join(", ");
            self.settle(format!("{} is unknown (use {known}), so it counts as `{word}`", self.quoted()));
        } else if *word != text {
            self.note(format!("read as `{word}`"));
        }
        Some(*meaning)
    }

    /// One of the policy's own words. Anything else counts as `safe`.
    pub fn keyword<K: Keyword + PartialEq>(&self, safe: K) -> Option<K> {
        let others = K::ALL.iter().copied().filter(|word| *word != safe);
        self.choice(&[safe].into_iter().chain(others).map(|word| (word.word(), word)).collect::<Vec<_>>())
    }
}

/// Whether the text means what it says, and is no variable, placeholder or secret.
pub fn is_literal(text: &str) -> bool {
    !(text.contains("${") || text.contains(MARK) || text.starts_with('<'))
}

/// The number that the text spells in its one usual way, as ids are compared as text where they come from.
pub fn number<T: FromStr + ToString>(text: &str) -> Option<T> {
    text.parse().ok().filter(|number: &T| text != "0" && number.to_string() == text)
}
