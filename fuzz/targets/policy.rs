//! Any text as a policy, and as an event.
#![no_main]

use postern_fuzz::examine;
use postern_policy::{Event, yaml};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(tree) = yaml::parse(text) {
        check_spans(text, &tree);
    }
    examine(text);
    Event::parse(text).ok();
});

/// Edits cut the text at these.
fn check_spans(text: &str, node: &yaml::Node) {
    assert!(text.get(node.span.clone()).is_some(), "{node:?}");
    let fields = node.entries().into_iter().flatten().flat_map(|(key, value)| [key, value]);
    fields.chain(node.items().into_iter().flatten()).for_each(|child| check_spans(text, child));
}
