//! `/steer`: by a task's requester, who may also move it, and by the collaborators whom they name.

use postern_gate::{Admitted, Result, spoken_line, to_json};
use postern_policy::TaskMode;
use postern_store::{
    sources::Source,
    tasks::{self, Filter, Steer},
};
use postern_tasks::{Request, Turn, hand_off};

use super::tasks::{NO_SUCH_TASK, short_id};
use crate::conversation::Conversation;

/// How much one task may be steered, in bytes.
const LONGEST_STEERING: usize = 64_000;
const MOST_COLLABORATORS: usize = 10;
/// How many of a conversation's tasks are looked through for one that is shared.
const LOOKED_THROUGH: u64 = 50;

impl Conversation {
    pub(super) async fn steer(&self, turn: Turn<'_>, asked: &Admitted) -> Result<String> {
        let (gate, text, options, here) =
            (turn.gate, asked.message.body.trim(), &asked.options, to_json(&self.address));
        let filter = match &options.task_id {
            Some(id) => Filter { short_id: short_id(id), ..self.own(asked) },
            None => Filter { conversation: Some(here.clone()), open_only: true, ..self.own(asked) },
        };
        let (task, is_own) = match (self.find(filter.clone()).await?, self.shared_here(asked, filter).await?) {
            (Some(task), _) => (task, true),
            (None, Some(task)) => (task, false),
            (None, None) => {
                let none = "I am doing nothing for you here. `/steer task_id:ID TEXT` takes up an earlier task.";
                return Ok(if options.task_id.is_some() { NO_SUCH_TASK } else { none }.to_owned());
            }
        };
        let (id, is_public) = (task.short_id(), answers_in_public(&task));
        let refusal = if task.steering.len() + text.len() > LONGEST_STEERING {
            "That task can take no more instructions. Please start a new one."
        } else if !is_own && (options.handoff || options.approval_mode.is_some()) {
            "Only its requester can move that task, or change how it asks."
        } else if options.handoff {
            return Ok(match hand_off(turn, &task, asked).await? {
                Ok(()) => format!("Task `{id}` goes on here, and answers you privately."),
                Err(obstacle) => format!("Task `{id}` stays where it is. {obstacle}"),
            });
        } else if is_public && !text.is_empty() && ![&task.conversation, &task.queue].contains(&&here) {
            "That task answers in a group, where others would see what you add. Please steer it there, or move it here with `handoff:true`."
        } else if options.ephemeral && is_public {
            "A task answers where it began, so `ephemeral` is for new ones only. Nothing was changed."
        } else if text.is_empty() && options.approval_mode.is_none() {
            "Say what to do: `/steer TEXT`."
        } else {
            ""
        };
        if !refusal.is_empty() {
            return Ok(refusal.to_owned());
        }
        if let Some(mode) = options.approval_mode {
            gate.store.set_task_asks(&task, mode == TaskMode::Ask).await?;
        }
        let (message, sender) = (&asked.message, asked.message.event.sender.id.to_string());
        let signed = spoken_line(&message.display_name, &sender, "collaborator", &message.event.message_id, text);
        let (text, collaborator) = if is_own { (text, None) } else { (signed.as_str(), Some(sender.as_str())) };
        let source = Some(Source::message(&here, &message.event.message_id));
        let steered = text.is_empty() || gate.store.steer_task(&task, Steer { text, source, collaborator }).await?;
        gate.task_changed(&task).await;
        Ok(match task.state {
            _ if !steered => "That task was stopped, and can't go on.".to_owned(),
            tasks::State::Paused => format!("Noted. Task `{id}` is paused until `/tasks resume {id}`."),
            _ => format!("Noted for task `{id}`."),
        })
    }

    /// Names a collaborator of one of the sender's tasks, or takes the name off.
    pub(super) async fn share(&self, asked: &Admitted, id: &str, named: &str, shares: bool) -> Result<String> {
        let (gate, bot) = (self.slot.gate(), &self.slot.bot);
        let Some(task) = self.find(Filter { short_id: short_id(id), ..self.own(asked) }).await? else {
            return Ok(NO_SUCH_TASK.to_owned());
        };
        let person = match gate.person_named(&bot.row, named).await? {
            Ok(person) if person.is_user() => person.to_string(),
            Ok(_) => return Ok("A collaborator is a person.".to_owned()),
            Err(cause) => return Ok(format!("I don't know who that is: {}.", postern_gate::literal(&cause))),
        };
        let mut people: Vec<_> = task.collaborators.split_whitespace().filter(|other| *other != person).collect();
        people.extend(shares.then_some(person.as_str()));
        if shares && !answers_in_public(&task) {
            return Ok("That task is private, so nobody else can steer it.".to_owned());
        } else if people.len() > MOST_COLLABORATORS {
            return Ok(format!("A task has at most {MOST_COLLABORATORS} collaborators."));
        }
        gate.store.set_collaborators(&task, &people).await?;
        let id = task.short_id();
        Ok(match shares {
            true => format!(
                "`{person}` may now `/steer task_id:{id}` where it answers. Once they have, every change asks you."
            ),
            false => format!("`{person}` can no longer steer task `{id}`."),
        })
    }

    /// Someone else's task that answers here, and that names the sender.
    async fn shared_here(&self, asked: &Admitted, filter: Filter) -> Result<Option<tasks::Model>> {
        let (here, sender) = (to_json(&self.address), asked.message.event.sender.id.to_string());
        let filter = Filter { requester: None, conversation: Some(here.clone()), ..filter };
        let tasks = self.slot.gate().store.tasks(&self.slot.bot.row.tenant_id, &filter, LOOKED_THROUGH).await?;
        Ok(tasks
            .into_iter()
            .find(|task| task.conversation == here && task.is_shared_with(&sender) && answers_in_public(task)))
    }
}

fn answers_in_public(task: &tasks::Model) -> bool {
    let request: Option<Request> = serde_json::from_str(&task.request).ok();
    request.is_none_or(|request| request.last.message.event.chat.is_some() && !request.is_private())
}
