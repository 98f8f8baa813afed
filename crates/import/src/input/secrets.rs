//! Takes secrets out of the settings before anything reads them, so that none can reach a policy or a note.

use std::{cmp::Reverse, sync::LazyLock};

use indexmap::IndexSet;
use regex::{Captures, Regex};
use serde_json::Value;

use crate::ImportError;

/// What the text that stands in for a secret starts with.
pub const MARK: &str = "[secret";
/// Anything shorter is likely to occur in other text by chance.
const SHORTEST: usize = 8;
const KEY_ENDINGS: [&str; 8] =
    ["token", "secret", "password", "apikey", "secretkey", "privatekey", "_key", "authorization"];
/// A Telegram token, a Discord token, a model provider's key, and a password in a URL.
const SHAPES: &str =
    r"(?-u)\d{6,}:[\w-]{20,}|[\w-]{23,}\.[\w-]{6,7}\.[\w-]{27,}|\bsk-[\w-]{16,}|://[\w.%-]+:[\w.%!$*+-]+@";

#[expect(clippy::expect_used, reason = "the pattern is a constant, and every test compiles it")]
static TOKEN: LazyLock<Regex> = LazyLock::new(|| Regex::new(SHAPES).expect("a valid pattern"));

/// Replaces each value of a key like `token`, wherever else it occurs too, and whatever looks like a token.
///
/// Equal secrets get equal marks, and different ones different marks.
pub fn without_secrets(settings: Value) -> Result<Value, ImportError> {
    let mut secrets = IndexSet::new();
    collect(&settings, &mut secrets);
    secrets.sort_by_key(|secret| Reverse(secret.len()));
    if secrets.is_empty() {
        return Ok(replace(settings, &without_tokens));
    }
    let any = secrets.iter().map(|secret| regex::escape(secret)).collect::<Vec<_>>().join("|");
    let any = Regex::new(&any).map_err(|_| ImportError::TooMuch)?;
    let mark =
        |found: &Captures<'_>| format!("{MARK} {}]", secrets.get_index_of(found.get_match().as_str()).unwrap_or(0));
    Ok(replace(settings, &|text| without_tokens(&any.replace_all(text, mark))))
}

pub fn without_tokens(text: &str) -> String {
    TOKEN.replace_all(text, format!("{MARK}]")).into_owned()
}

pub fn names_a_secret(key: &str) -> bool {
    let key = key.to_ascii_lowercase();
    KEY_ENDINGS.iter().any(|ending| key.ends_with(ending))
}

fn collect(value: &Value, secrets: &mut IndexSet<String>) {
    value.as_array().into_iter().flatten().for_each(|item| collect(item, secrets));
    for (key, value) in value.as_object().into_iter().flatten() {
        // What precedes a space is a scheme, like `Bot` or `Bearer`.
        let secret = value.as_str().filter(|_| names_a_secret(key)).and_then(|text| text.split_whitespace().last());
        secrets.extend(secret.filter(|text| text.len() >= SHORTEST && !text.starts_with("${")).map(str::to_owned));
        collect(value, secrets);
    }
}

fn replace(value: Value, clean: &impl Fn(&str) -> String) -> Value {
    match value {
        Value::String(text) => clean(&text).into(),
        Value::Array(items) => items.into_iter().map(|item| replace(item, clean)).collect(),
        Value::Object(fields) => fields.into_iter().map(|(key, value)| (clean(&key), replace(value, clean))).collect(),
        other => other,
    }
}
