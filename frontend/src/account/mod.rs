//! Signing in, one's own account, and what comes before a tenant.

mod invite;
mod new_tenant;
mod page;
mod sign_in;
mod trip;

pub use invite::Invite;
pub use new_tenant::NewTenant;
pub use page::AccountPage;
pub use sign_in::SignIn;
pub use trip::{TripFailure, depart};
