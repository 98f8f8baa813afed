//! Asks models for an answer, with time-outs, retries and a fallback.

mod anthropic;
mod call;
mod failure;
mod openai;
mod protocol;
mod saved;
mod text;
mod types;

use std::collections::BTreeSet;
use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use postern_egress::Egress;
use serde_json::Value;

use crate::failure::{Failure, quote};
pub use crate::types::{Answer, Endpoint, Kind, Line, Model, ModelError, Role};

/// The longest that [`Models::answer`] takes, whatever the endpoints do.
pub const LONGEST_ANSWER: Duration = Duration::from_secs(180);

const LONGEST_LISTING: Duration = Duration::from_secs(15);

const RETRIES: ExponentialBuilder =
    ExponentialBuilder::new().with_min_delay(Duration::from_millis(400)).with_max_times(2).with_jitter();

/// Calls tenants' models. Clones share their connections.
#[derive(Clone, Debug)]
pub struct Models {
    egress: Egress,
}

impl Models {
    /// Every request goes through `egress`.
    pub fn new(egress: Egress) -> Self {
        Self { egress }
    }

    /// Asks each candidate in turn until one answers. Each gets three tries, and an equal share of [`LONGEST_ANSWER`].
    pub async fn answer(&self, candidates: &[Model], system: &str, lines: &[Line]) -> Result<Answer, ModelError> {
        let lines = text::alternating(lines);
        let share = LONGEST_ANSWER / candidates.len().max(1) as u32;
        let (mut failures, mut wasted) = (Vec::new(), 0);
        for model in candidates {
            let tries = (|| self.ask(model, system, &lines))
                .retry(RETRIES)
                .adjust(|failure, backoff| failure.retry_in(backoff?));
            match tokio::time::timeout(share, tries).await.unwrap_or(Err(Failure::TimedOut(share))) {
                Ok((text, tokens)) => {
                    return Ok(Answer { text, tokens: tokens + wasted, model: model.name.clone(), failures });
                }
                Err(failure) => {
                    wasted += failure.tokens();
                    failures.push(format!("`{}`: {failure}", model.name));
                }
            }
        }
        let cause = if failures.is_empty() { "no model is set".to_owned() } else { failures.join("; ") };
        Err(ModelError { cause, tokens: wasted })
    }

    /// The names of an endpoint's models, sorted. It tries once, since someone is watching.
    pub async fn list(&self, endpoint: &Endpoint) -> Result<Vec<String>, ModelError> {
        let names = endpoint.call(&self.egress, "/models", None, LONGEST_LISTING).await.and_then(|reply| {
            let models =
                reply.get("data").unwrap_or(&reply).as_array().ok_or(Failure::Unexpected("a list of models"))?;
            Ok(models.iter().filter_map(|model| model.get("id").and_then(Value::as_str)).map(str::to_owned).collect())
        });
        names
            .map(|names: BTreeSet<_>| Vec::from_iter(names))
            .map_err(|failure| ModelError { cause: failure.to_string(), tokens: 0 })
    }

    async fn ask(&self, model: &Model, system: &str, lines: &[Line]) -> Result<(String, u64), Failure> {
        let Model { endpoint, name } = model;
        let protocol = endpoint.kind.protocol();
        let request = protocol.request(name, Some(system).filter(|system| !system.trim().is_empty()), lines);
        let reply = endpoint.call(&self.egress, protocol.chat_path(), Some(&request), LONGEST_ANSWER).await?;
        let completion = protocol.completion(&reply).ok_or(Failure::Unexpected("a model's answer"))?;
        let text = text::spoken(&completion.text);
        let tokens = match completion.tokens {
            0 => text::estimate_tokens(system, lines, &completion.text),
            counted => counted,
        };
        if text.is_empty() {
            return Err(Failure::Empty { said: quote(completion.stop_reason, endpoint.key()), tokens });
        }
        Ok((text, tokens))
    }
}
