//! A server to test, and its callers.

mod app;
mod caller;
mod hosting;
mod log;
mod task;
mod tenant;

use std::fmt::Debug;

pub use app::{App, METRICS_TOKEN, PUBLIC_URL, Setup};
pub use caller::{Caller, Reply};
pub use hosting::{HOSTED_KEY, HOSTED_URL};
pub use log::logged;
use postern_api::{ApiProblem, ClientError, Paging};
use serde::de::DeserializeOwned;
use serde_json::Value;
pub use task::refund;
pub use tenant::{GROUP, MEMBER, OWNER, POLICY, STRANGER, Tenant, dm, in_group, joined_group};

/// The problem with which a call of the typed client was refused.
#[track_caller]
pub fn refusal<T: Debug>(result: Result<T, ClientError>) -> ApiProblem {
    result.unwrap_err().problem().unwrap().clone()
}

#[track_caller]
pub fn typed<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

pub fn page(limit: u32, cursor: Option<String>) -> Paging {
    Paging { cursor, limit: Some(limit) }
}
