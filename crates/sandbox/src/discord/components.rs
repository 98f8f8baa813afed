//! Rows of buttons, and the text inputs of modals.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::refusal::{invalid, sized};
use crate::{
    exchange::Outcome,
    json::{flag, integer, list, merged, only, text, without_nulls},
    state::{Button, Keyboard},
};

const ROW: i64 = 1;
pub const BUTTON: i64 = 2;
const TEXT_INPUT: i64 = 4;
const TEXT_DISPLAY: i64 = 10;
const LABEL: i64 = 18;
const LINK_STYLE: i64 = 5;
/// Of rows in a message, of buttons in a row, and of parts in a modal.
const MAX_ITEMS: usize = 5;

fn is(component: &Value, kind: i64) -> bool {
    integer(component, "/type") == Some(kind)
}

fn require(condition: bool, problem: &str) -> Outcome<()> {
    if condition { Ok(()) } else { Err(invalid("components", problem)) }
}

fn require_unique<'a>(components: impl Iterator<Item = &'a Value>) -> Outcome<()> {
    let mut seen = HashSet::new();
    let mut ids = components.filter_map(|component| component.get("custom_id")?.as_str());
    require(ids.all(|id| seen.insert(id)), "Component custom id cannot be duplicated")
}

pub fn keyboard(rows: &[Value]) -> Outcome<Keyboard> {
    require(rows.len() <= MAX_ITEMS, "Must be 5 or fewer in length.")?;
    require_unique(rows.iter().flat_map(|row| list(row, "/components")))?;
    let (mut markup, mut buttons) = (Vec::new(), Vec::new());
    for row in rows {
        let given = list(row, "/components");
        require(is(row, ROW) && (1..=MAX_ITEMS).contains(&given.len()), "A row holds 1 to 5 buttons.")?;
        let id = markup.len() + buttons.len() + 1;
        buttons.extend(given.iter().map(button).collect::<Outcome<Vec<_>>>()?);
        let shown = given.iter().zip(id + 1..).map(|(button, id)| {
            let emoji = button.get("emoji").cloned().map(without_nulls);
            let fields = only(button, "type style label custom_id url disabled");
            without_nulls(merged(fields, json!({"id": id, "emoji": emoji})))
        });
        markup.push(json!({"type": ROW, "id": id, "components": shown.collect::<Value>()}));
    }
    Ok(Keyboard { markup: markup.into(), buttons })
}

fn button(button: &Value) -> Outcome<Button> {
    let style = integer(button, "/style").unwrap_or_default();
    require(is(button, BUTTON) && (1..=LINK_STYLE).contains(&style), "Must be a button with a style from 1 to 5.")?;
    let label = Some(sized(button, "label", 0..=80)?).filter(|label| !label.is_empty());
    let label = label.unwrap_or(text(button, "/emoji/name"));
    require(!label.is_empty(), "A button needs a label or an emoji.")?;
    let is_link = style == LINK_STYLE;
    require(
        text(button, if is_link { "/custom_id" } else { "/url" }).is_empty(),
        "A custom id and a URL cannot both be specified",
    )?;
    if is_link { sized(button, "url", 1..=512) } else { sized(button, "custom_id", 1..=100) }?;
    let works = !is_link && flag(button, "/disabled") != Some(true);
    let link = is_link.then(|| text(button, "/url").to_owned());
    Ok(Button { label: label.to_owned(), link, data: works.then(|| text(button, "/custom_id").to_owned()) })
}

/// The text input in a part of a modal: a label, or a row of one.
pub fn input(part: &Value) -> Option<&Value> {
    let inner = match list(part, "/components") {
        [only] if is(part, ROW) => Some(only),
        _ => part.get("component").filter(|_| is(part, LABEL)),
    };
    inner.filter(|inner| is(inner, TEXT_INPUT))
}

pub fn check_modal(parts: &[Value]) -> Outcome<()> {
    require((1..=MAX_ITEMS).contains(&parts.len()), "Must be between 1 and 5 in length.")?;
    for part in parts.iter().filter(|part| !is(part, TEXT_DISPLAY)) {
        let input = input(part).ok_or_else(|| invalid("components", "Must hold one text input."))?;
        sized(if is(part, LABEL) { part } else { input }, "label", 1..=45)?;
        sized(input, "custom_id", 1..=100)?;
        sized(input, "placeholder", 0..=100)?;
        require(matches!(integer(input, "/style"), Some(1 | 2)), "A text input has the style 1 or 2.")?;
    }
    require_unique(parts.iter().filter_map(input))
}

/// A modal's parts as they come back, with `typed` in the first input.
pub fn submitted(parts: &[Value], mut typed: &str) -> Value {
    let fill = |(part, id): (&Value, usize)| {
        let filled = input(part).map(|input| {
            merged(only(input, "type custom_id"), json!({"id": id + 1, "value": std::mem::take(&mut typed)}))
        });
        match filled {
            Some(filled) if is(part, LABEL) => json!({"type": LABEL, "id": id, "component": filled}),
            Some(filled) => json!({"type": ROW, "id": id, "components": [filled]}),
            None => json!({"type": TEXT_DISPLAY, "id": id}),
        }
    };
    parts.iter().zip((1..).step_by(2)).map(fill).collect()
}
