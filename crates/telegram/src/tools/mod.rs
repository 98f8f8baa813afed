//! An agent's tools on Telegram.
//!
//! The bot often has more rights than the person whom it serves, so a plan goes by that person's alone.

mod deed;
mod perform;
mod place;
mod plan;
mod reactions;
mod reads;
mod rights;
mod standing;
mod verify;

use postern_chat::{PlatformError, tools::ActionError};

use crate::api::Failure;

fn failed(why: impl Into<String>) -> ActionError {
    ActionError::Failed(why.into())
}

fn forbidden(why: impl Into<String>) -> ActionError {
    ActionError::Forbidden(why.into())
}

/// For a request that changed nothing.
impl From<Failure> for ActionError {
    fn from(failure: Failure) -> Self {
        failed(PlatformError::from(failure).to_string())
    }
}
