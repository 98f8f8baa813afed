//! Answering an interaction. Its own token is the credential, and the bot's limits do not apply.

use postern_chat::kit::Undelivered;
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use serenity::model::id::InteractionId;

use super::{Failure, Request, Rest, escape};

impl Rest {
    pub(crate) async fn call_back(&self, id: InteractionId, token: &SecretString, body: Value) -> Result<(), Failure> {
        let request = Request::post(format!("interactions/{id}/{}/callback", escape(token.expose_secret()))).json(body);
        let outgoing = request.build(&self.shared.transport).map_err(Undelivered::from)?;
        let response = outgoing.send().await.map_err(Undelivered::from)?;
        if response.status().is_success() {
            return Ok(());
        }
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        let body = response.bytes().await.unwrap_or_default();
        // It counts towards a ban all the same. Staff can read the keys of budgets, so the token stays out of them.
        self.limiter.learn(&Request::post("interactions/callback"), status, &headers, &body).await;
        Err(match Failure::new(status, &body, token) {
            Failure::BadToken => Failure::Refused { code: 0, message: "the press can no longer be answered".into() },
            failure => failure,
        })
    }
}
