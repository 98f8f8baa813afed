//! Buttons under a message.

use postern_chat::{Button, Tone};
use serde_json::{Value, json};

const BUTTONS_IN_ROW: usize = 5;

// Kinds of component.
const ROW: u8 = 1;
const BUTTON: u8 = 2;

/// The fields of a message with this text and just these buttons.
pub(crate) fn under(content: &str, buttons: &[Button]) -> Value {
    json!({"content": content, "components": rows(buttons)})
}

/// A message's `components`.
pub(crate) fn rows(buttons: &[Button]) -> Vec<Value> {
    let button = |button: &Button| {
        let style = match button.tone {
            Tone::Neutral => 2,
            Tone::Yes => 3,
            Tone::No => 4,
            Tone::Link | Tone::App => {
                return json!({"type": BUTTON, "style": 5, "label": button.label, "url": button.data});
            }
        };
        json!({"type": BUTTON, "style": style, "label": button.label, "custom_id": button.data})
    };
    let row = |row: &[Button]| json!({"type": ROW, "components": row.iter().map(button).collect::<Vec<_>>()});
    buttons.chunks(BUTTONS_IN_ROW).map(row).collect()
}
