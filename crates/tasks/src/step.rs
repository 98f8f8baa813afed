//! One step of the agent's, shown as it is written.

use std::time::Duration;

use postern_agent::{Endpoint, Model, ModelError, Prompt};
use postern_chat::{Outgoing, Preview};
use postern_gate::Result;
use postern_policy::document::Agent;
use postern_store::{
    sources::{Source, Sources},
    tasks::{Call, CallState, State, Step},
};
use serde_json::{Value, json};
use tokio::{
    sync::watch,
    time::{Instant, sleep, timeout},
};

use crate::{Standing, ending::Halt, executor::shortened, json_block, run::Run};

/// An answer that comes faster than this gets no preview.
const PREVIEW_EVERY: Duration = Duration::from_millis(1200);
const TYPING_EVERY: Duration = Duration::from_millis(3500);
const LONGEST_SIGN: Duration = Duration::from_secs(5);
/// A preview shows at most one message's worth.
const LONGEST_PREVIEW: usize = 8000;
/// The longest that a lost notice lets a stopped task go on.
const LOOK_AT_TASK_EVERY: Duration = Duration::from_secs(5);
/// Calls past this many in one step are refused.
const MOST_CALLS: usize = 10;
/// A card must be able to show a call whole, and the task to be read back.
const LARGEST_ARGUMENTS: usize = 16_000;
const DEEPEST_ARGUMENTS: usize = 32;
/// Or someone who keeps deleting messages could make a turn cost any number of steps.
const MOST_REDONE: u32 = 3;

impl Run<'_> {
    /// Asks the agent, and saves what it did. `None` if the task goes on.
    pub(crate) async fn ask_agent(&mut self, standing: &Standing, agent: &Agent) -> Result<Option<Halt>> {
        if let Some(halt) = self.check_sources(standing).await? {
            return Ok(Some(halt));
        }
        let (models, (prompt, given)) = (self.models_of(agent).await?, self.prompt(standing, agent).await?);
        let mut in_use = given.sources();
        in_use.extend(self.progress.sources.iter().cloned());
        let (so_far, shown) = watch::channel(String::new());
        let written = shown.clone();
        let stepping = self.step_unless_interrupted(&models, &prompt, &in_use, so_far);
        let (stepped, preview) = tokio::join!(stepping, self.show(shown, &in_use));
        self.progress.preview = preview;
        self.spender = Some(standing.clone());
        let tokens = match &stepped {
            Some(Ok(postern_agent::Step { tokens, .. }) | Err(ModelError { tokens, .. })) => *tokens,
            // The model has read and written all the same.
            None => crate::context::estimated_tokens(&prompt, &written.borrow()),
        };
        self.unsaved = self.unsaved.saturating_add(tokens.try_into().unwrap_or(u32::MAX));
        let barred = self.audience(standing)?.bars(&in_use).await?;
        self.redone += u32::from(!barred.is_empty());
        let step = match stepped {
            _ if self.redone > MOST_REDONE => {
                return Ok(Some(Halt::Failed(
                    "sources_changing",
                    "what a turn had read kept being deleted or closed".to_owned(),
                )));
            }
            Some(Ok(step)) if barred.is_empty() => step,
            Some(Err(error)) if self.delegation().is_none() => {
                return Ok(Some(Halt::Failed("model_failed", error.cause)));
            }
            Some(Err(error)) => {
                self.turn.gate.note_incident(self.turn.bot, "model_failed", &error.cause);
                self.take_back(CallState::Failed, "Failed: that agent did not answer.".to_owned());
                return self.save().await.map(|()| None);
            }
            _ => return self.save().await.map(|()| None),
        };
        self.inherit(standing, given, &step);
        if !step.failures.is_empty() {
            let news = format!("`{}` answered after {}", step.model, step.failures.join("; "));
            self.turn.gate.note_incident(self.turn.bot, "model_fell_back", &news);
        }
        if step.calls.is_empty() && self.delegation().is_some() {
            self.take_back(CallState::Done, shortened(step.text));
        } else if step.calls.is_empty() {
            self.reload().await?;
            if self.task.state == State::Running && !self.is_steered() {
                self.progress.steps.push(Step::Agent { text: step.text.clone(), calls: Vec::new() });
                return Ok(Some(Halt::Ended(Some(step.text))));
            }
        } else {
            let calls = step.calls.into_iter().take(MOST_CALLS + 1).enumerate().map(saved_call).collect();
            self.progress.steps.push(Step::Agent { text: step.text, calls });
        }
        self.save().await.map(|()| None)
    }

    async fn step_unless_interrupted(
        &self,
        models: &[Model],
        prompt: &Prompt,
        in_use: &Sources,
        so_far: watch::Sender<String>,
    ) -> Option<Result<postern_agent::Step, ModelError>> {
        let listener = self.turn.agents.interrupts.listen(&self.task.tenant_id, &self.task.id);
        let interrupted = async {
            loop {
                timeout(LOOK_AT_TASK_EVERY, listener.next()).await.ok();
                // While the database is away, the step goes on.
                let Ok(task) = self.turn.gate.store.task(&self.task.tenant_id, &self.task.id).await else { continue };
                let gone = self.turn.gate.store.withdrawn(&self.task.tenant_id, in_use).await.unwrap_or_default();
                let is_changed = |task: postern_store::tasks::Model| {
                    task.state != State::Running || task.steering != self.task.steering
                };
                if !gone.is_empty() || task.is_none_or(is_changed) {
                    return;
                }
            }
        };
        tokio::select! {
            step = self.turn.agents.models.step(models, prompt, &so_far) => Some(step),
            () = interrupted => None,
        }
    }

    /// Shows typing and previews until the step ends, and gives the message that holds the preview.
    /// No call is cut off by that end, or it would outlast the answer.
    async fn show(&self, mut so_far: watch::Receiver<String>, in_use: &Sources) -> Option<String> {
        // The command's own placeholder shows that it is at work.
        if self.route().is_some() || self.is_aside() {
            return None;
        }
        // A preview comes before the check that follows the step, and a delegate's words are not the answer.
        let origin = self.origin();
        let is_foreign = |source: &Source| matches!(source, Source::Place(_)) && *source != origin;
        let previews = self.delegation().is_none() && !in_use.iter().any(is_foreign);
        let (api, mut progress) = (&self.turn.bot.api, self.progress.clone());
        let (mut typed, mut watcher) = (None::<Instant>, so_far.clone());
        loop {
            if typed.is_none_or(|at| at.elapsed() >= TYPING_EVERY) {
                timeout(LONGEST_SIGN, api.show_typing(&self.address)).await.ok();
                typed = Some(Instant::now());
            }
            tokio::select! {
                biased;
                _ = async { watcher.wait_for(|_| false).await.map(drop) } => return progress.preview,
                () = sleep(PREVIEW_EVERY) => {}
            }
            if !previews || !so_far.has_changed().unwrap_or_default() {
                continue;
            }
            let text: String = so_far.borrow_and_update().chars().take(LONGEST_PREVIEW).collect();
            let Some(chunk) = api.render(&text).into_iter().next() else { continue };
            let nonce = format!("preview{:x}", self.turn.hold.turn);
            let outgoing =
                Outgoing { address: self.address.clone(), chunk, reply_to: self.reply_to(), nonce, unsure_for: None };
            let shown =
                timeout(LONGEST_SIGN, api.preview(&Preview { outgoing, message: progress.preview.clone() })).await;
            if let Some(message) = shown.ok().flatten().filter(|message| progress.preview.as_ref() != Some(message)) {
                progress.preview = Some(message);
                // So that whoever takes over after a crash replaces it. The step's own save follows anyway.
                self.turn.gate.store.save_task(self.turn.hold, &self.task, &progress, None).await.ok();
            }
        }
    }

    /// The agent's model and its fallback, less any whose provider is gone.
    async fn models_of(&self, agent: &Agent) -> Result<Vec<Model>> {
        let (gate, bot) = (self.turn.gate, self.turn.bot);
        let sandbox = gate.sandbox.as_ref().map(|sandbox| sandbox.origin.as_str());
        let mut models = Vec::new();
        for model in agent.model.iter().chain(&agent.fallback) {
            let endpoint = match gate.store.provider_of(&bot.row.tenant_id, &model.provider, &model.name).await? {
                Some(saved) => Endpoint::saved(&saved.kind, &saved.base_url, gate.store.provider_key(&saved)?, sandbox)
                    .map(|endpoint| Endpoint { confidential: saved.is_hosted(), ..endpoint }),
                None => None,
            };
            match endpoint {
                Some(endpoint) => models.push(Model { endpoint, name: model.name.clone() }),
                None => gate.note_incident(
                    bot,
                    "provider_missing",
                    &format!("there is no provider `{}` that offers `{}`", model.provider, model.name),
                ),
            }
        }
        Ok(models)
    }
}

fn saved_call((index, call): (usize, postern_agent::ToolCall)) -> Call {
    let pending = Call {
        id: call.id,
        tool: call.name,
        arguments: call.arguments,
        state: CallState::Pending,
        result: String::new(),
        card: None,
        started_at: None,
    };
    let result = if index >= MOST_CALLS {
        format!("Not run, nor any call after it: a step has at most {MOST_CALLS} calls.")
    } else if depth(&pending.arguments) > DEEPEST_ARGUMENTS || json_block(&pending.arguments).len() > LARGEST_ARGUMENTS
    {
        format!("Refused: a call's arguments may have {LARGEST_ARGUMENTS} bytes, and {DEEPEST_ARGUMENTS} levels.")
    } else {
        return pending;
    };
    Call { state: CallState::Refused, result, arguments: json!({}), ..pending }
}

fn depth(value: &Value) -> usize {
    let inner =
        value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(|fields| fields.values()));
    1 + inner.map(depth).max().unwrap_or_default()
}
