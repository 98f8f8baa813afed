//! Signing in, and what comes before a tenant.

mod new_tenant;
mod session;
mod sign_in;

pub use new_tenant::NewTenant;
pub use session::{Home, Session, SignedIn, replace};
pub use sign_in::SignIn;
