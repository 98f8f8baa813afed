//! Compares two texts line by line.

use std::time::Duration;

use postern_api::{DiffLine, Hunk};
use similar::TextDiff;

const CONTEXT_LINES: usize = 3;
/// Past this the result is still right, but may be longer than it need be.
const PATIENCE: Duration = Duration::from_millis(500);

pub fn between(old: &str, new: &str) -> Vec<Hunk> {
    let diff = TextDiff::configure().timeout(PATIENCE).diff_lines(old, new);
    let hunks = diff.grouped_ops(CONTEXT_LINES).into_iter().map(|operations| {
        let lines = operations.iter().flat_map(|operation| diff.iter_changes(operation)).map(|change| DiffLine {
            old: change.old_index().map(|index| index + 1),
            new: change.new_index().map(|index| index + 1),
            text: change.value().trim_end_matches(['\r', '\n']).to_owned(),
        });
        Hunk { lines: lines.collect() }
    });
    hunks.collect()
}
