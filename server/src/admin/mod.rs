//! What the people who run an installation do, from the command line or the staff console.

mod accounts;
mod actions;
mod views;

pub use accounts::{CreatedTenant, add_staff, create_tenant, remove_staff, sign_in_link};
pub use actions::{SlotId, move_slot, raise_shards, restart_slot};
use postern_store::Actor;
pub use views::{audit, budgets, find_slots, find_tenants, slot_totals, slots, tenants, trace, workers};

/// How the audit log names whoever runs a command on one of the installation's machines.
pub fn command_line() -> Actor {
    Actor::staff("command line")
}
