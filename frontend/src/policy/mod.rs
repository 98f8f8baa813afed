//! Editing, reviewing and publishing the policy, and asking what it allows.

mod changes;
mod checks;
mod editor;
mod history;
mod hunks;
mod import;
mod page;
mod place_names;
mod publisher;
mod review;
mod who;

pub use history::History;
pub use page::PolicyPage;
use postern_api::engine::edit::Edit;
pub use publisher::{Publisher, Reviews};
pub use who::WhoCan;

use crate::tenant::Tenant;

/// The address of a line of the policy in force.
pub fn line_address(tenant: Tenant, line: u32) -> String {
    tenant.path(&format!("/policy?line={line}"))
}

/// The edit that sets the field at `path`.
pub fn set(path: &[&str], value: impl Into<serde_json::Value>) -> Edit {
    Edit::Set { path: path.iter().map(ToString::to_string).collect(), value: value.into() }
}
