//! The people who use the dashboard and the API, and how they prove who they are.

mod api_tokens;
mod links;
mod memberships;
mod sessions;
mod users;

pub use api_tokens::{ApiToken, Bearer, IssuedToken, NewToken};
pub use links::LINK_LIFETIME;
pub use memberships::{Membership, Role};
pub use sessions::{ROTATION_GRACE, SESSION_LIFETIME, Session};
pub use users::{StaffMember, User};
