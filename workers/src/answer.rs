//! A turn in which the agent's model answers.

use std::{sync::Arc, time::Duration};

use postern_agent::{Answer, Endpoint, Model, ModelError};
use postern_chat::{Address, Bot, Message};
use postern_gate::{Result, chat_of, to_json};
use postern_policy::{Policy, Ruling, document::Agent};
use postern_store::{lines::Line, turns::Finish, usage::Spent};
use tokio::{
    task::spawn_blocking,
    time::{sleep, timeout},
};

use crate::{conversation::Conversation, prompt};

/// An answer is cut short past this many bytes of Markdown, or this many messages.
const LONGEST_REPLY: usize = 64_000;
const MOST_CHUNKS: usize = 100;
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
            return Ok(self.failure("model_failed", "no agent serves this message".to_owned(), reply_to));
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
        let (Ok(Answer { tokens, .. }) | Err(ModelError { tokens, .. })) = answered;
        let tokens = tokens.try_into().unwrap_or(u32::MAX);
        let spent = (tokens > 0).then(|| Spent { bot: bot.row.name.clone(), chat: chat_of(&first.event), tokens });
        // A failed turn is not remembered: a line that the model refuses would fail everyone's next turn too.
        let failure = |cause| self.failure("model_failed", cause, reply_to.clone());
        let finish = match answered {
            Ok(Answer { text, model, failures, .. }) => {
                if !failures.is_empty() {
                    let news = format!("`{model}` answered after {}", failures.join("; "));
                    gate.note_incident(bot, "model_fell_back", &news);
                }
                lines.push(Line { sender: None, text: prompt::shortened(&text) });
                let api = Arc::clone(&bot.api);
                match spawn_blocking(move || render(&*api, &text)).await {
                    Ok(chunks) if !chunks.is_empty() => Finish { lines, chunks, reply_to, ..Finish::default() },
                    // Markup alone, such as a comment, renders as nothing.
                    _ => failure("the model's answer had nothing to show".to_owned()),
                }
            }
            Err(ModelError { cause, .. }) => failure(cause),
        };
        Ok(Finish { conversation, spent, ..finish })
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

fn render(bot: &dyn Bot, answer: &str) -> Vec<String> {
    let (shown, rest) = answer.split_at(answer.floor_char_boundary(LONGEST_REPLY));
    let mut chunks = bot.render(shown);
    if !rest.is_empty() || chunks.len() > MOST_CHUNKS {
        chunks.truncate(MOST_CHUNKS);
        chunks.extend(bot.render("(The rest of this answer is too long to send.)"));
    }
    chunks.into_iter().map(|chunk| chunk.0).collect()
}
