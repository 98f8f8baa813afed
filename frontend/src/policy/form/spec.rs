use serde_json::Value;

use super::Source;

/// `(value, what people read)` pairs.
pub type Words = &'static [(&'static str, &'static str)];

/// The control that a field is edited with.
#[derive(Clone, Copy)]
pub enum Kind {
    Text,
    Lines,
    /// A hook's condition, with examples to start from.
    Condition(Words),
    Number,
    /// A day, stored as its first moment in UTC.
    Date,
    Switch,
    /// One of a few values.
    Menu(Source),
    /// Any of a few values.
    Ticks(Words),
    /// One value, searched for or typed.
    One(Source),
    Many(Source),
    /// Like `Many`, stored as `{value: true}`.
    Flags(Source),
    /// Typed as `key=value`, and stored as a map.
    Pairs,
}

/// A field of a form.
#[derive(Clone, Copy)]
pub struct Spec {
    /// Where its value lies, with dots between the keys.
    pub key: &'static str,
    pub label: &'static str,
    pub kind: Kind,
    pub hint: &'static str,
    pub required: bool,
    /// What a menu or a picker says while it has no value.
    pub blank: &'static str,
    /// What holds while nothing sets it, as JSON.
    usual: &'static str,
}

impl Spec {
    /// A field that may be left out.
    pub const fn new(key: &'static str, label: &'static str, kind: Kind) -> Self {
        Self { key, label, kind, hint: "", required: false, blank: "", usual: "null" }
    }

    /// With a line that explains it.
    pub const fn hint(self, hint: &'static str) -> Self {
        Self { hint, ..self }
    }

    /// As one that can't be left out.
    pub const fn required(self) -> Self {
        Self { required: true, ..self }
    }

    /// With words for its having no value.
    pub const fn blank(self, blank: &'static str) -> Self {
        Self { blank, ..self }
    }

    /// With the JSON that holds while nothing sets it. In a rule, that is the whole block that the field is in.
    pub const fn usually(self, usual: &'static str) -> Self {
        Self { usual, ..self }
    }

    /// What holds while nothing sets it.
    pub fn usual(&self) -> Value {
        serde_json::from_str(self.usual).unwrap_or_default()
    }
}
