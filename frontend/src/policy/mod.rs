//! Editing, reviewing and publishing the policy, and asking what it allows.

mod draft;
pub mod form;
mod history;
mod names;
mod page;
pub mod parts;
mod proposals;
mod publisher;
mod review;
mod routes;
pub mod rule;
mod simulator;
mod who;
mod yaml;

pub use draft::{DraftBar, Drafted, Drafter, add_to_draft};
pub use names::Names;
use postern_api::engine::edit::Edit;
pub use publisher::{Publisher, Reviews};
pub use routes::routes;
pub use yaml::unreadable;

use crate::tenant::Tenant;

/// The address of a line of the policy in force.
pub fn line_address(tenant: Tenant, line: u32) -> String {
    tenant.path(&format!("/policy?tab=yaml&line={line}"))
}

/// The edit that sets the field at `path`.
pub fn set(path: &[&str], value: impl Into<serde_json::Value>) -> Edit {
    Edit::Set { path: form::path(&[], path), value: value.into() }
}
