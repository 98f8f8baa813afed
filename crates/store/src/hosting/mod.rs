//! What hosting Postern for others needs: terms, quotas, proposals, reports, and the end of a tenant's data.

mod directory;
mod erasure;
mod export;
mod model;
mod overview;
mod pages;
pub mod proposals;
mod reports;
mod terms;

pub use directory::Speaker;
pub use export::ExportCursor;
pub use model::{HOSTED, HostedModel};
pub use overview::{SlotCounts, SlotRow, TenantRow};
pub use pages::{TokenScope, Window};
pub use reports::{ChatTokens, Tally};
pub use terms::{Quotas, Terms};
