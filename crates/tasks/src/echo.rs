//! Whether one text repeats another. It decides what goes with a deletion, and never who may see something.

use std::collections::BTreeSet;

/// A word this long is distinctive by itself, and is known by this many of its first characters.
const LONG_WORD: usize = 8;
const SHORTEST_NAME: usize = 3;
/// In a script without capitals, such as Chinese, a run of this many characters stands for a word.
const CASELESS_RUN: usize = 4;
const PHRASE: usize = 3;

/// What a text says that its request had not said already.
pub(crate) struct Echoes(BTreeSet<String>);

impl Echoes {
    pub(crate) fn new<'t>(
        written: impl IntoIterator<Item = &'t str>,
        asked: impl IntoIterator<Item = &'t str>,
    ) -> Self {
        let asked: BTreeSet<_> = asked.into_iter().flat_map(|text| marks(text, false)).collect();
        Self(written.into_iter().flat_map(|text| marks(text, false)).filter(|mark| !asked.contains(mark)).collect())
    }

    /// Whether it has a name, a number, a long word or a phrase of `source`, or all of a short one.
    pub(crate) fn repeat(&self, source: &str) -> bool {
        marks(source, true).iter().any(|mark| self.0.contains(mark))
    }
}

fn marks(text: &str, only_distinctive: bool) -> Vec<String> {
    let words: Vec<_> = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let mut marks: Vec<_> = words.windows(PHRASE).map(|phrase| phrase.join(" ").to_lowercase()).collect();
    for (index, word) in words.iter().enumerate() {
        let letters: Vec<_> = word.chars().flat_map(char::to_lowercase).collect();
        let is_name = (index > 0 && word.contains(char::is_uppercase)) || word.contains(char::is_numeric);
        let stands_out = letters.len() >= SHORTEST_NAME && (is_name || words.len() < PHRASE);
        if !only_distinctive || stands_out || letters.len() >= LONG_WORD {
            marks.push(letters.iter().take(LONG_WORD).collect());
        }
        if word.contains(|c: char| c.is_alphabetic() && !c.is_lowercase() && !c.is_uppercase()) {
            marks.extend(letters.windows(CASELESS_RUN).map(String::from_iter));
        }
    }
    marks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_distinctive_echoes() {
        for (source, written, asked, echoes) in [
            ("we meet in Oslo soon", "oslo it is", "where?", true),
            ("my pin is 4821", "PIN: 4821", "", true),
            ("the launch is in zanzibar", "Zanzibari plans", "", true),
            ("do not tell her", "I will not tell her", "", true),
            ("tea", "likes tea", "", true),
            ("発売は来週の金曜日です", "来週の金曜日に", "", true),
            ("there is one every time", "every Monday, about there", "", false),
            ("The launch is Monday", "Launch: Friday", "", false),
            ("we meet in Oslo soon", "Trip to Oslo", "remember my trip to Oslo", false),
        ] {
            assert_eq!(Echoes::new([written], [asked]).repeat(source), echoes, "{source} / {written}");
        }
    }
}
