//! Starts PostgreSQL, Redis, an MCP server and canned HTTP servers for tests.
//!
//! A database or Node server ends, and its files go, when its value is dropped or the process ends in any way.
//! Every call blocks, and panics if it fails.

mod clock;
mod http;
mod mcp;
mod node;
mod postgres;
mod process;
mod redis;

pub use clock::clear_of_the_hour;
pub use http::{Canned, Http, Received};
pub use mcp::{Mcp, McpCall};
pub use node::Node;
pub use postgres::Postgres;
pub use redis::Redis;
