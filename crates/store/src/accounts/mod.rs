//! The people who use the dashboard and the API, and how they prove who they are.

pub(crate) mod api_tokens;
mod identities;
mod invitations;
mod links;
mod memberships;
mod sessions;
mod team;
mod users;

pub use api_tokens::{ApiToken, Bearer, IssuedToken, NewToken};
pub use invitations::{Invitation, NewInvitation};
pub use links::LINK_LIFETIME;
pub use memberships::{Membership, Role};
pub use sessions::{ROTATION_GRACE, SESSION_LIFETIME, Session};
pub use team::{TeamChange, TeamMember};
pub use users::{StaffMember, User};
