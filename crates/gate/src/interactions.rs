//! What a platform wants answered within seconds: autocomplete, and the first word to a native command.

use std::{sync::Arc, time::Duration};

use postern_chat::{Acknowledgement, Autocomplete, Handle};
use postern_policy::{Outcome, Policy, Tier};
use postern_store::tasks::Filter;
use tokio::time::timeout;

use crate::{Gate, LiveBot, Result, judge::Judgement};

/// What is left of Discord's three seconds for deciding, after the way here and back.
pub(crate) const IN_TIME: Duration = Duration::from_secs(2);
pub(crate) const UPDATING: &str = "This bot's policy is updating. Please try again in a moment.";
const MOST_CHOICES: usize = 25;
const LONGEST_CHOICE: usize = 100;

impl Gate {
    /// Suggests values to someone who may run the command, and none to anyone else.
    pub(crate) async fn take_autocomplete(&self, bot: &LiveBot, asked: &Autocomplete) -> Result<()> {
        let choices = timeout(IN_TIME, self.choices(bot, asked)).await.unwrap_or(Ok(Vec::new()))?;
        let typed = asked.typed.trim().to_lowercase();
        let fitting = choices
            .into_iter()
            .filter(|(label, value)| value.len() <= LONGEST_CHOICE && label.to_lowercase().contains(&typed));
        let shown = fitting.map(|(label, value)| (label.chars().take(LONGEST_CHOICE / 2).collect(), value));
        bot.acknowledge(&asked.handle, Acknowledgement::Choices(shown.take(MOST_CHOICES).collect()));
        Ok(())
    }

    async fn choices(&self, bot: &LiveBot, asked: &Autocomplete) -> Result<Vec<(String, String)>> {
        let (head, mut event) = (bot.head.get(), asked.event.clone());
        let policy: &Policy = head.policy()?;
        let ruling = self.judge(bot, policy, &mut event, Judgement::Arrival, 0).await?;
        let same = |name: &str| (name.to_owned(), name.to_owned());
        Ok(match (ruling.outcome, ruling.tier, asked.option.as_str()) {
            (Outcome::Command, Tier::Owner, "agent") => {
                policy.document().agents.keys().map(|name| same(name)).collect()
            }
            (Outcome::Command, Tier::Owner, "capability") => {
                policy.document().all_capabilities().map(|capability| same(capability.name)).collect()
            }
            (Outcome::Command, _, "task_id") => {
                let (bot_id, requester) = (Some(bot.row.id.clone()), Some(event.sender.id.to_string()));
                let own = self
                    .store
                    .tasks(&bot.row.tenant_id, &Filter { bot_id, requester, ..Filter::default() }, 100)
                    .await?;
                let choice = |task: &postern_store::tasks::Model| {
                    (format!("{} {}: {}", task.short_id(), task.state.name(), task.title), task.short_id().to_owned())
                };
                own.iter().map(choice).collect()
            }
            _ => Vec::new(),
        })
    }
}

impl LiveBot {
    /// Answers in the background, so that the bot's next messages do not wait for it.
    pub(crate) fn acknowledge(&self, handle: &Handle, answer: Acknowledgement) {
        let (api, handle) = (Arc::clone(&self.api), handle.clone());
        tokio::spawn(async move {
            if let Err(error) = api.acknowledge(&handle, &answer).await {
                tracing::debug!(%error, "a command could not be answered");
            }
        });
    }
}
