//! Answering an interaction. Its own token is the credential, and it spends none of the bot's global budget.

use postern_chat::kit::{Undelivered, acquire, read_answer};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use serenity::model::id::InteractionId;

use super::{Failure, Request, Rest, escape};

const INVALID_TOKEN: u32 = 50027;

impl Rest {
    pub(crate) async fn call_back(&self, id: InteractionId, token: &SecretString, body: Value) -> Result<(), Failure> {
        let request = Request::post(format!("interactions/{id}/{}/callback", escape(token.expose_secret()))).json(body);
        self.with_token(token, &request, &Request::post("interactions/callback")).await.map(drop)
    }

    /// Waits for the budget of the interaction's webhook, and makes one request of it.
    pub(crate) async fn follow_up(
        &self,
        id: InteractionId,
        token: &SecretString,
        request: &Request,
    ) -> Result<Vec<u8>, Failure> {
        let counted_as = Request::post(format!("webhooks/{id}"));
        acquire(self.limiter.cluster(), &self.limiter.follow_up_budgets(&counted_as)).await;
        self.with_token(token, request, &counted_as).await
    }

    /// Staff can read the keys of budgets, so the request is counted as one whose path holds no token.
    async fn with_token(
        &self,
        token: &SecretString,
        request: &Request,
        counted_as: &Request,
    ) -> Result<Vec<u8>, Failure> {
        let outgoing = request.build(&self.shared.transport).map_err(Undelivered::from)?;
        let response = outgoing.send().await.map_err(Undelivered::from)?;
        let (status, headers) = (response.status(), response.headers().clone());
        let body = read_answer(response).await.unwrap_or_default();
        // A refusal counts towards a ban all the same.
        self.limiter.learn(counted_as, status.as_u16(), &headers, &body).await;
        if status.is_success() {
            return Ok(body);
        }
        Err(match Failure::new(status.as_u16(), &body, token) {
            Failure::BadToken => {
                Failure::Refused { code: INVALID_TOKEN, message: "it can no longer be answered".into() }
            }
            failure => failure,
        })
    }
}
