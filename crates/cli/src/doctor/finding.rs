//! What one check found.

use std::fmt::{self, Display};

use serde::Serialize;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Ok,
    Warning,
    Failed,
}

#[derive(Serialize)]
pub struct Finding {
    check: &'static str,
    pub status: Status,
    message: String,
    fix: Option<String>,
}

impl Finding {
    pub fn ok(check: &'static str, message: impl Display) -> Self {
        Self { check, status: Status::Ok, message: format!("{message:#}"), fix: None }
    }

    pub fn warning(check: &'static str, message: impl Display, fix: impl Display) -> Self {
        Self { status: Status::Warning, fix: Some(fix.to_string()), ..Self::ok(check, message) }
    }

    pub fn failed(check: &'static str, message: impl Display, fix: impl Display) -> Self {
        Self { status: Status::Failed, ..Self::warning(check, message, fix) }
    }
}

impl Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let status = match self.status {
            Status::Ok => "ok",
            Status::Warning => "warning",
            Status::Failed => "FAILED",
        };
        // A message may quote a tenant's policy, which must not be able to steer a terminal.
        writeln!(out, "{status:8} {:11} {}", self.check, self.message.replace(char::is_control, "\u{fffd}"))?;
        self.fix.iter().try_for_each(|fix| writeln!(out, "{:20} fix: {fix}", ""))
    }
}
