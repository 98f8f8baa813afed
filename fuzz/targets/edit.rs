//! Any text, changed at one of its places. The last line is the new value as JSON; any other line removes the place.
#![no_main]

use std::hash::{DefaultHasher, Hash, Hasher};

use postern_policy::edit::{Edit, apply, changed, written};
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let Some((text, value)) = input.rsplit_once('\n') else { return };
    let Ok(before) = written(text) else { return };
    let mut places = Vec::new();
    list(&before, &[], &mut places);
    let mut hasher = DefaultHasher::new();
    input.hash(&mut hasher);
    let path = places.swap_remove(hasher.finish() as usize % places.len());
    let edits = [match serde_json::from_str(value) {
        Ok(value) => Edit::Set { path, value },
        Err(_) => Edit::Unset { path },
    }];
    if let Ok(after) = apply(text, &edits) {
        assert_eq!(written(&after), changed(before, &edits), "{edits:?} gave {after:?}");
    }
});

/// The path of every value, and of one new entry below each.
fn list(value: &Value, path: &[String], places: &mut Vec<Vec<String>>) {
    let fields = value.as_object().into_iter().flatten().map(|(key, value)| (key.clone(), value));
    let items = value.as_array().into_iter().flatten().enumerate().map(|(at, item)| (at.to_string(), item));
    let children: Vec<_> = fields.chain(items).collect();
    places.push([path, &[children.len().to_string()]].concat());
    for (key, child) in children {
        let path = [path, &[key]].concat();
        list(child, &path, places);
        places.push(path);
    }
}
