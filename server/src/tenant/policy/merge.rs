//! Merges a draft with what was published since its base. Where both changed one thing, it names that instead.

use std::{
    hash::Hash,
    ops::Range,
    time::{Duration, Instant},
};

use postern_policy::edit::Edit;
use serde_json::{Map, Value};
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

/// Past this a comparison is coarser, which can only add conflicts.
const PATIENCE: Duration = Duration::from_millis(500);

/// What a draft began from, what it has become, and what is in force.
#[derive(Clone, Copy)]
pub struct Sides<T> {
    pub base: T,
    pub ours: T,
    pub theirs: T,
}

/// The merged text, or the base's lines that both changed.
pub fn texts(sides: Sides<&str>) -> Result<String, Vec<String>> {
    let ended = [sides.base, sides.ours, sides.theirs]
        .map(|text| if text.ends_with('\n') { text.to_owned() } else { format!("{text}\n") });
    let [base, ours, theirs] = ended.each_ref().map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let merged = sequences(Sides { base: &base, ours: &ours, theirs: &theirs }, false);
    merged.map(|lines| lines.concat()).map_err(|index| vec![format!("line {}", index + 1)])
}

/// The edits that bring our changes to their document, or the fields that both changed.
pub fn documents(sides: Sides<&Value>) -> Result<Vec<Edit>, Vec<String>> {
    let mut merge = Merge::default();
    merge.field(Vec::new(), Sides { base: Some(sides.base), ours: Some(sides.ours), theirs: Some(sides.theirs) });
    if merge.conflicts.is_empty() { Ok(merge.edits) } else { Err(merge.conflicts) }
}

#[derive(Default)]
struct Merge {
    edits: Vec<Edit>,
    conflicts: Vec<String>,
}

impl Merge {
    fn field(&mut self, path: Vec<String>, Sides { base, ours, theirs }: Sides<Option<&Value>>) {
        if ours == base || ours == theirs {
            return;
        }
        let was_empty = base.is_none_or(Value::is_null);
        match (ours, theirs) {
            (Some(Value::Object(ours)), Some(Value::Object(theirs))) => {
                let empty = Map::new();
                let base = base.and_then(Value::as_object).unwrap_or(&empty);
                for key in ours.keys().chain(base.keys().filter(|key| !ours.contains_key(*key))) {
                    let sides = Sides { base: base.get(key), ours: ours.get(key), theirs: theirs.get(key) };
                    self.field([&path, std::slice::from_ref(key)].concat(), sides);
                }
            }
            (Some(value), _) if theirs == base => self.edits.push(Edit::Set { path, value: value.clone() }),
            (None, _) if theirs == base => self.edits.push(Edit::Unset { path }),
            // Deeper down, a list that was absent is an inherited one, which each side meant to replace.
            (Some(Value::Array(ours)), Some(Value::Array(theirs)))
                if base.is_some_and(Value::is_array) || was_empty && path.len() == 1 =>
            {
                let base = base.and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
                match lists(Sides { base, ours, theirs }) {
                    Some(value) => self.edits.push(Edit::Set { path, value }),
                    None => self.conflicts.push(path.join(".")),
                }
            }
            _ => self.conflicts.push(path.join(".")),
        }
    }
}

fn lists(sides: Sides<&[Value]>) -> Option<Value> {
    let [base, ours, theirs] =
        [sides.base, sides.ours, sides.theirs].map(|items| Vec::from_iter(items.iter().map(Value::to_string)));
    let merged = sequences(Sides { base: &base, ours: &ours, theirs: &theirs }, true).ok()?;
    merged.iter().map(|item| item.parse::<Value>().ok()).collect()
}

/// Fails with the place in the base where changes meet. With `may_both_add`, two additions in one place both stay.
fn sequences<T: Clone + Hash + Ord>(sides: Sides<&[T]>, may_both_add: bool) -> Result<Vec<T>, usize> {
    let mut all = [changes(sides.base, sides.theirs), changes(sides.base, sides.ours)].concat();
    all.sort_by_key(|(replaced, _)| (replaced.start, replaced.end));
    all.dedup();
    let (mut merged, mut done, mut last) = (Vec::new(), 0, None::<(Range<usize>, &[T])>);
    for (replaced, items) in all {
        let added_here = last.filter(|(before, _)| *before == replaced).map(|(_, items)| items);
        if replaced.start < done || added_here.is_some() && !may_both_add {
            return Err(replaced.start);
        }
        merged.extend_from_slice(sides.base.get(done..replaced.start).unwrap_or_default());
        merged.extend(items.iter().filter(|item| added_here.is_none_or(|added| !added.contains(item))).cloned());
        done = replaced.end;
        last = Some((replaced, items));
    }
    merged.extend_from_slice(sides.base.get(done..).unwrap_or_default());
    Ok(merged)
}

/// Each run of `base` that is replaced, and what replaces it.
fn changes<'a, T: Hash + Ord>(base: &[T], changed: &'a [T]) -> Vec<(Range<usize>, &'a [T])> {
    let operations = capture_diff_slices_deadline(Algorithm::Myers, base, changed, Some(Instant::now() + PATIENCE));
    let (mut changes, mut place) = (Vec::new(), 0);
    for operation in operations {
        let replaced = place..place + operation.old_range().len();
        place = replaced.end;
        if operation.tag() != DiffTag::Equal {
            changes.push((replaced, changed.get(operation.new_range()).unwrap_or_default()));
        }
    }
    changes
}
