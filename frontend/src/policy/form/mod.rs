//! Forms that are built from a description of their fields, over the policy as JSON.

mod collection;
mod controls;
mod item;
mod offers;
mod picker;
mod reach;
mod row;
mod spec;
mod tree;

pub use collection::{Collection, Item, Items};
pub use offers::{OfPlatform, Source};
pub use row::{Fields, Inherit, Store};
pub use spec::{Kind, Spec, Words};
pub use tree::{Path, at, path, put, text, texts, write};
