//! Reads what someone has entered in a form.

use super::{Field, FieldKind, Form};
use crate::is_hidden;

/// In characters.
pub const LONGEST_ENTRY: usize = 1_000;

impl Form {
    /// Each field's label and value, less those left empty; or the first field that is wrong, and how.
    pub(super) fn read<'f>(&'f self, entered: &[String]) -> Result<Vec<(&'f str, String)>, String> {
        let mut entries = Vec::new();
        for (index, field) in self.fields.iter().enumerate() {
            let value = field.read(entered.get(index).map_or("", String::as_str));
            let value = value.map_err(|mistake| format!("“{}” {mistake}.", field.label))?;
            entries.extend(value.map(|value| (field.label.as_str(), value)));
        }
        if entries.is_empty() { Err("Fill in at least one field.".to_owned()) } else { Ok(entries) }
    }
}

impl Field {
    fn read(&self, entered: &str) -> Result<Option<String>, String> {
        let is_kept =
            |c: &char| !is_hidden(*c) || *c == '\u{200d}' || (*c == '\n' && self.kind == FieldKind::Paragraph);
        let text: String = entered.trim().replace('\t', " ").chars().filter(is_kept).collect();
        let mistake = |mistake: &str| Err(mistake.to_owned());
        match self.kind {
            FieldKind::Checkbox if text.is_empty() && self.required => mistake("must be ticked"),
            FieldKind::Checkbox => Ok(Some(if text.is_empty() { "No" } else { "Yes" }.to_owned())),
            _ if text.is_empty() && self.required => mistake("must be filled in"),
            _ if text.is_empty() => Ok(None),
            _ if text.chars().count() > LONGEST_ENTRY => Err(format!("takes at most {LONGEST_ENTRY} characters")),
            FieldKind::Number if !text.parse().is_ok_and(f64::is_finite) => mistake("takes a number"),
            FieldKind::Choice if self.options.iter().all(|it| it.trim() != text) => mistake("has no such option"),
            _ => Ok(Some(text)),
        }
    }
}
