//! Requests to Discord's REST API, under the budgets that all workers share.

mod failure;
mod forbidden;
mod interaction;
mod limiter;
mod request;

use std::{sync::Arc, time::Duration};

use postern_chat::kit::{Undelivered, read_answer};
use reqwest012::{
    Method,
    header::{AUTHORIZATION, HeaderValue},
};
use secrecy::{ExposeSecret, SecretString};
use serde::de::{DeserializeOwned, IgnoredAny};
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

pub(crate) use failure::{Failure, unless_refused};
use forbidden::Forbidden;
pub(crate) use limiter::{Buckets, Limiter};
pub(crate) use request::{Request, escape};

use crate::adapter::Shared;

/// How long a request that someone waits on may itself wait for its budget.
const PATIENCE: Duration = Duration::from_secs(10);
/// The least pause after a 429, whatever it says.
const SHORTEST_RETRY: Duration = Duration::from_millis(100);

/// The REST API, as one token sees it.
pub(crate) struct Rest {
    pub shared: Arc<Shared>,
    pub limiter: Limiter,
    /// Without its `Bot` prefix.
    pub token: SecretString,
    /// Cancelled once Discord refuses the token. No request is made after that.
    pub revoked: CancellationToken,
    forbidden: Forbidden,
}

impl Rest {
    /// `bot` names the budgets.
    pub(crate) fn new(shared: Arc<Shared>, bot: &str, token: &SecretString) -> Self {
        let token = token.expose_secret().trim().trim_start_matches("Bot ").into();
        Self {
            limiter: Limiter::new(shared.clone(), bot),
            shared,
            token,
            revoked: CancellationToken::new(),
            forbidden: Forbidden::default(),
        }
    }

    pub(crate) async fn get<T: DeserializeOwned>(&self, path: impl Into<String>) -> Result<T, Failure> {
        self.fetch(&Request::get(path)).await
    }

    pub(crate) async fn fetch<T: DeserializeOwned>(&self, request: &Request) -> Result<T, Failure> {
        self.fetch_by(request, Instant::now() + PATIENCE).await
    }

    /// The same, for a change whose answer may be empty.
    pub(crate) async fn make(&self, request: &Request) -> Result<(), Failure> {
        match self.fetch(request).await {
            Ok(IgnoredAny) | Err(Failure::Unreadable) => Ok(()),
            Err(failure) => Err(failure),
        }
    }

    /// Waits for the budget, makes the request and reads its answer. It tries again after a short 429.
    pub(crate) async fn fetch_by<T: DeserializeOwned>(
        &self,
        request: &Request,
        deadline: Instant,
    ) -> Result<T, Failure> {
        loop {
            if self.revoked.is_cancelled() {
                return Err(Failure::BadToken);
            }
            self.forbidden.check(request)?;
            let wait = match self.limiter.take(request).await {
                Err(wait) => wait,
                Ok(()) => match self.attempt(request).await {
                    Err(Failure::SlowDown) => SHORTEST_RETRY,
                    outcome => return serde_json::from_slice(&outcome?).map_err(|_| Failure::Unreadable),
                },
            };
            if Instant::now() + wait > deadline {
                return Err(Failure::SlowDown);
            }
            sleep(wait).await;
        }
    }

    /// Makes one request on a budget that was taken, and gives the body of a success.
    pub(crate) async fn attempt(&self, request: &Request) -> Result<Vec<u8>, Failure> {
        if self.revoked.is_cancelled() {
            return Err(Failure::BadToken);
        }
        self.forbidden.check(request)?;
        let authorization = format!("Bot {}", self.token.expose_secret());
        let mut authorization = HeaderValue::try_from(authorization).map_err(|_| Failure::BadToken)?;
        authorization.set_sensitive(true);
        let outgoing = request.build(&self.shared.transport).map_err(Undelivered::from)?;

        let response = outgoing.header(AUTHORIZATION, authorization).send().await.map_err(Undelivered::from)?;
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        if status == 401 {
            self.revoked.cancel();
        }
        // The status alone settles whether a message arrived.
        let body = read_answer(response).await;
        self.limiter.learn(request, status, &headers, body.as_deref().unwrap_or_default()).await;
        match status {
            200..300 if request.method == Method::GET => Ok(body?),
            200..300 => Ok(body.unwrap_or_default()),
            _ => {
                let failure = Failure::new(status, &body.unwrap_or_default(), &self.token);
                if status == 403 {
                    self.forbidden.remember(request, &failure);
                }
                Err(failure)
            }
        }
    }
}
