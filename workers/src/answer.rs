//! A turn in which the agent's model answers.

use std::time::Duration;

use postern_agent::{Answer, Endpoint, Model, ModelError};
use postern_chat::{Address, Message};
use postern_gate::{Result, chat_of, to_json};
use postern_policy::{Policy, Ruling, document::Agent};
use postern_store::{
    lines::Line,
    turns::{Ending, Finish},
    usage::Spent,
};
use tokio::time::{sleep, timeout};

use crate::{conversation::Conversation, prompt};

/// All that the person learns; the cause is for the tenant.
const APOLOGY: &str = "Sorry, I can't answer right now. Please try again in a little while.";
const TYPING_EVERY: Duration = Duration::from_secs(4);
const LONGEST_TYPING_CALL: Duration = Duration::from_secs(2);
const LONGEST_THREAD_CALL: Duration = Duration::from_secs(30);

impl Conversation {
    pub(crate) async fn answer(
        &self,
        messages: &[&Message],
        policy: &Policy,
        ruling: &Ruling<'_>,
        reply_to: Option<String>,
    ) -> Result<Finish> {
        let (gate, bot) = (self.slot.gate(), &self.slot.bot);
        let (Some(first), Some(agent)) = (messages.first(), ruling.agent.and_then(|name| policy.agent(name))) else {
            return Ok(self.reply(APOLOGY, reply_to));
        };
        let candidates = self.models_of(agent).await?;
        let thread = if ruling.rule.auto_thread() { self.open_thread(first).await } else { None };
        let address = thread.as_ref().unwrap_or(&self.address);
        let conversation = to_json(address);

        let mut lines = vec![prompt::line_of(messages)];
        let earlier = gate.store.lines(&self.slot.fence, &conversation).await?;
        let system = prompt::system(bot, agent, ruling, &first.event);
        let answered = self.ask(&candidates, &system, &prompt::context(&earlier, &lines), address).await;

        let reply_to = reply_to.filter(|_| thread.is_none());
        let finish = match answered {
            Ok(Answer { text, tokens, model, failures }) => {
                if !failures.is_empty() {
                    gate.note_incident(
                        bot,
                        "model_fell_back",
                        &format!("`{model}` answered after {}", failures.join("; ")),
                    );
                }
                let tokens = tokens.try_into().unwrap_or(u32::MAX);
                let spent = Spent { bot: bot.row.name.clone(), chat: chat_of(&first.event), tokens };
                let mut finish = self.reply(&text, reply_to.clone());
                // Markup alone, such as a comment, renders as nothing.
                if finish.chunks.is_empty() {
                    finish = self.failure("the model's answer had nothing to show".to_owned(), reply_to);
                }
                lines.push(Line { sender: None, text: prompt::shortened(&text) });
                Finish { spent: Some(spent), ..finish }
            }
            Err(ModelError(cause)) => self.failure(cause, reply_to),
        };
        Ok(Finish { conversation, lines, ..finish })
    }

    fn failure(&self, cause: String, reply_to: Option<String>) -> Finish {
        self.slot.gate().note_incident(&self.slot.bot, "model_failed", &cause);
        Finish { ending: Ending::Failed(cause), ..self.reply(APOLOGY, reply_to) }
    }

    /// Shows typing for as long as the model works. The first call ends before the reply goes, or it would outlast it.
    async fn ask(
        &self,
        models: &[Model],
        system: &str,
        lines: &[postern_agent::Line],
        address: &Address,
    ) -> Result<Answer, ModelError> {
        let typing = || timeout(LONGEST_TYPING_CALL, self.slot.bot.api.show_typing(address));
        let answering = async {
            let mut answer = std::pin::pin!(self.slot.worker.models.answer(models, system, lines));
            loop {
                tokio::select! {
                    answer = &mut answer => return answer,
                    () = sleep(TYPING_EVERY) => typing().await.unwrap_or_default(),
                }
            }
        };
        tokio::join!(typing(), answering).1
    }

    /// The agent's model and its fallback, less any whose provider is gone.
    async fn models_of(&self, agent: &Agent) -> Result<Vec<Model>> {
        let (gate, bot) = (self.slot.gate(), &self.slot.bot);
        let sandbox = gate.sandbox.as_ref().map(|sandbox| sandbox.origin.as_str());
        let mut models = Vec::new();
        for model in agent.model.iter().chain(&agent.fallback) {
            let endpoint = match gate.store.provider(&bot.row.tenant_id, &model.provider).await? {
                Some(saved) => Endpoint::saved(&saved.kind, &saved.base_url, gate.store.provider_key(&saved)?, sandbox),
                None => None,
            };
            match endpoint {
                Some(endpoint) => models.push(Model { endpoint, name: model.name.clone() }),
                None => {
                    gate.note_incident(bot, "provider_missing", &format!("there is no provider `{}`", model.provider))
                }
            }
        }
        Ok(models)
    }

    /// Where no thread can be opened, the answer goes where it was asked.
    async fn open_thread(&self, message: &Message) -> Option<Address> {
        if message.event.chat.is_none() || message.event.thread.is_some() {
            return None;
        }
        let bot = &self.slot.bot;
        let opened = timeout(LONGEST_THREAD_CALL, bot.api.open_thread(message, &message.body)).await.ok()?;
        opened.inspect_err(|error| self.slot.gate().note_incident(bot, "thread_failed", &error.to_string())).ok()?
    }
}
