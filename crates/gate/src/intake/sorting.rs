//! What becomes of one message: a place in the inbox, a word to its sender, or only a record.

use postern_chat::{Acknowledgement, Address, Handle, Message, PlatformError};
use postern_policy::{Event, Outcome, Reason, Ruling};
use postern_store::{decisions, inbox::Arrival};
use serde_json::json;
use tokio::time::timeout;

use super::{Admitted, Sorted, admission::Admission};
use crate::{
    Aside, Gate, LiveBot, Options, Result,
    interactions::{IN_TIME, UPDATING},
    to_json,
    widgets::Followed,
};

const NOT_FOR_YOU: &str = "You can't use this bot here.";

/// A message's lot, once the policy and the gate have both spoken.
enum Lot {
    Queue,
    Tell(String),
    Pass,
}

impl Gate {
    pub(super) async fn sort(&self, bot: &LiveBot, mut message: Message, sorted: &mut Sorted) -> Result<()> {
        let handle = message.extras.handle.take();
        let redeemed = self.redeem_owner_code(bot, &mut message).await?;
        let (revision, pending) = (bot.head.get(), sorted.turns_of(&message.event));
        let admitting = self.admit(bot, revision.policy()?, &mut message, handle.is_some(), pending);
        let admission = if handle.is_some() { timeout(IN_TIME, admitting).await.ok() } else { Some(admitting.await) };
        let Some(admission) = admission.transpose()? else {
            let ruling = revision.policy()?.decide(&Event::new("", message.event.sender.id), chrono::Utc::now());
            sorted.passed.push(recorded_as(
                bot.record_of(revision.number, &message.event, &ruling),
                Outcome::Refuse,
                "policy_updating",
            ));
            tell(bot, handle.as_ref(), UPDATING.to_owned());
            return Ok(());
        };
        let ruling = &admission.ruling;
        self.metrics.decided(ruling.outcome, ruling.reason);
        if ruling.reason == Some(Reason::Blocked) {
            self.note_incident(bot, "blocked", "messages from blocked people are counted, and nothing more is kept");
            tell(bot, handle.as_ref(), NOT_FOR_YOU.to_owned());
            return Ok(());
        }
        let (lot, overruled) = match redeemed {
            Some(notice) => (Lot::Tell(notice), Some((Outcome::Command, "owner_code"))),
            None => self.lot_of(bot, &message, &admission, handle.is_some()).await?,
        };
        let decision = match overruled {
            Some((outcome, reason)) => {
                let event = Event { text: String::new(), ..message.event.clone() };
                recorded_as(bot.record_of(revision.number, &event, ruling), outcome, reason)
            }
            None => bot.record_of(revision.number, &message.event, ruling),
        };
        // Nobody in the chat sees a native command.
        if handle.is_none() {
            self.hear(bot, &message, ruling, !matches!(lot, Lot::Queue)).await?;
        }
        let Admission { ruling, options, continues_album, .. } = admission;
        let options = options.unwrap_or_default();
        let is_private = message.event.command.is_some() || options.ephemeral;
        let (notice, aside) = match (lot, &handle) {
            (Lot::Queue, Some(handle)) if !self.defer(bot, handle, is_private).await => {
                sorted.passed.push(recorded_as(decision, Outcome::Ignore, "interaction_expired"));
                return Ok(());
            }
            (Lot::Queue, Some(handle)) => (None, Some(self.aside(bot, &message, Some(handle), is_private)?)),
            (Lot::Queue, None) if !matches!(message.event.command.as_deref(), Some("access" | "memory" | "why")) => {
                (None, None)
            }
            (Lot::Queue, None) => (None, self.aside_in_group(bot, &message)?),
            (Lot::Tell(notice), None) => (Some(notice), self.aside_in_group(bot, &message)?),
            (lot, handle) => {
                let words = if let Lot::Tell(words) = lot { words } else { NOT_FOR_YOU.to_owned() };
                tell(bot, handle.as_ref(), words);
                sorted.passed.push(decision);
                return Ok(());
            }
        };
        if continues_album {
            sorted.uncounted.push(message.key.clone());
        }
        sorted.arrivals.push(arrival(message, &ruling, (notice, aside), options, decision));
        Ok(())
    }

    /// Its lot, and how it is recorded if the gate has overruled the policy.
    async fn lot_of(
        &self,
        bot: &LiveBot,
        message: &Message,
        Admission { ruling, options, continues_album, was_command }: &Admission<'_>,
        is_native: bool,
    ) -> Result<(Lot, Option<(Outcome, &'static str)>)> {
        if let Some(reason) = self.business_objection(bot, message).await? {
            return Ok((Lot::Pass, Some((Outcome::Ignore, reason))));
        } else if let Err(mistake) = options {
            return Ok((Lot::Tell((*mistake).to_owned()), Some((Outcome::Refuse, "bad_option"))));
        } else if let Some(followed) = self.follow_widget_link(bot, message, ruling).await? {
            return Ok(match followed {
                Followed::Shown => (Lot::Pass, Some((Outcome::Command, "widget_link"))),
                Followed::Refused(words) => (Lot::Tell(words.to_owned()), Some((Outcome::Refuse, "widget_link"))),
            });
        } else if !was_command && self.take_answer(bot, message, ruling).await? {
            return Ok((Lot::Pass, Some((Outcome::Command, "card_answer"))));
        }
        let overruled = match ruling.outcome {
            Outcome::Answer if !continues_album => self.objection(bot, message).await?,
            _ => None,
        };
        let lot = match overruled.map_or(ruling.outcome, |(outcome, _)| outcome) {
            Outcome::Answer | Outcome::Command => Lot::Queue,
            outcome => self.notice_for(bot, message, outcome, ruling, is_native).await?.map_or(Lot::Pass, Lot::Tell),
        };
        Ok((lot, overruled))
    }

    fn aside_in_group(&self, bot: &LiveBot, message: &Message) -> Result<Option<Aside>> {
        message.event.chat.as_ref().map(|_| self.aside(bot, message, None, true)).transpose()
    }

    /// False if it is too late: the person has been shown that the command failed, so it must not run.
    async fn defer(&self, bot: &LiveBot, handle: &Handle, private: bool) -> bool {
        let deferred = timeout(IN_TIME, bot.api.acknowledge(handle, &Acknowledgement::Later { private })).await;
        !matches!(deferred, Ok(Err(PlatformError::Refused(_))))
    }
}

fn tell(bot: &LiveBot, handle: Option<&Handle>, words: String) {
    if let Some(handle) = handle {
        bot.acknowledge(handle, Acknowledgement::Note(words));
    }
}

fn recorded_as(decision: decisions::Model, outcome: Outcome, reason: &str) -> decisions::Model {
    decisions::Model { outcome: outcome.as_str().to_owned(), reason: Some(reason.to_owned()), agent: None, ..decision }
}

fn arrival(
    mut message: Message,
    ruling: &Ruling<'_>,
    (notice, aside): (Option<String>, Option<Aside>),
    options: Options,
    decision: decisions::Model,
) -> Arrival {
    if notice.is_some() {
        let event = Event { text: String::new(), ..message.event };
        message = Message { event, body: String::new(), attachments: Vec::new(), ..message };
    }
    // A steer counts as a turn, but merges with nothing.
    let is_steer = message.event.command.as_deref() == Some("steer");
    let alone = (is_steer || aside.is_some() || options != Options::default())
        .then_some(message.extras.album.as_ref().unwrap_or(&message.key));
    let access = ruling.serving_agent.filter(|_| notice.is_none() && (is_steer || ruling.outcome == Outcome::Answer));
    Arrival {
        key: message.key.clone(),
        conversation: queue_of(&message, aside.as_ref(), notice.is_some()),
        access: access.map(|agent| to_json(&(agent, ruling.tier, &message.event.sender.roles, ruling.steer, alone))),
        payload: to_json(&Admitted {
            message,
            notice,
            steer: ruling.steer.map(str::to_owned),
            options,
            aside,
            schedule: None,
            gesture: None,
        }),
        decision,
    }
}

/// A command passes the conversation's turns in a queue of its own, unless it changes what they remember.
fn queue_of(message: &Message, aside: Option<&Aside>, is_notice: bool) -> String {
    let Address { place, topic } = &message.address;
    match (message.event.command.as_deref(), aside) {
        (None | Some("new" | "clear"), _) if !is_notice || aside.is_none() => to_json(&message.address),
        (_, Some(aside)) => aside.key(),
        _ => to_json(&json!({ "place": place, "topic": topic, "queue": "commands" })),
    }
}
