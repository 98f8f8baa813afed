//! Fits a conversation into a number of bytes.

use crate::{Entry, Prompt};

/// How much of the conversation before the task is sent: about 6,000 tokens.
const EARLIER_BYTES: usize = 24_000;
/// What is kept of a result, however little room there is.
const SHORTEST_RESULT: usize = 200;
const SHORTENED: &str = "\n[The rest of this result was left out to save space.]";

pub(crate) fn weight(entries: &[Entry]) -> usize {
    entries.iter().map(Entry::weight).sum()
}

/// Leaves out the oldest earlier entries, and then shortens results, oldest first.
/// All else is kept, even if it takes more than `room`.
pub(crate) fn fit(prompt: &Prompt, room: usize) -> Vec<Entry> {
    let kept = newest(&prompt.earlier, room.saturating_sub(weight(&prompt.task)).min(EARLIER_BYTES));
    let digest = match prompt.earlier.len() - kept.len() {
        0 => None,
        1 => Some("[1 earlier message was left out.]".to_owned()),
        many => Some(format!("[{many} earlier messages were left out.]")),
    };
    let mut entries: Vec<_> =
        digest.map(Entry::user).into_iter().chain(kept.iter().chain(&prompt.task).cloned()).collect();
    let mut excess = (weight(kept) + weight(&prompt.task)).saturating_sub(room);
    for entry in &mut entries {
        if let Entry::Result { text, .. } = entry {
            excess = excess.saturating_sub(shorten(text, excess));
        }
    }
    entries
}

/// The newest entries that fit, less any results whose call does not.
fn newest(entries: &[Entry], room: usize) -> &[Entry] {
    let mut bytes = 0;
    let too_old = entries.iter().rposition(|entry| {
        bytes += entry.weight();
        bytes > room
    });
    let start = too_old.map_or(0, |index| index + 1);
    let orphans = entries.iter().skip(start).take_while(|entry| entry.is_result()).count();
    entries.get(start + orphans..).unwrap_or_default()
}

/// Tries to save `excess` bytes, and gives how many it saved.
fn shorten(text: &mut String, excess: usize) -> usize {
    let keep = text.floor_char_boundary(text.len().saturating_sub(excess + SHORTENED.len()).max(SHORTEST_RESULT));
    let saved = text.len().saturating_sub(keep + SHORTENED.len());
    if excess == 0 || saved == 0 {
        return 0;
    }
    text.truncate(keep);
    text.push_str(SHORTENED);
    saved
}
