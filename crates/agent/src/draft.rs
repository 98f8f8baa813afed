//! An answer as it is put together from its pieces.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::failure::{Failure, quote};
use crate::text::{json_without_nul, spoken, without_nul};
use crate::{Prompt, ToolCall};

const LARGEST_ANSWER: usize = 4 << 20;
const MOST_CALLS: usize = 128;
const LONGEST_ID: usize = 64;

/// The reasons to stop that may leave a tool call unfinished.
const CUT_SHORT: [&str; 6] =
    ["length", "max_tokens", "model_length", "model_context_window_exceeded", "content_filter", "refusal"];

#[derive(Default)]
pub(crate) struct Draft {
    pub(crate) text: String,
    calls: Vec<DraftCall>,
    pub(crate) stop_reason: Option<String>,
    /// The endpoint said that nothing follows.
    pub(crate) ended: bool,
    /// All tokens, or zero if the endpoint did not count.
    pub(crate) counted: u64,
    /// The part of them that was read, where that is counted apart.
    pub(crate) counted_input: u64,
    /// The bytes of text and calls.
    pub(crate) written: usize,
}

/// A whole tool call, or a part of one.
pub(crate) struct CallPiece<'a> {
    pub(crate) index: Option<u64>,
    pub(crate) id: &'a str,
    pub(crate) name: &'a str,
    pub(crate) arguments: &'a str,
}

#[derive(Default)]
struct DraftCall {
    index: Option<u64>,
    id: String,
    name: String,
    arguments: String,
}

impl Draft {
    pub(crate) fn say(&mut self, text: &str) {
        self.written += text.len();
        self.text.push_str(&without_nul(text));
    }

    pub(crate) fn call(&mut self, piece: CallPiece<'_>) {
        self.written += piece.id.len() + piece.name.len() + piece.arguments.len();
        if self.calls.len() > MOST_CALLS {
            return;
        }
        match self.calls.iter_mut().rfind(|call| call.index == piece.index).filter(|call| call.goes_on_with(&piece)) {
            Some(call) => call.add(&piece),
            None => {
                let mut call = DraftCall { index: piece.index, ..DraftCall::default() };
                call.add(&piece);
                self.calls.push(call);
            }
        }
    }

    pub(crate) fn stop(&mut self, reason: &str) {
        if !reason.is_empty() {
            self.stop_reason = Some(reason.to_owned());
        }
    }

    pub(crate) fn check_size(&self) -> Result<(), Failure> {
        if self.written > LARGEST_ANSWER || self.calls.len() > MOST_CALLS { Err(Failure::Oversized) } else { Ok(()) }
    }

    /// The text and the calls, of which at least one is not empty. No id is that of a call in `prompt`.
    pub(crate) fn finish(self, prompt: &Prompt, key: Option<&str>) -> Result<(String, Vec<ToolCall>), Failure> {
        self.check_size()?;
        let (text, reason) = (spoken(&self.text), self.stop_reason.as_deref());
        let said = quote(reason, key);
        match reason {
            Some("error" | "abort") => return Err(Failure::BrokeOff { said }),
            Some(reason) if CUT_SHORT.contains(&reason) && !self.calls.is_empty() => {
                return Err(Failure::CutCall { said });
            }
            _ if text.is_empty() && self.calls.is_empty() => return Err(Failure::Empty { said }),
            _ if self.calls.iter().any(|call| without_nul(&call.name).is_empty()) => {
                return Err(Failure::NamelessCall);
            }
            _ => {}
        }
        let before = prompt.earlier.iter().chain(&prompt.task).flat_map(|entry| entry.calls());
        let mut taken = before.map(|call| call.id.clone()).collect();
        Ok((text.to_owned(), self.calls.iter().map(|call| call.finish(&mut taken)).collect()))
    }
}

impl DraftCall {
    /// Some servers give every call the same index, or none; there a name starts the next one.
    fn goes_on_with(&self, piece: &CallPiece<'_>) -> bool {
        let same_id = piece.id.is_empty() || self.id.is_empty() || piece.id == self.id;
        match (piece.name.is_empty(), piece.index) {
            (true, index) => index.is_some() || same_id,
            (false, None) => false,
            (false, Some(_)) => same_id && !(piece.arguments.starts_with('{') && self.has_whole_arguments()),
        }
    }

    fn has_whole_arguments(&self) -> bool {
        self.arguments.trim_end().ends_with('}') && serde_json::from_str::<Value>(&self.arguments).is_ok()
    }

    fn add(&mut self, piece: &CallPiece<'_>) {
        if self.id.is_empty() {
            self.id.push_str(piece.id);
        }
        // Some servers repeat the name in every piece.
        if self.name != piece.name {
            self.name.push_str(piece.name);
        }
        self.arguments.push_str(piece.arguments);
    }

    fn finish(&self, taken: &mut HashSet<String>) -> ToolCall {
        let own = Some(without_nul(&self.id)).filter(|id| !id.trim().is_empty() && id.len() <= LONGEST_ID);
        // Nine letters and digits, which is all that Mistral's models take.
        let made_up = (1..).map(|number: u32| format!("call{number:05}"));
        let id = own.into_iter().chain(made_up).find(|id| taken.insert(id.clone())).unwrap_or_default();
        let arguments = match serde_json::from_str(&self.arguments) {
            Ok(object @ Value::Object(_)) => object,
            _ if matches!(self.arguments.trim(), "" | "null") => json!({}),
            _ => self.arguments.as_str().into(),
        };
        ToolCall { id, name: without_nul(&self.name), arguments: json_without_nul(arguments) }
    }
}
