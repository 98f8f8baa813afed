//! Did you mean…?

use super::{Names, Reader};
use crate::{
    problem::quoted,
    yaml::{Node, odd_character},
};

/// Guessing compares with every known name, so it stops once the list of errors is long anyway.
const MAX_GUESSES: usize = 100;
const MAX_GUESSED_BYTES: usize = 64;
const MAX_LISTED: usize = 24;

/// The known word that `word` is most likely a slip for.
pub(crate) fn closest<'k>(word: &str, known: impl Iterator<Item = &'k str>) -> Option<&'k str> {
    if word.len() > MAX_GUESSED_BYTES {
        return None;
    }
    let word = word.to_lowercase();
    let tolerance = (word.len() / 3).clamp(1, 3);
    let near = known.filter(|known| known.len().abs_diff(word.len()) <= tolerance);
    let distances = near.map(|known| (strsim::osa_distance(&word, &known.to_lowercase()), known));
    distances.min_by_key(|(distance, _)| *distance).filter(|(distance, _)| *distance <= tolerance).map(|(_, best)| best)
}

/// The way out for `word`, which is none of `known`; `None` if there is no guess and they are too many to list.
pub(super) fn advice<'k>(word: &str, known: impl Iterator<Item = &'k str> + Clone) -> Option<String> {
    let guess = || closest(word, known.clone()).map(|guess| format!("did you mean {}?", quoted(guess)));
    let listing = || {
        let words: Vec<_> = known.clone().take(MAX_LISTED + 1).map(quoted).collect();
        (1..=MAX_LISTED).contains(&words.len()).then(|| format!("use one of {}", words.join(", ")))
    };
    odd_character(word).or_else(guess).or_else(listing)
}

impl Reader {
    /// Checks that `name` is among the names that the policy's `section` declares.
    pub(super) fn declared(
        &mut self,
        node: &Node,
        name: &str,
        (kind, section): (&str, &str),
        names: fn(&Self) -> &Names,
    ) -> Option<String> {
        if names(self).contains(name) {
            return Some(name.to_owned());
        }
        let guess = (self.problems.len() < MAX_GUESSES).then(|| advice(name, names(self).iter().map(String::as_str)));
        let help = guess.flatten().unwrap_or_else(|| format!("declare it under `{section}`"));
        self.refuse(node, format!("unknown {kind} {}", quoted(name)), help)
    }
}
