//! Turns every failure into an RFC 9457 problem with a stable code.

use std::{fmt::Display, time::Duration};

use actix_web::{
    HttpRequest, HttpResponse, ResponseError,
    error::{BlockingError, JsonPayloadError},
    http::{StatusCode, header},
};
use postern_api::ApiProblem;
use postern_chat::PlatformError;
use postern_egress::EgressError;
use postern_gate::GateError;
use postern_policy::Diff;
use postern_store::StoreError;

use crate::bodies;

pub const PROBLEM_JSON: &str = "application/problem+json";

pub type Result<T, E = ApiError> = std::result::Result<T, E>;

/// A request that was refused or failed. It is safe to show to the caller.
#[derive(Debug, thiserror::Error)]
#[error("{}", .problem.detail)]
pub struct ApiError {
    problem: Box<ApiProblem>,
    /// In seconds.
    retry_after: Option<u64>,
}

impl ApiError {
    pub(crate) fn new(status: StatusCode, code: &str, detail: impl Display) -> Self {
        let problem = ApiProblem {
            title: status.canonical_reason().unwrap_or_default().to_owned(),
            status: status.as_u16(),
            code: code.to_owned(),
            detail: detail.to_string(),
            ..ApiProblem::default()
        };
        Self { problem: Box::new(problem), retry_after: None }
    }

    pub(crate) fn unauthenticated() -> Self {
        Self::new(
            StatusCode::UNAUTHORIZED,
            "unauthenticated",
            "sign in, or send a valid token as `Authorization: Bearer`",
        )
    }

    pub(crate) fn forbidden(detail: &str) -> Self {
        Self::new(StatusCode::FORBIDDEN, "forbidden", detail)
    }

    pub(crate) fn suspended() -> Self {
        Self::new(StatusCode::FORBIDDEN, "tenant_suspended", "this tenant is suspended, and read-only")
    }

    pub(crate) fn not_found(what: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, "not_found", format!("there is no such {what}"))
    }

    /// A request that is well formed and makes no sense.
    pub(crate) fn invalid(code: &str, detail: impl Display) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, code, detail)
    }

    pub(crate) fn bad_parameter(name: impl Display, cause: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "bad_request", format!("the parameter `{name}` is not valid: {cause}"))
    }

    pub(crate) fn bad_json(cause: &serde_json::Error) -> Self {
        if cause.is_data() {
            return Self::invalid("invalid_body", cause);
        }
        let detail = match (cause.line(), cause.column()) {
            (1, 0 | 1) => "the body must be a JSON object, at least `{}`, with no byte order mark before it".to_owned(),
            _ => format!("the body is not JSON: {cause}"),
        };
        Self::new(StatusCode::BAD_REQUEST, "bad_json", detail)
    }

    pub(crate) fn too_large() -> Self {
        let detail = "the body is too large: a policy or a CSV file may have 4 MiB, a document 512 KiB, \
                      and most other requests 64 KiB";
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", detail)
    }

    fn too_slow() -> Self {
        let (seconds, rate) = (bodies::GRACE.as_secs(), bodies::SLOWEST_RATE >> 10);
        let detail = format!("the body came too slowly: it has {seconds} s, and one more for each {rate} KiB");
        Self::new(StatusCode::REQUEST_TIMEOUT, "too_slow", detail)
    }

    pub(crate) fn too_many(what: &str, wait: Duration) -> Self {
        let seconds = wait.as_secs() + 1;
        let detail = format!("too many {what}; try again in {seconds} s");
        Self { retry_after: Some(seconds), ..Self::new(StatusCode::TOO_MANY_REQUESTS, "rate_limited", detail) }
    }

    /// Our own fault. The cause goes to the log alone.
    pub(crate) fn internal(cause: impl Display) -> Self {
        tracing::error!(%cause, "a request failed");
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "internal", "the server failed; its log has the cause")
    }

    pub(crate) fn unrouted(request: &HttpRequest) -> Self {
        if request.resource_map().has_resource(request.path()) {
            let detail = format!("this route does not take {}", request.method());
            return Self::new(StatusCode::METHOD_NOT_ALLOWED, "method_not_allowed", detail);
        }
        Self::not_found("route; `/api/v1/openapi.json` lists them")
    }

    /// Words a refusal by one of actix's own extractors.
    pub(crate) fn from_extractor(error: &actix_web::Error) -> Self {
        match (error.as_error(), error.as_response_error().status_code()) {
            (Some(JsonPayloadError::Deserialize(cause)), _) => Self::bad_json(cause),
            _ if bodies::is_late(error) => Self::too_slow(),
            (_, StatusCode::PAYLOAD_TOO_LARGE) => Self::too_large(),
            (_, status) if status.is_client_error() => Self::new(status, "bad_request", error),
            _ => Self::internal(error),
        }
    }

    pub(crate) fn conflict(code: &str, detail: impl Display) -> Self {
        Self::new(StatusCode::CONFLICT, code, detail)
    }

    pub(crate) fn with_conflicts(self, conflicts: Vec<String>) -> Self {
        self.with(|problem| problem.conflicts = conflicts)
    }

    pub(crate) fn with_diff(self, diff: Diff) -> Self {
        self.with(|problem| (problem.widenings, problem.narrowings) = (diff.widenings, diff.narrowings))
    }

    fn with(mut self, add: impl FnOnce(&mut ApiProblem)) -> Self {
        add(&mut self.problem);
        self
    }
}

impl ResponseError for ApiError {
    fn status_code(&self) -> StatusCode {
        StatusCode::from_u16(self.problem.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
    }

    fn error_response(&self) -> HttpResponse {
        let mut response = HttpResponse::build(self.status_code());
        if self.status_code() == StatusCode::UNAUTHORIZED {
            response.insert_header((header::WWW_AUTHENTICATE, "Bearer"));
        }
        if let Some(seconds) = self.retry_after {
            response.insert_header((header::RETRY_AFTER, seconds));
        }
        response.content_type(PROBLEM_JSON).json(&self.problem)
    }
}

impl From<GateError> for ApiError {
    fn from(error: GateError) -> Self {
        let detail = error.to_string();
        match error {
            GateError::Store(error) => error.into(),
            GateError::Platform(PlatformError::BadToken) => Self::invalid("bad_token", detail),
            GateError::Platform(PlatformError::Refused(_)) => Self::invalid("platform_refused", detail),
            GateError::Platform(PlatformError::Unavailable(_)) => {
                Self::new(StatusCode::BAD_GATEWAY, "platform_unavailable", detail)
            }
            GateError::Edit(_) => Self::invalid("edit_refused", detail),
            GateError::NotFound(what) => Self::not_found(what),
            GateError::Refused(_) => Self::invalid("refused", detail),
            GateError::Quota(_) => Self::new(StatusCode::CONFLICT, "quota_exceeded", detail),
            GateError::Invalid(problems) => {
                Self::invalid("policy_invalid", detail).with(|problem| problem.problems = problems)
            }
            GateError::TestsFail(failing_tests) => {
                Self::invalid("policy_tests_failed", detail).with(|problem| problem.failing_tests = failing_tests)
            }
            GateError::Widens(diff) => {
                Self::new(StatusCode::CONFLICT, "policy_widens", format!("{detail}: `?widen=true`")).with_diff(*diff)
            }
            GateError::Stale { .. } => Self::new(StatusCode::PRECONDITION_FAILED, "policy_stale", detail),
            GateError::Unreadable(_) => Self::new(StatusCode::CONFLICT, "policy_unreadable", detail),
            GateError::Busy => Self::new(StatusCode::CONFLICT, "busy", detail),
            GateError::Task(cause) => Self::internal(cause),
        }
    }
}

impl From<StoreError> for ApiError {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::BotTaken => Self::new(StatusCode::CONFLICT, "bot_taken", error),
            StoreError::Database(cause) => {
                tracing::error!(%cause, "a query failed");
                Self::new(StatusCode::SERVICE_UNAVAILABLE, "database_unavailable", "the database failed; try again")
            }
            _ => Self::internal(error),
        }
    }
}

impl From<EgressError> for ApiError {
    fn from(error: EgressError) -> Self {
        Self::invalid("url_refused", error)
    }
}

impl From<BlockingError> for ApiError {
    fn from(error: BlockingError) -> Self {
        Self::internal(error)
    }
}
