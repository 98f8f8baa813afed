//! Work on a whole database that must not migrate it first: looking it over, backing it up and restoring it.

mod backup;
mod error;
mod format;
mod inspection;
mod link;
mod restore;
mod schema;

pub use error::BackupError;
pub use format::Totals;
pub use inspection::{Inspection, SlotState};
pub use restore::{Backup, Unlocked};
pub use schema::Migrations;
