//! Decides on a live event, fetching only what the outcome hangs on.

use std::time::Duration;

use chrono::Utc;
use postern_policy::{Decision, Event, LookUp, Outcome, Policy, Reason, Ruling, Tier};
use postern_store::{decisions, new_id, now};
use tokio::time::timeout;

use crate::{Gate, LiveBot, Result, to_json};

/// A bot's later messages wait behind a look-up, so a slow one counts as failed.
pub(crate) const LOOK_UP_PATIENCE: Duration = Duration::from_secs(5);

/// Which question is put to the policy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Judgement {
    /// What becomes of a message that has just arrived?
    Arrival,
    /// May a turn start now? The message was admitted and counted before.
    Turn,
    /// May a command that has just arrived start a turn?
    Steer,
}

impl Gate {
    /// Decides `event` under `policy`, and leaves in the event every input that was used.
    /// `pending` is how many turns of this sender's are admitted but not yet counted.
    pub(crate) async fn judge<'p>(
        &self,
        bot: &LiveBot,
        policy: &'p Policy,
        event: &mut Event,
        judgement: Judgement,
        pending: u32,
    ) -> Result<Ruling<'p>> {
        let now = Utc::now();
        let decide = |event: &Event| match judgement {
            Judgement::Arrival => policy.decide(event, now),
            Judgement::Turn | Judgement::Steer => policy.decide_turn(event, now),
        };
        event.bot.clone_from(&bot.row.name);
        event.at = Some(now);
        event.facts.clear();
        event.sender.status = None;
        self.apply_pins(bot, Some(event)).await?;
        self.add_hook_inputs(bot, policy, event).await?;

        let mut ruling = decide(event);
        let mut tried = Vec::new();
        while let Some(look_up) = ruling.wants.iter().find(|wanted| !tried.contains(*wanted)).cloned() {
            self.look_up(bot, &look_up, event).await?;
            tried.push(look_up);
            ruling = decide(event);
        }
        if ruling.outcome == Outcome::Answer && ruling.tier == Tier::Member {
            if judgement != Judgement::Turn && ruling.rule.turns_per_hour() > 0 {
                event.turns_this_hour = self.turns_this_hour(bot, event).await?.saturating_add(pending);
            }
            event.over_budget = self.is_over_budget(bot, &ruling, event).await?;
            ruling = decide(event);
        }
        if let Some(error) = &ruling.hook_error {
            self.note_incident(bot, "hook_error", error);
        }
        Ok(ruling)
    }

    /// Explains what a bot would do with an event now, with the look-ups that it would make.
    pub async fn explain(&self, bot: &LiveBot, policy: &Policy, mut event: Event) -> Result<Decision> {
        self.judge(bot, policy, &mut event, Judgement::Arrival, 0).await?;
        Ok(policy.explain(&event, Utc::now()))
    }

    async fn look_up(&self, bot: &LiveBot, look_up: &LookUp, event: &mut Event) -> Result<()> {
        let sender = event.sender.id;
        let outcome = match (look_up, event.chat.as_ref().map(|chat| chat.id)) {
            (LookUp::List(list), _) => {
                let listed = self.store.is_listed(&bot.row.tenant_id, list, &sender.to_string()).await?;
                event.facts.insert(look_up.to_string(), listed);
                return Ok(());
            }
            (LookUp::SenderStatus, None) => return Ok(()),
            (LookUp::SenderStatus, Some(chat)) => timeout(LOOK_UP_PATIENCE, bot.api.sender_status(chat, sender))
                .await
                .map(|status| status.map(|status| event.sender.status = Some(status))),
            (LookUp::MemberOf(_) | LookUp::CanView(_), _) => {
                timeout(LOOK_UP_PATIENCE, bot.api.look_up(look_up, sender))
                    .await
                    .map(|fact| fact.map(|fact| event.facts.extend([(look_up.to_string(), fact)])))
            }
        };
        match outcome {
            Ok(Ok(())) => {}
            Ok(Err(error)) => self.note_incident(bot, "lookup_failed", &format!("`{look_up}`: {error}")),
            Err(_) => self.note_incident(bot, "lookup_failed", &format!("`{look_up}`: the platform took too long")),
        }
        Ok(())
    }

    /// Only hooks read these, so only bots with hooks pay for them.
    async fn add_hook_inputs(&self, bot: &LiveBot, policy: &Policy, event: &mut Event) -> Result<()> {
        let has_hooks =
            policy.document().bots.get(&bot.row.name).is_some_and(|entry| entry.hooks.conditions().next().is_some());
        let Some(chat) = event.chat.as_mut().filter(|_| has_hooks) else { return Ok(()) };
        let roster = self.store.roster(&bot.row.tenant_id, &chat.id.to_string()).await?;
        let inviter = roster.iter().find(|present| present.bot == bot.row.name).and_then(|own| own.added_by.as_ref());
        chat.added_by_owner = inviter.and_then(|id| id.parse().ok()).is_some_and(|id| policy.is_owner(id));
        event.roster = roster.into_iter().map(|present| present.bot).collect();
        Ok(())
    }
}

impl LiveBot {
    /// The log's record of a ruling. It holds the text only if the message was admitted.
    pub fn record_of(&self, revision: i64, event: &Event, ruling: &Ruling<'_>) -> decisions::Model {
        let admitted = matches!(ruling.outcome, Outcome::Answer | Outcome::Command);
        decisions::Model {
            id: new_id(),
            tenant_id: self.row.tenant_id.clone(),
            bot: self.row.name.clone(),
            at: now(),
            revision,
            sender: event.sender.id.to_string(),
            chat: event.chat.as_ref().map(|chat| chat.id.to_string()),
            channel: event.channel.as_ref().map(|channel| channel.id.to_string()),
            outcome: ruling.outcome.as_str().to_owned(),
            reason: ruling.reason.map(Reason::as_str).map(str::to_owned),
            tier: ruling.tier.as_str().to_owned(),
            agent: ruling.agent.map(str::to_owned),
            event: if admitted { to_json(event) } else { to_json(&Event { text: String::new(), ..event.clone() }) },
            inbox_seq: None,
        }
    }
}
