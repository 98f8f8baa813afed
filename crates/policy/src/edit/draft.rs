//! A text between two edits, with its meaning and its layout.

use serde_json::{Number, Value};

use super::{
    Edit, EditError, chat_move::ChatMove, layout::Layout, output::Output, rewrite::Rewriter, source::Source,
    style::Style,
};
use crate::yaml;

pub(super) struct Draft {
    /// It ends with a line break.
    pub text: String,
    pub meaning: Value,
    layout: Layout,
}

impl Draft {
    /// Reads a text, or says what is first wrong with it.
    pub fn read(text: String) -> Result<Self, String> {
        let tree =
            yaml::parse(&text).map_err(|problems| problems.first().map(ToString::to_string).unwrap_or_default())?;
        if tree.entries().is_none() {
            return Err("it is not a map of fields like `version: 1`".to_owned());
        }
        Ok(Self { meaning: meaning(&tree), layout: Layout::of(Source(&text), &tree), text })
    }

    /// Makes one edit, and proves by reading the result that it did that and no more.
    pub fn edit(self, edit: &Edit, line_break: &str) -> Result<Self, EditError> {
        let mut wanted = self.meaning.clone();
        edit.change(&mut wanted)?;
        if wanted == self.meaning {
            return Ok(self);
        }
        let mut refusal = EditError::Layout(edit.subject());
        // A `|` block swallows an indented comment or blank line below it; text in quotes does not.
        for text_blocks in [true, false] {
            match Self::read(self.rewrite(edit, &wanted, line_break, text_blocks)) {
                Ok(draft) if draft.meaning == wanted && draft.comments() == self.comments() => return Ok(draft),
                _ if self.layout.has_aliases => refusal = EditError::Shared(edit.subject()),
                Err(problem) => refusal = EditError::Spoils(problem),
                Ok(_) => {}
            }
        }
        Err(refusal)
    }

    fn rewrite(&self, edit: &Edit, wanted: &Value, line_break: &str, text_blocks: bool) -> String {
        let source = Source(&self.text);
        let chat_move = if let Edit::MoveChat { from, to } = edit { Some(ChatMove::new(*from, *to)) } else { None };
        let mut rewriter = Rewriter {
            source,
            style: Style::of(source, &self.layout.root, text_blocks),
            output: Output::new(source, &self.layout.comments, line_break),
            chat_move: chat_move.as_ref(),
        };
        rewriter.amend(&self.layout.root, &self.meaning, wanted);
        rewriter.output.finish()
    }

    fn comments(&self) -> Vec<&str> {
        let mut comments: Vec<_> = self.layout.comments.iter().map(|at| Source(&self.text).slice(at.clone())).collect();
        comments.sort_unstable();
        comments
    }
}

/// The tree as JSON. A number that would not be written the same way again stays text, and so keeps its digits.
fn meaning(node: &yaml::Node) -> Value {
    match &node.value {
        _ if node.is_null() => Value::Null,
        yaml::Value::Scalar { text, plain } => {
            let number = || text.parse::<Number>().ok().filter(|number| number.to_string() == *text).map(Value::Number);
            let typed = text.parse().ok().map(Value::Bool).or_else(number);
            typed.filter(|_| *plain).unwrap_or_else(|| Value::String(text.clone()))
        }
        yaml::Value::List { items, .. } => items.iter().map(meaning).collect(),
        yaml::Value::Map { entries, .. } => {
            entries.iter().map(|(key, value)| (key.text().unwrap_or_default(), meaning(value))).collect()
        }
    }
}
