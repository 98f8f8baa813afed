//! A prompt as one endpoint is sent it.

use crate::compact::{fit, weight};
use crate::{Entry, Kind, Prompt, ToolSpec};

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
    /// The weight of the instructions and the tools.
    fixed: usize,
}

impl<'a> Outgoing<'a> {
    pub(crate) fn new(prompt: &'a Prompt, kind: Kind, allowance: Allowance) -> Self {
        let tools = if allowance.tools { prompt.tools.as_slice() } else { &[] };
        let fixed = prompt.system.len() + tools.iter().map(ToolSpec::weight).sum::<usize>();
        let room = allowance.room.unwrap_or(PROMPT_BYTES.saturating_sub(fixed).max(LEAST_ROOM));
        let calls_as_text = tools.is_empty() && kind != Kind::Webhook;
        let entries = fit(prompt, room)
            .into_iter()
            .map(|entry| if allowance.images { entry } else { without_images(entry) })
            .map(|entry| if calls_as_text { without_calls(entry) } else { entry });
        let system = Some(prompt.system.as_str()).filter(|system| !system.trim().is_empty());
        Self { system, entries: alternating(entries), tools, streamed: allowance.streamed, fixed }
    }

    /// How much of a context it takes, in bytes of text.
    pub(crate) fn weight(&self) -> usize {
        self.fixed + weight(&self.entries)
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

/// Some endpoints refuse calls and results in a request that offers no tools.
fn without_calls(entry: Entry) -> Entry {
    match entry {
        Entry::User { .. } => entry,
        Entry::Assistant { text, calls } => {
            let lines = calls.iter().map(|call| format!("[Call {}: {} {}]", call.id, call.name, call.arguments));
            Entry::Assistant { text: lines.fold(text, |text, line| joined(&text, &line)), calls: Vec::new() }
        }
        Entry::Result { call_id, text, failed } => {
            let outcome = if failed { "failed" } else { "gave" };
            Entry::user(format!("[Call {call_id} {outcome} this, which is no person's message:]\n{text}"))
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
