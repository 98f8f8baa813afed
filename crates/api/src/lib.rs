//! The wire types of the REST API, and its typed client.

mod account;
mod activity;
mod alert;
mod bot;
mod card;
mod client;
mod connecting;
mod draft;
mod hosting;
mod inspect;
mod list;
mod mcp;
mod page;
mod policy;
mod problem;
mod provider;
mod sandbox;
mod staff;
mod task;
mod team;
mod time;
mod usage;

pub use account::*;
pub use activity::*;
pub use alert::*;
pub use bot::*;
pub use card::*;
pub use client::{CSRF_HEADER, Client, ClientError, StaffClient, TenantClient};
pub use connecting::*;
pub use draft::*;
pub use hosting::*;
pub use inspect::*;
pub use list::*;
pub use mcp::*;
pub use page::*;
pub use policy::*;
/// The policy types that travel in requests and responses.
pub use postern_policy as engine;
pub use problem::ApiProblem;
pub use provider::*;
pub use sandbox::*;
pub use staff::*;
pub use task::*;
pub use team::*;
pub use usage::*;
