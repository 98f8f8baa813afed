//! Regular expressions, within limits on their length and on the memory that they take.

use std::sync::Arc;

use regex_automata::{meta::Regex, nfa::thompson::WhichCaptures, util::syntax};
use rustc_hash::FxHashMap;
use serde_json::json;

use super::{Reader, folding::characters_visited};
use crate::{
    document::Patterns,
    problem::quoted,
    yaml::{self, Node},
};

const MAX_PATTERNS_IN_LIST: usize = 32;
const MAX_PATTERN_CHARS: usize = 512;
const MAX_NESTING: u32 = 32;
/// Matching takes time in proportion to an automaton's size at worst.
const MAX_AUTOMATON_BYTES: usize = 256 << 10;
const MAX_TOTAL_BYTES: usize = 16 << 20;
/// What a small automaton is charged, since building one takes time too.
const MIN_CHARGE: usize = 16 << 10;
/// Enough for 60 classes as wide as `\p{L}`.
const MAX_CHARACTERS_VISITED: u64 = 1 << 26;

/// Builds a policy's regular expressions, each distinct one once.
#[derive(Default)]
pub(crate) struct Regexes {
    built: FxHashMap<(Vec<String>, bool), Arc<Regex>>,
    bytes: usize,
    characters_visited: u64,
}

impl Regexes {
    /// One automaton for all of `patterns`; or which of them is at fault, and why.
    pub fn build(&mut self, patterns: &[String], ignore_case: bool) -> Result<Arc<Regex>, (Option<usize>, String)> {
        let key = (patterns.to_vec(), ignore_case);
        if let Some(regex) = self.built.get(&key) {
            return Ok(Arc::clone(regex));
        }
        if let Some(long) = patterns.iter().position(|pattern| pattern.chars().count() > MAX_PATTERN_CHARS) {
            return Err((Some(long), format!("it is longer than {MAX_PATTERN_CHARS} characters")));
        }
        if self.bytes >= MAX_TOTAL_BYTES {
            return Err((None, format!("the policy's patterns take more than {} MiB in all", MAX_TOTAL_BYTES >> 20)));
        }
        let visited: u64 = patterns.iter().map(|pattern| characters_visited(pattern, MAX_NESTING)).sum();
        if self.characters_visited + visited > MAX_CHARACTERS_VISITED {
            return Err((
                None,
                "the policy's patterns hold too many wide classes, like `\\p{L}` or `[\\S]`".to_owned(),
            ));
        }
        self.characters_visited += visited;
        let config = Regex::config()
            .which_captures(WhichCaptures::Implicit)
            .nfa_size_limit(Some(MAX_AUTOMATON_BYTES))
            .hybrid_cache_capacity(MAX_AUTOMATON_BYTES);
        let syntax = syntax::Config::new().case_insensitive(ignore_case).nest_limit(MAX_NESTING);
        let built = Regex::builder().configure(config).syntax(syntax).build_many(patterns);
        self.bytes += built.as_ref().map_or(MAX_AUTOMATON_BYTES, |regex| regex.memory_usage().max(MIN_CHARGE));
        let regex = Arc::new(built.map_err(|error| {
            let cause = error.syntax_error().map(ToString::to_string);
            // The parser's message draws the pattern first, and ends in the cause.
            let cause = cause.as_deref().and_then(|text| text.rsplit("error: ").next()).map(str::to_owned);
            let too_large = || format!("it compiles to more than {} KiB", MAX_AUTOMATON_BYTES >> 10);
            (error.pattern().map(|pattern| pattern.as_usize()), cause.unwrap_or_else(too_large))
        })?);
        self.built.insert(key, Arc::clone(&regex));
        Ok(regex)
    }
}

/// Tries lists of `mention_patterns`. All trials together keep to the limits of one policy.
#[derive(Default)]
pub struct PatternTrial(Reader);

impl PatternTrial {
    /// Whether a policy may hold this list.
    pub fn accepts(&mut self, patterns: &[String]) -> bool {
        let read = yaml::parse(&json!(patterns).to_string()).ok().and_then(|list| self.0.patterns(&list));
        std::mem::take(&mut self.0.problems).is_empty() && read.is_some()
    }
}

impl Reader {
    pub(super) fn patterns(&mut self, node: &Node) -> Option<Patterns> {
        let sources = self.list(Some(node), Self::pattern);
        if sources.len() > MAX_PATTERNS_IN_LIST {
            return self.refuse(
                node,
                format!("there are more than {MAX_PATTERNS_IN_LIST} patterns here"),
                "join some with `|`",
            );
        }
        if sources.is_empty() {
            return Some(Patterns::default());
        }
        match self.regexes.build(&sources, true) {
            Ok(regex) => Some(Patterns { sources, regex: Some(regex) }),
            Err((index, cause)) => {
                let source = index.and_then(|index| sources.get(index)).map(String::as_str);
                let item = node.items().unwrap_or_default().iter().find(|item| item.text() == source).unwrap_or(node);
                let subject = source
                    .map_or("this list of patterns".to_owned(), |source| format!("the pattern {}", quoted(source)));
                let help =
                    "keep patterns simple, put `\\` before punctuation, and use no look-around or back-references";
                self.refuse(item, format!("{subject} cannot be used: {cause}"), help)
            }
        }
    }

    fn pattern(&mut self, node: &Node) -> Option<String> {
        self.token(node)?;
        let pattern = self.text(node)?;
        if pattern.contains('\u{8}') {
            return self.refuse(node, "in double quotes, `\\b` is a backspace", "use single quotes, or write `\\\\b`");
        }
        Some(pattern)
    }
}
