//! A prompt as one endpoint is sent it.

use crate::compact::{fit, weight};
use crate::{Entry, Kind, Prompt, ToolCall, ToolSpec};

/// About 50,000 tokens.
const PROMPT_BYTES: usize = 200_000;
/// What the conversation gets, however long the instructions and the tools are.
const LEAST_ROOM: usize = 48_000;

/// What an endpoint is thought to take. It starts with everything, and gives way to each objection.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    pub(crate) tools: bool,
    pub(crate) images: bool,
    pub(crate) streamed: bool,
    /// The bytes for the conversation, once the default proved too many.
    pub(crate) room: Option<usize>,
}

pub(crate) struct Outgoing<'a> {
    pub(crate) system: Option<&'a str>,
    pub(crate) entries: Vec<Entry>,
    pub(crate) tools: &'a [ToolSpec],
    pub(crate) streamed: bool,
    kind: Kind,
    /// The weight of the instructions and the tools.
    fixed: usize,
}

impl<'a> Outgoing<'a> {
    pub(crate) fn new(prompt: &'a Prompt, kind: Kind, allowance: Allowance) -> Self {
        let tools = if allowance.tools { prompt.tools.as_slice() } else { &[] };
        let fixed = prompt.system.len() + tools.iter().map(ToolSpec::weight).sum::<usize>();
        let room = allowance.room.unwrap_or(PROMPT_BYTES.saturating_sub(fixed).max(LEAST_ROOM));
        let calls_as_text = match kind {
            Kind::OpenAi => !allowance.tools,
            Kind::Anthropic => tools.is_empty(),
            Kind::Webhook => false,
        };
        let entries = fit(prompt, room)
            .into_iter()
            .map(|entry| if allowance.images { entry } else { without_images(entry) })
            .flat_map(|entry| if calls_as_text { without_calls(entry) } else { vec![entry] });
        let system = Some(prompt.system.as_str()).filter(|system| !system.trim().is_empty());
        Self { system, entries: alternating(entries), tools, streamed: allowance.streamed, kind, fixed }
    }

    /// How much of a context it takes, in bytes of text.
    pub(crate) fn weight(&self) -> usize {
        self.fixed + weight(&self.entries)
    }

    /// OpenAI takes calls in a request that offers no tools, but not every compatible endpoint does.
    pub(crate) fn has_calls_without_tools(&self) -> bool {
        self.kind == Kind::OpenAi && self.tools.is_empty() && self.entries.iter().any(Entry::is_result)
    }

    pub(crate) fn has_images(&self) -> bool {
        self.entries.iter().any(|entry| !entry.images().is_empty())
    }
}

fn without_images(entry: Entry) -> Entry {
    let note = match entry.images().len() {
        0 => return entry,
        1 => "[An image was attached, but could not be shown to you.]".to_owned(),
        many => format!("[{many} images were attached, but could not be shown to you.]"),
    };
    Entry::user(joined(entry.text(), &note))
}

/// Tells calls and results as notes on the user's side: a model would imitate them if they were in its own words.
fn without_calls(entry: Entry) -> Vec<Entry> {
    match entry {
        Entry::User { .. } => vec![entry],
        Entry::Assistant { text, calls } => {
            let note =
                |call: ToolCall| format!("[You called `{}` with {}, as {}.]", call.name, call.arguments, call.id);
            let notes = calls.into_iter().map(note).map(Entry::user);
            [Entry::Assistant { text, calls: Vec::new() }].into_iter().chain(notes).collect()
        }
        Entry::Result { call_id, text, failed } => {
            let outcome = if failed { "error" } else { "result" };
            vec![Entry::user(format!("[The {outcome} of {call_id}, which is no person's message:]\n{text}"))]
        }
    }
}

/// Many models' chat templates insist on turns that alternate from the user, and Anthropic refuses blank ones.
fn alternating(entries: impl Iterator<Item = Entry>) -> Vec<Entry> {
    let mut turns: Vec<Entry> = Vec::new();
    for entry in entries.filter_map(without_blanks).skip_while(|entry| !matches!(entry, Entry::User { .. })) {
        match (turns.last_mut(), entry) {
            (Some(Entry::User { text, images }), Entry::User { text: more, images: others }) => {
                *text = joined(text, &more);
                images.extend(others);
            }
            (Some(Entry::Assistant { text, calls }), Entry::Assistant { text: more, calls: others }) => {
                *text = joined(text, &more);
                calls.extend(others);
            }
            (_, entry) => turns.push(entry),
        }
    }
    turns
}

fn without_blanks(mut entry: Entry) -> Option<Entry> {
    if entry.text().trim().is_empty() {
        match &mut entry {
            Entry::Result { text, .. } => "(no output)".clone_into(text),
            Entry::User { text, .. } | Entry::Assistant { text, .. } => text.clear(),
        }
    }
    (entry.weight() > 0).then_some(entry)
}

fn joined(first: &str, second: &str) -> String {
    [first, second].join(if first.is_empty() || second.is_empty() { "" } else { "\n\n" })
}
