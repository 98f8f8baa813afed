//! What the adapters share and nobody else needs.

mod command;
mod http;
mod pace;

pub use command::Slash;
pub use http::{Transport, Undelivered, excerpt};
pub use pace::{FAILURES_UNTIL_DEGRADED, acquire, back_off, gate, now_ms, retry_after};
