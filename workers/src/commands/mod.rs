//! The commands that people can send a bot, once the policy has let them.

mod access;
pub(crate) mod catalog;
mod export;
mod grants;
mod memory;
mod steering;
mod tasks;
mod why;

use postern_gate::{Admitted, Result, Revision, to_json};
use postern_policy::{Ruling, Tier};
use postern_store::turns::Finish;
use postern_tasks::Turn;

use crate::conversation::Conversation;

impl Conversation {
    /// Runs a command, and gives the end of its turn.
    pub(crate) async fn run_command(
        &self,
        turn: Turn<'_>,
        command: &str,
        asked: &Admitted,
        head: &Revision,
        ruling: &Ruling<'_>,
    ) -> Result<Finish> {
        let reply = |markdown: &str| self.reply(asked, markdown);
        let sender = asked.message.event.sender.id;
        Ok(match command {
            "steer" => reply(&self.steer(turn, asked).await?),
            "memory" => reply(&self.memory(asked, head.policy()?).await?),
            "tasks" | "stop" => {
                let (words, notes) = self.run_task_command(command, asked, ruling.tier).await?;
                Finish { notes, ..reply(&words) }
            }
            "access" => self.access(asked, head).await?,
            "why" => reply(&self.why(&asked.message).await?),
            "new" if !self.is_their_own(asked).await? => {
                reply("This conversation is shared, so it takes `/clear` to start it afresh.")
            }
            "new" | "clear" => {
                Finish { forget: true, ..reply("I have forgotten this conversation. Let's start afresh.") }
            }
            "whoami" => reply(&format!("You are `{sender}`. Your tier here is {}.", ruling.tier.as_str())),
            "help" => reply(&help(ruling)),
            _ => reply(&format!("I don't offer that command.\n\n{}", help(ruling))),
        })
    }

    /// A DM, or a thread in which nobody else has talked to the bot.
    async fn is_their_own(&self, asked: &Admitted) -> Result<bool> {
        let event = &asked.message.event;
        if event.thread.is_none() {
            return Ok(event.chat.is_none());
        }
        let lines = self.slot.gate().store.lines(&self.slot.fence, &to_json(&asked.message.address)).await?;
        let mut senders = lines.into_iter().filter_map(|line| line.sender).peekable();
        Ok(senders.peek().is_some() && senders.all(|sender| sender == event.sender.id.to_string()))
    }
}

fn help(ruling: &Ruling<'_>) -> String {
    let open = if ruling.tier == Tier::Owner { catalog::COMMANDS.to_vec() } else { catalog::open_under(&ruling.rule) };
    let lead = if ruling.serving_agent.is_some() {
        "Write to me, and I will answer.\n"
    } else {
        "I don't answer here, but you can run these.\n"
    };
    open.iter().fold(lead.to_owned(), |text, item| format!("{text}\n- `/{}`: {}", item.name, item.description))
}
