//! Matches the entries that a map or list has with those that it should have.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Map, Value};

use super::{chat_move::ChatMove, layout::Entry};

pub(super) enum Step<'a> {
    /// The entry stays, and its value goes from the first to the second.
    Keep(&'a Entry, &'a Value, &'a Value),
    Drop(&'a Entry),
    /// A new field, or with no key a new item.
    Add(Option<&'a str>, &'a Value),
}

/// The steps in the text's order, or `None` if the value has to be written afresh.
pub(super) fn plan<'a>(
    entries: &'a [Entry],
    old: &'a Value,
    new: &'a Value,
    chat_move: Option<&ChatMove>,
) -> Option<Vec<Step<'a>>> {
    let steps = match (old, new) {
        (Value::Object(old), Value::Object(new)) => fields(entries, old, new, chat_move),
        (Value::Array(old), Value::Array(new)) if chat_move.is_some() => {
            entries.iter().zip(old).zip(new).map(|((entry, old), new)| Step::Keep(entry, old, new)).collect()
        }
        (Value::Array(old), Value::Array(new)) => items(entries, old, new),
        _ => return None,
    };
    (!entries.is_empty() && steps.iter().any(|step| !matches!(step, Step::Drop(_)))).then_some(steps)
}

fn fields<'a>(
    entries: &'a [Entry],
    old: &'a Map<String, Value>,
    new: &'a Map<String, Value>,
    chat_move: Option<&ChatMove>,
) -> Vec<Step<'a>> {
    let name = |entry: &'a Entry| entry.key.as_ref().map_or("", |key| key.name.as_str());
    let mut steps: Vec<_> = entries
        .iter()
        .map(|entry| {
            let name = name(entry);
            match (old.get(name), new.get(name).or_else(|| new.get(&chat_move?.apply(name)))) {
                (Some(old), Some(new)) => Step::Keep(entry, old, new),
                (Some(_), None) => Step::Drop(entry),
                // A merge key is no field of the value.
                (None, _) => Step::Keep(entry, &Value::Null, &Value::Null),
            }
        })
        .collect();
    if chat_move.is_none() {
        let written: FxHashSet<_> = entries.iter().map(name).collect();
        let added = new.iter().filter(|&(key, value)| !written.contains(key.as_str()) && old.get(key) != Some(value));
        steps.extend(added.map(|(key, value)| Step::Add(Some(key), value)));
    }
    steps
}

/// Items are matched by value, so that a comment stays with the item that it was written for.
fn items<'a>(entries: &'a [Entry], old: &'a [Value], new: &'a [Value]) -> Vec<Step<'a>> {
    let changed = old.iter().zip(new).filter(|(old, new)| old != new).count();
    let pairs = entries.iter().zip(old);
    if old.len() == new.len() && changed == 1 {
        return pairs.zip(new).map(|((entry, old), new)| Step::Keep(entry, old, new)).collect();
    }
    let mut places: FxHashMap<&Value, Vec<usize>> = FxHashMap::default();
    for (place, item) in new.iter().enumerate().rev() {
        places.entry(item).or_default().push(place);
    }
    let add = |items: Option<&'a [Value]>| items.into_iter().flatten().map(|item| Step::Add(None, item));
    let mut steps = Vec::new();
    let mut next = 0;
    for (entry, item) in pairs {
        let place = places.get_mut(item).and_then(|places| std::iter::from_fn(|| places.pop()).find(|&at| at >= next));
        match place {
            Some(place) => {
                steps.extend(add(new.get(next..place)));
                steps.push(Step::Keep(entry, item, item));
                next = place + 1;
            }
            None => steps.push(Step::Drop(entry)),
        }
    }
    steps.extend(add(new.get(next..)));
    steps
}
