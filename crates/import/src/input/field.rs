//! A place in the settings. A key that is never asked for ends up in a note.

use serde_json::Value;

use super::{
    report::{Report, Seen},
    secrets::names_a_secret,
};
use crate::Note;

const LONGEST_KEY_SHOWN: usize = 64;
/// An unknown key with one of these in it was probably meant to keep someone out.
const ACCESS_WORDS: [&str; 11] =
    ["user", "role", "member", "allow", "deny", "block", "channel", "topic", "policy", "abled", "$include"];

/// A value and its path. A null counts as absent, and everything below an absent value is absent.
#[derive(Clone)]
pub struct Field<'a> {
    value: Option<&'a Value>,
    path: String,
    report: &'a Report,
}

impl<'a> Field<'a> {
    pub fn root(settings: &'a Value, report: &'a Report) -> Self {
        Self { value: Some(settings), path: String::new(), report }
    }

    pub fn value(&self) -> Option<&'a Value> {
        self.value.filter(|value| !value.is_null())
    }

    pub fn is_set(&self) -> bool {
        self.value().is_some()
    }

    pub fn is_map(&self) -> bool {
        self.value().is_some_and(Value::is_object)
    }

    pub fn is_empty_map(&self) -> bool {
        self.value().and_then(Value::as_object).is_some_and(|map| map.is_empty())
    }

    /// Counts work that is done for this value towards the import's limit.
    pub fn spend(&self, work: usize) -> bool {
        self.report.spend(work)
    }

    pub fn get(&self, key: &str) -> Self {
        self.child(key, self.value.and_then(|value| value.get(key))).read()
    }

    /// This, or where it is absent `other`, if that is not.
    pub fn or(self, other: impl FnOnce() -> Self) -> Self {
        if self.is_set() { self } else { Some(other()).filter(Self::is_set).unwrap_or(self) }
    }

    /// A map's entries. Anything else has none, and gets a note.
    pub fn entries(&self) -> Vec<(&'a str, Self)> {
        if self.is_set() && !self.is_map() {
            self.leave_out("it should be a map of keys and values");
        }
        self.children().map(|(key, field)| (key, field.read())).collect()
    }

    /// A list's items. A single value counts as a list of one.
    pub fn items(&self) -> Vec<Self> {
        match self.value() {
            Some(Value::Array(_)) => self.elements().map(Self::read).collect(),
            Some(_) => vec![self.clone()],
            None => Vec::new(),
        }
    }

    pub fn note(&self, message: impl Into<String>) {
        self.report.add(Note { key: self.path.clone(), message: message.into() });
    }

    /// Notes something that accounts for this value and all that is in it.
    pub fn settle(&self, message: impl Into<String>) {
        self.note(message);
        self.value.inspect(|value| self.report.mark(value, Seen::Settled));
    }

    /// Notes that this value is not imported, if there is one.
    pub fn leave_out(&self, why: &str) {
        if self.value.is_some() {
            self.settle(format!("left out: {why}"));
        }
    }

    /// Notes each key that is not among `known`, which are divided by spaces, and returns them.
    pub fn unknown_keys(&self, known: &str) -> Vec<&'a str> {
        let unknown = self.children().filter(|(key, _)| !known.split(' ').any(|known| known == *key));
        let noted = unknown.inspect(|(key, field)| field.leave_out(reason(key, "there is no such key here")));
        noted.map(|(key, _)| key).collect()
    }

    /// Whether this entry can be trusted to say who is admitted. If not, it is noted as closed.
    pub fn is_sound(&self, known: &str) -> bool {
        if !self.is_map() {
            self.settle("closed: it should be a map of settings, like `{}`");
            return false;
        }
        let restricts = |key: &&str| ACCESS_WORDS.iter().any(|word| key.to_lowercase().contains(word));
        let doubt = self.unknown_keys(known).into_iter().find(restricts);
        doubt
            .inspect(|key| self.note(format!("closed: `{}` may have been meant to keep people out", shown(key))))
            .is_none()
    }

    /// Notes every key below this one that was neither read nor noted.
    pub fn note_unread(&self) {
        for (key, field) in self.children().chain(self.elements().map(|item| ("", item))) {
            match field.value.and_then(|value| self.report.seen(value)) {
                None => field.leave_out(reason(key, "a policy has no such setting, or it has no effect here")),
                Some(Seen::Read) => field.note_unread(),
                Some(Seen::Settled) => {}
            }
        }
    }

    fn read(self) -> Self {
        self.value.inspect(|value| self.report.mark(value, Seen::Read));
        self
    }

    fn child(&self, key: &str, value: Option<&'a Value>) -> Self {
        let path = format!("{}{}{}", self.path, if self.path.is_empty() { "" } else { "." }, shown(key));
        Self { value: value.filter(|_| self.spend(1 + key.len() / 16)), path, report: self.report }
    }

    fn children(&self) -> impl Iterator<Item = (&'a str, Self)> {
        let fields = self.value.and_then(Value::as_object).into_iter().flatten().take_while(|_| self.spend(0));
        fields.map(|(key, value)| (key.as_str(), self.child(key, Some(value))))
    }

    fn elements(&self) -> impl Iterator<Item = Self> {
        let items = self.value.and_then(Value::as_array).into_iter().flatten().take_while(|_| self.spend(1));
        let path = |index| format!("{}[{index}]", self.path);
        items.enumerate().map(move |(index, item)| Self { value: Some(item), path: path(index), report: self.report })
    }
}

/// The text as it is safe to print on one line.
pub(super) fn shown(text: &str) -> String {
    text.chars().take(LONGEST_KEY_SHOWN).map(|c| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c }).collect()
}

fn reason(key: &str, otherwise: &'static str) -> &'static str {
    match key {
        "$include" => "other files are not read, so paste that one's settings here and import again",
        "tools" | "toolsBySender" => "these tools are not Postern's, so set `capabilities` to what may be done",
        _ if names_a_secret(key) || key == "tokenFile" => "a policy holds no secrets",
        _ => otherwise,
    }
}
