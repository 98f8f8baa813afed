//! What a card or a page must keep to. The model is told which rule it broke.

use std::ops::RangeInclusive;

use postern_chat::Bot;

use super::{Block, CardButton, Chart, ChartKind, Content, FieldKind, Form, Table, Widget, face};
use crate::is_hidden;

type Checked = Result<(), String>;

const LONGEST_LABEL: usize = 80;
/// With the two that turn pages, they make a message's ten.
const MOST_BUTTONS: usize = 8;
const LARGEST_VALUE: f64 = 1e15;

impl Widget {
    /// Says what is wrong with it, if anything is.
    pub fn check(&self, bot: &dyn Bot) -> Checked {
        label("title", &self.title)?;
        match &self.content {
            Content::Card { pages, buttons } => {
                count("pages", pages.len(), 1..=20)?;
                count("buttons", buttons.len(), 0..=MOST_BUTTONS)?;
                for (index, page) in pages.iter().enumerate() {
                    let fits = !page.trim().is_empty() && bot.render(&face::card_page(self, pages, index)).len() == 1;
                    ensure(fits, &format!("page {} is empty, or does not fit in one message", index + 1))?;
                }
                buttons.iter().try_for_each(|it| button(it, bot))
            }
            Content::Page { blocks } => {
                count("blocks", blocks.len(), 1..=20)?;
                let named = |(index, it)| block(it).map_err(|mistake| format!("block {}: {mistake}", index + 1));
                blocks.iter().enumerate().try_for_each(named)
            }
        }
    }
}

fn button(button: &CardButton, bot: &dyn Bot) -> Checked {
    label("label", &button.label)?;
    match (&button.send, &button.value) {
        (Some(_), Some(_)) => Err("a button has `value` or `send`, not both".to_owned()),
        (Some(text), None) => ensure(bot.render(text).len() == 1, "`send` is empty, or does not fit in one message"),
        (None, value) => {
            ensure(button.channel.is_none(), "`channel` goes with `send`")?;
            ensure(value.as_ref().is_none_or(|it| it.chars().count() <= 500), "`value` has at most 500 characters")
        }
    }
}

fn block(block: &Block) -> Checked {
    match block {
        Block::Text { title, text } => {
            title.iter().try_for_each(|title| label("title", title))?;
            ensure(!text.trim().is_empty(), "`text` is empty")
        }
        Block::Table(it) => table(it),
        Block::Chart(it) => chart(it),
        Block::Form(it) => form(it),
    }
}

fn table(Table { title, columns, rows }: &Table) -> Checked {
    label("title", title)?;
    labels("columns", columns, 1..=12)?;
    count("rows", rows.len(), 1..=200)?;
    ensure(rows.iter().all(|row| row.len() == columns.len()), "each row has one cell for each column")
}

fn chart(chart: &Chart) -> Checked {
    label("title", &chart.title)?;
    labels("labels", &chart.labels, if chart.kind == ChartKind::Bar { 1..=30 } else { 2..=100 })?;
    count("series", chart.series.len(), 1..=4)?;
    chart.series.iter().try_for_each(|series| {
        label("name", &series.name)?;
        ensure(series.values.len() == chart.labels.len(), "each series has one value for each label")?;
        ensure(series.values.iter().all(|value| value.abs() <= LARGEST_VALUE), "a value lies within ±1e15")
    })
}

fn form(form: &Form) -> Checked {
    label("title", &form.title)?;
    form.submit.iter().try_for_each(|submit| label("submit", submit))?;
    count("fields", form.fields.len(), 1..=10)?;
    ensure(form.send || form.channel.is_none(), "`channel` goes with `send`")?;
    form.fields.iter().try_for_each(|field| {
        label("label", &field.label)?;
        match field.kind {
            FieldKind::Choice => labels("options", &field.options, 2..=25),
            _ => ensure(field.options.is_empty(), "only a `choice` has `options`"),
        }
    })
}

fn labels(name: &str, texts: &[String], range: RangeInclusive<usize>) -> Checked {
    count(name, texts.len(), range)?;
    texts.iter().try_for_each(|text| label(name, text))
}

/// A joiner is part of many emoji.
fn label(name: &str, text: &str) -> Checked {
    let is_plain = !text.trim().is_empty() && text.chars().all(|c| c == '\u{200d}' || !is_hidden(c));
    let fits = is_plain && text.encode_utf16().count() <= LONGEST_LABEL;
    ensure(fits, &format!("`{name}` takes one line of 1 to {LONGEST_LABEL} visible characters"))
}

fn count(name: &str, length: usize, range: RangeInclusive<usize>) -> Checked {
    ensure(range.contains(&length), &format!("there must be {} to {} `{name}`", range.start(), range.end()))
}

fn ensure(holds: bool, rule: &str) -> Checked {
    holds.then_some(()).ok_or_else(|| rule.to_owned())
}
