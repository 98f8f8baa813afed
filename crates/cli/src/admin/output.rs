//! A command's result, for programs and for people.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Value, json};

pub struct Output {
    json: Value,
    text: String,
}

impl Output {
    pub fn new(json: Value, text: impl Into<String>) -> Self {
        Self { json, text: text.into() }
    }

    /// A column for each field of the rows.
    pub fn table(rows: Vec<impl Serialize>) -> Self {
        Self::table_without(rows, &[])
    }

    /// A table that leaves some fields to the JSON, so as to fit a terminal.
    pub fn table_without(rows: Vec<impl Serialize>, left_out: &[&str]) -> Self {
        let json = json!(rows);
        let rows: Vec<_> = json.as_array().into_iter().flatten().filter_map(Value::as_object).collect();
        let Some(first) = rows.first() else { return Self::new(json, "None.") };
        let mut lines = vec![String::new(); rows.len() + 1];
        for field in first.keys().filter(|field| !left_out.contains(&field.as_str())) {
            let values = rows.iter().map(|row| cell(row.get(field)));
            let column: Vec<_> = [field.to_uppercase()].into_iter().chain(values).collect();
            let width = column.iter().map(|cell| cell.chars().count()).max().unwrap_or_default();
            for (line, cell) in lines.iter_mut().zip(column) {
                line.push_str(&format!("{cell:width$}  "));
            }
        }
        Self::new(json, lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n"))
    }

    pub fn print(self, as_json: bool) -> io::Result<()> {
        if as_json { writeln!(io::stdout(), "{}", self.json) } else { writeln!(io::stdout(), "{}", self.text) }
    }
}

fn cell(value: Option<&Value>) -> String {
    match value {
        None | Some(Value::Null) => "-".to_owned(),
        // People choose their own names, which must not be able to steer a terminal.
        Some(Value::String(text)) => text.replace(char::is_control, "\u{fffd}"),
        Some(other) => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_lines_up_and_holds_no_control_character() {
        let rows = vec![json!({ "name": "Zoë\u{1b}[2J", "holder": null }), json!({ "name": "a", "holder": 12 })];
        assert_eq!(Output::table(rows).text, "NAME     HOLDER\nZoë\u{fffd}[2J  -\na        12");
    }
}
