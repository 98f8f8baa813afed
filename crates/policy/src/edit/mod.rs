//! Edits as operations, which keep every comment and the rest of the text byte for byte.
//!
//! An edit is first made in the document's meaning. The text is then changed only where it no longer says that,
//! and is read back to prove it.

mod chat_move;
mod draft;
mod error;
mod intent;
mod layout;
mod operation;
mod output;
mod plan;
mod rewrite;
mod scalar;
mod source;
mod style;

pub use error::EditError;
pub use operation::Edit;

use self::draft::Draft;

/// Each edit reads the whole text again.
const MAX_EDITS: usize = 100;

/// Makes all of `edits` in order, or none. The result is YAML, but whether it is a valid policy is not checked.
pub fn apply(text: &str, edits: &[Edit]) -> Result<String, EditError> {
    if edits.len() > MAX_EDITS {
        return Err(EditError::TooMany);
    }
    let (mark, body) = text.strip_prefix('\u{feff}').map_or(("", text), |body| ("\u{feff}", body));
    let line_break = if body.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r')) { "\r\n" } else { "\n" };
    let lent_break = if body.ends_with('\n') { "" } else { line_break };

    let draft = Draft::read(format!("{body}{lent_break}")).map_err(EditError::Unreadable)?;
    let draft = edits.iter().try_fold(draft, |draft, edit| draft.edit(edit, line_break))?;
    Ok(format!("{mark}{}", draft.text.strip_suffix(lent_break).unwrap_or(&draft.text)))
}

/// What `text` writes, as the JSON in which an edit's path finds its way.
pub fn written(text: &str) -> Result<serde_json::Value, EditError> {
    let body = text.strip_prefix('\u{feff}').unwrap_or(text);
    let lent_break = if body.ends_with('\n') { "" } else { "\n" };
    Draft::read(format!("{body}{lent_break}")).map(|draft| draft.meaning).map_err(EditError::Unreadable)
}

/// Makes `edits` in what a text has [`written`].
pub fn changed(mut written: serde_json::Value, edits: &[Edit]) -> Result<serde_json::Value, EditError> {
    edits.iter().try_for_each(|edit| edit.change(&mut written))?;
    Ok(written)
}
