//! `/tasks` and `/stop`. A task is its requester's alone, but an owner may stop it.

use std::time::Duration;

use backon::{ConstantBuilder, Retryable};
use postern_chat::tools::Requester;
use postern_gate::{Admitted, Result, Viewers, actor_of, literal, to_json};
use postern_policy::Tier;
use postern_store::{
    outbox::Note,
    tasks::{self, Filter},
};
use postern_tasks::chunks_of;

use super::export::export;
use crate::conversation::Conversation;

const MOST_LISTED: u64 = 10;
pub(super) const NO_SUCH_TASK: &str = "You have no task with that id. `/tasks` lists yours.";
const USAGE: &str = "`/tasks pause ID`, `resume ID`, `export ID`, `forget ID`, `ask ID` (approve every change), \
    `inherit ID` (back to your grant), `share ID @PERSON` or `unshare ID @PERSON`. Also `/steer task_id:ID TEXT` and `/stop ID`.";

impl Conversation {
    /// Gives the reply, and what goes to the sender's DM.
    pub(super) async fn run_task_command(
        &self,
        command: &str,
        asked: &Admitted,
        tier: Tier,
    ) -> Result<(String, Vec<Note>)> {
        let options =
            ["action", "task_id", "user"].into_iter().filter_map(|name| asked.message.extras.arguments.get(name));
        let words: Vec<_> = asked.message.body.split_whitespace().chain(options.map(String::as_str)).collect();
        let reply = match (command, words.as_slice()) {
            ("stop", [] | [_]) => self.stop(asked, words.first().copied(), tier).await?,
            ("tasks", [] | ["list"]) => self.list(asked).await?,
            ("tasks", [verb, id]) => match self.find(Filter { short_id: short_id(id), ..self.own(asked) }).await? {
                Some(task) if verb.eq_ignore_ascii_case("export") => return self.export(asked, &task).await,
                Some(task) => self.change(asked, &verb.to_ascii_lowercase(), &task).await?,
                None => NO_SUCH_TASK.to_owned(),
            },
            ("tasks", [verb @ ("share" | "unshare"), id, person]) => {
                self.share(asked, id, person, *verb == "share").await?
            }
            _ => USAGE.to_owned(),
        };
        Ok((reply, Vec::new()))
    }

    /// A group sees only the tasks that answer there.
    async fn list(&self, asked: &Admitted) -> Result<String> {
        let here = is_public(asked).then(|| to_json(&self.address));
        let mut tasks = self.tasks(&Filter { conversation: here.clone(), ..self.own(asked) }, MOST_LISTED).await?;
        tasks.retain(|task| here.as_ref().is_none_or(|here| task.conversation == *here));
        if tasks.is_empty() {
            return Ok(
                "You have no tasks here. One is kept while I work on it, and afterwards if I used a tool.".to_owned()
            );
        }
        let line = |task: &tasks::Model| {
            let mode = if task.asks || task.co_steered { ", asks first" } else { "" };
            format!(
                "- `{}` {}{mode}, {} tokens: {}\n",
                task.short_id(),
                task.state.name(),
                task.tokens,
                literal(&task.title)
            )
        };
        Ok(format!("{}\n{USAGE}", tasks.iter().map(line).collect::<String>()))
    }

    /// Without an id: the sender's open tasks here, or for an owner who has none, everyone's.
    async fn stop(&self, asked: &Admitted, id: Option<&str>, tier: Tier) -> Result<String> {
        let filter = match id {
            Some(id) => Filter { short_id: short_id(id), ..self.own(asked) },
            None => Filter { conversation: Some(to_json(&self.address)), open_only: true, ..self.own(asked) },
        };
        let most = if id.is_some() { 1 } else { MOST_LISTED };
        let mut tasks = self.tasks(&filter, most).await?;
        if tasks.is_empty() && tier == Tier::Owner {
            tasks = self.tasks(&Filter { requester: None, ..filter }, most).await?;
        }
        let (actor, mut stopped) = (actor_of(&asked.message.event, &asked.message.display_name), Vec::new());
        for task in &tasks {
            if self.slot.gate().stop_task(task, &actor).await? {
                stopped.push(format!("`{}`", task.short_id()));
            }
        }
        Ok(match (id, tasks.is_empty(), stopped.is_empty()) {
            (_, _, false) => format!("Stopped {}.", stopped.join(", ")),
            (Some(_), true, _) => NO_SUCH_TASK.to_owned(),
            (Some(_), false, _) => "That task had already ended.".to_owned(),
            (None, ..) => "I am doing nothing for you here.".to_owned(),
        })
    }

    async fn change(&self, asked: &Admitted, verb: &str, task: &tasks::Model) -> Result<String> {
        let gate = self.slot.gate();
        let (changed, news) = match verb {
            "pause" => (gate.store.pause_task(task).await?, "is paused"),
            "resume" => (gate.store.resume_task(task).await?, "goes on"),
            "ask" => (gate.store.set_task_asks(task, true).await?, "asks before every change"),
            "inherit" if task.co_steered => {
                return Ok("A collaborator has steered it, so it goes on asking you.".to_owned());
            }
            "inherit" => (gate.store.set_task_asks(task, false).await?, "follows your grant"),
            "forget" => {
                gate.stop_task(task, &actor_of(&asked.message.event, &asked.message.display_name)).await?;
                let forget =
                    || async { gate.store.forget_task(task).await?.then_some(()).ok_or(postern_gate::GateError::Busy) };
                // Its turn has to notice the stop first.
                match forget
                    .retry(ConstantBuilder::new().with_delay(Duration::from_millis(250)).with_max_times(12))
                    .await
                {
                    Err(postern_gate::GateError::Busy) => {
                        return Ok(
                            "I have stopped it, but a call is still running. Please ask again in a minute.".to_owned()
                        );
                    }
                    forgotten => (forgotten.map(|()| true)?, "is forgotten"),
                }
            }
            _ => return Ok(USAGE.to_owned()),
        };
        gate.task_changed(task).await;
        let id = task.short_id();
        Ok(if changed {
            format!("Task `{id}` {news}.")
        } else {
            format!("I can't {verb} task `{id}`: it is {}.", task.state.name())
        })
    }

    /// Tool results are no one else's business, so an export goes to the requester's DM.
    async fn export(&self, asked: &Admitted, task: &tasks::Model) -> Result<(String, Vec<Note>)> {
        let (gate, bot) = (self.slot.gate(), &self.slot.bot);
        let (head, reader) =
            (bot.head.get(), Requester { event: &asked.message.event, address: &asked.message.address });
        let sources = task.progress().map(|progress| progress.sources).unwrap_or_default();
        let is_open = gate.audience(bot, head.policy()?, reader, Viewers::Reader).bars(&sources).await?.is_empty();
        let text = export(task, &gate.store.cards_of(task).await?, is_open);
        if !is_public(asked) {
            return Ok((text, Vec::new()));
        }
        Ok(match bot.private_address(&asked.message).await {
            Ok(address) => {
                let note = Note { conversation: to_json(&address), chunks: chunks_of(&*bot.api, &text) };
                ("I am sending it to your DM.".to_owned(), vec![note])
            }
            Err(_) => ("I can't reach your DM. Please ask me there.".to_owned(), Vec::new()),
        })
    }

    pub(super) fn own(&self, asked: &Admitted) -> Filter {
        let (bot, sender) = (self.slot.bot.row.id.clone(), asked.message.event.sender.id.to_string());
        Filter { bot_id: Some(bot), requester: Some(sender), ..Filter::default() }
    }

    pub(super) async fn find(&self, filter: Filter) -> Result<Option<tasks::Model>> {
        Ok(self.tasks(&filter, 1).await?.pop())
    }

    async fn tasks(&self, filter: &Filter, most: u64) -> Result<Vec<tasks::Model>> {
        Ok(self.slot.gate().store.tasks(&self.slot.bot.row.tenant_id, filter, most).await?)
    }
}

/// Whether others see the reply.
fn is_public(asked: &Admitted) -> bool {
    asked.message.event.chat.is_some() && asked.aside.is_none()
}

/// An id as it is pasted. One that is too short to be meant matches nothing.
pub(super) fn short_id(typed: &str) -> Option<String> {
    Some(format!("{:->6}", typed.trim_start_matches("task_id:").trim_matches(['`', '.'])))
}
