//! What is shared by those who call a platform.

mod body;
mod command;
mod http;
mod pace;

pub use body::{LARGEST_ANSWER, read_answer, read_file, read_up_to};
pub use command::Slash;
pub use http::{Transport, Undelivered, excerpt, is_loopback};
pub use pace::{FAILURES_UNTIL_DEGRADED, acquire, back_off, gate, now_ms, retry_after};
