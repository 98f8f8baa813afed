//! What earlier releases wrote and promised, from `tests/fixtures`.

mod api;
mod data;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures");
