//! Tidies what goes to a model and what comes back.

use crate::{Line, Role};

/// Many models' chat templates insist on turns that alternate from the user, and Anthropic refuses blank ones.
pub(crate) fn alternating(lines: &[Line]) -> Vec<Line> {
    let spoken = lines.iter().filter(|line| !line.text.trim().is_empty());
    let mut turns: Vec<Line> = Vec::new();
    for line in spoken.skip_while(|line| line.role == Role::Assistant) {
        match turns.last_mut() {
            Some(turn) if turn.role == line.role => turn.text.extend(["\n\n", &line.text]),
            _ => turns.push(line.clone()),
        }
    }
    turns
}

/// Leaves out the reasoning that some self-hosted models put first, and NULs, which PostgreSQL can't store.
pub(crate) fn spoken(answer: &str) -> String {
    let answer = match answer.trim_start().strip_prefix("<think>") {
        Some(rest) => rest.split_once("</think>").map_or("", |(_, answer)| answer),
        None => answer,
    };
    answer.replace('\0', "").trim().to_owned()
}

/// A token is about four bytes.
pub(crate) fn estimate_tokens(system: &str, lines: &[Line], answer: &str) -> u64 {
    let bytes = system.len() + lines.iter().map(|line| line.text.len()).sum::<usize>() + answer.len();
    bytes.div_ceil(4) as u64
}
