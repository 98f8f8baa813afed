//! Reads a settings file, and keeps account of what became of each key.

mod field;
mod parse;
mod report;
mod secrets;
mod values;

pub use field::Field;
pub use parse::{json5, yaml};
pub use report::Report;
pub use secrets::without_secrets;
pub use values::{is_literal, number};
