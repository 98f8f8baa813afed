//! Asks models and webhook agents for a step, with time-outs, retries and a fallback, and calls MCP servers' tools.

mod anthropic;
mod asking;
mod call;
mod compact;
mod draft;
mod entry;
mod failure;
mod json;
pub mod mcp;
mod objection;
mod openai;
mod outgoing;
mod prompt;
mod protocol;
mod saved;
mod text;
mod types;
mod webhook;

use std::time::Duration;

use postern_egress::Egress;
use tokio::sync::watch;

use crate::asking::Asking;
use crate::failure::Failure;
pub use crate::prompt::{Entry, Image, Prompt, Step, ToolCall, ToolSpec};
pub use crate::types::{Answer, Endpoint, Kind, Line, Model, ModelError, Role};

/// The longest that [`Models::step`] takes, whatever the endpoints do.
pub const LONGEST_ANSWER: Duration = Duration::from_secs(180);

const LONGEST_LISTING: Duration = Duration::from_secs(15);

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
    ///
    /// `so_far` holds all the text to show as it comes, and is emptied when a try fails.
    /// Dropping the future ends the request.
    pub async fn step(
        &self,
        candidates: &[Model],
        prompt: &Prompt,
        so_far: &watch::Sender<String>,
    ) -> Result<Step, ModelError> {
        let share = LONGEST_ANSWER / candidates.len().max(1) as u32;
        let (mut failures, mut tokens) = (Vec::new(), 0);
        for model in candidates {
            let mut asking = Asking::new(&self.egress, model, prompt, so_far);
            let outcome = tokio::time::timeout(share, asking.run()).await.unwrap_or(Err(Failure::TimedOut(share)));
            tokens += asking.tokens;
            failures.extend(
                asking.without_tools.iter().map(|why| format!("`{}` was asked without tools: {why}", model.name)),
            );
            match outcome {
                Ok((text, calls)) => return Ok(Step { text, calls, tokens, model: model.name.clone(), failures }),
                Err(failure) => failures.push(format!("`{}`: {}", model.name, failure.for_tenant(&model.endpoint))),
            }
            text::show(so_far, "");
        }
        let cause = if failures.is_empty() { "no model is set".to_owned() } else { failures.join("; ") };
        Err(ModelError { cause, tokens })
    }

    /// One [`Self::step`] without tools. The last line is the request.
    pub async fn answer(&self, candidates: &[Model], system: &str, lines: &[Line]) -> Result<Answer, ModelError> {
        let mut earlier: Vec<_> = lines.iter().map(Entry::from).collect();
        let task = Vec::from_iter(earlier.pop());
        let prompt = Prompt { system: system.to_owned(), earlier, task, ..Prompt::default() };
        let Step { text, tokens, model, failures, .. } =
            self.step(candidates, &prompt, &watch::Sender::default()).await?;
        if text.is_empty() {
            return Err(ModelError { cause: format!("`{model}`: the answer was only a tool call"), tokens });
        }
        Ok(Answer { text, tokens, model, failures })
    }

    /// The names of an endpoint's models, sorted; `default` for a webhook that answers a ping.
    /// It tries once, since someone is watching.
    pub async fn list(&self, endpoint: &Endpoint) -> Result<Vec<String>, ModelError> {
        let egress = endpoint.egress(&self.egress);
        let names = match endpoint.kind.protocol() {
            Some(protocol) => endpoint.models(&egress, protocol).await,
            None => webhook::ping(&egress, endpoint).await.map(|()| vec!["default".to_owned()]),
        };
        names.map_err(|failure| ModelError { cause: failure.for_tenant(endpoint), tokens: 0 })
    }
}
