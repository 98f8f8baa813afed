//! Presses on cards, and messages that answer them. Each is authorised here, whatever the buttons showed.

use std::{sync::Arc, time::Duration};

use postern_chat::{Message, Press, PressReply};
use postern_policy::{Event, Outcome, Policy, Reason, Ruling, Tier};
use postern_store::{
    Actor,
    cards::{self, Kind, State, Verdict},
    now,
};
use serde::Deserialize;
use tokio::time::timeout;

use crate::{
    Gate, LiveBot, Result,
    card_face::{Choice, choices},
    cards::{LONGEST_CORRECTION, may_decide, no_longer_pending},
    interactions::{IN_TIME, UPDATING},
    judge::Judgement,
    panel::{PANEL_PREFIX, panel},
    petitions::PRESS_PREFIX,
    to_json,
};

const LONGEST_REPLY_TO_PRESS: Duration = Duration::from_secs(10);
pub(crate) const GONE: &str = "This card no longer exists.";

impl Gate {
    /// Decides on a press, acts on it, and answers it privately.
    pub(crate) async fn take_press(&self, bot: &LiveBot, press: &Press) -> Result<()> {
        if let Some(data) = press.data.strip_prefix(crate::widgets::PREFIX) {
            return self.press_widget(bot, press, data).await;
        }
        // An owner who was just removed must not get a last press in.
        let head = self.head(&bot.row.tenant_id).await?;
        let (policy, mut event) = (head.policy()?, Event { press: true, ..press.event.clone() });
        let Ok(ruling) = timeout(IN_TIME, self.judge(bot, policy, &mut event, Judgement::Arrival, 0)).await else {
            bot.answer_press(press, note(UPDATING));
            return Ok(());
        };
        let ruling = ruling?;
        self.metrics.decided(ruling.outcome, ruling.reason);
        let is_owner = ruling.outcome == Outcome::Command && ruling.tier == Tier::Owner;
        let allowed = if let Some(page) = press.data.strip_prefix(PANEL_PREFIX) {
            let (text, buttons) = panel(policy, &bot.row.name, page.parse().unwrap_or_default());
            bot.api
                .render(&text)
                .into_iter()
                .next()
                .filter(|_| is_owner)
                .map(|chunk| PressReply::Page { chunk, buttons })
        } else if let Some(data) = press.data.strip_prefix(PRESS_PREFIX) {
            if is_owner { Some(note(&self.press_petition(bot, press, data).await?)) } else { None }
        } else {
            self.press(bot, policy, press, &ruling).await?
        };
        let mut decision = bot.record_of(head.number, &event, &ruling);
        if allowed.is_none() && ruling.outcome == Outcome::Command {
            (decision.outcome, decision.reason) = (Outcome::Refuse.as_str().into(), Some("not_their_card".into()));
        }
        if ruling.reason != Some(Reason::Blocked) {
            self.log_decision(decision);
        }
        bot.answer_press(press, allowed.unwrap_or_else(|| note("This is not yours to decide.")));
        Ok(())
    }

    /// `None` if the card is not for this person.
    async fn press(
        &self,
        bot: &LiveBot,
        policy: &Policy,
        press: &Press,
        ruling: &Ruling<'_>,
    ) -> Result<Option<PressReply>> {
        let (tenant, person) = (&bot.row.tenant_id, press.event.sender.id);
        let Some((id, choice)) = Choice::read(&press.data) else { return Ok(Some(note(GONE))) };
        let card = self.store.card(tenant, id).await?.filter(|card| card.bot_id == bot.row.id);
        let Some(card) = card else { return Ok(Some(note(GONE))) };
        if !self.is_theirs(bot, policy, &card, &press.event, ruling.outcome == Outcome::Command).await? {
            return Ok(None);
        }
        let Some((_, label)) = choices(&card).into_iter().find(|(offered, _)| *offered == choice) else {
            return Ok(Some(note("This card has no such button.")));
        };
        let is_question = card.kind == Kind::Question;
        let (state, answer, done) = match choice {
            Choice::Yes | Choice::No if card.kind == Kind::Outcome => {
                (if choice == Choice::Yes { State::Approved } else { State::Denied }, None, "Noted.")
            }
            Choice::Yes => (State::Approved, None, "Approved."),
            Choice::No => (State::Denied, None, "Denied."),
            Choice::Option(_) => (State::Answered, Some(label.as_str()), "Answered."),
            Choice::Correct if press.text.is_some() && is_question => {
                (State::Answered, press.text.as_deref(), "Answered.")
            }
            Choice::Correct if press.text.is_some() || card.state_at(now()) != State::Pending => {
                (State::Denied, press.text.as_deref(), "Denied, and your correction was passed on.")
            }
            Choice::Correct if press.takes_forms => {
                let title = if is_question { "Your answer" } else { "What should be done instead?" }.to_owned();
                return Ok(Some(PressReply::Form { title, data: press.data.clone() }));
            }
            Choice::Correct if is_question => return Ok(Some(note("Reply to the card with your answer."))),
            Choice::Correct => {
                self.store.listen_for_correction(&card, &person.to_string()).await?;
                return Ok(Some(note("Reply to the card with your correction.")));
            }
        };
        if self.decide_card(&card, &verdict(state, &press.event, &press.display_name, answer)).await? {
            return Ok(Some(note(done)));
        }
        let card = self.store.card(tenant, id).await?;
        Ok(Some(note(card.as_ref().map_or(GONE, no_longer_pending))))
    }

    /// Takes a message as the answer or correction that a card waits for. False if it is neither.
    pub(crate) async fn take_answer(&self, bot: &LiveBot, message: &Message, ruling: &Ruling<'_>) -> Result<bool> {
        let event = &message.event;
        let is_addressed =
            event.is_dm() || event.mentions_bot || matches!(ruling.outcome, Outcome::Answer | Outcome::Limited);
        let is_candidate = (ruling.tier >= Tier::Member || event.is_dm()) && !message.body.trim().is_empty();
        if !is_candidate || !(is_addressed || message.reply_to.is_some()) {
            return Ok(false);
        }
        let cards = self.store.listening_cards(&bot.row.id, &to_json(&message.address), &message.key).await?;
        if cards.iter().any(|card| card.answered_in.as_ref() == Some(&message.key)) {
            return Ok(true);
        }
        let sender = Some(event.sender.id.to_string());
        let replied_to = cards.iter().find(|card| card.message.is_some() && card.message == message.reply_to);
        let card = match replied_to {
            Some(card) => Some(card).filter(|card| card.kind == Kind::Question || card.listens_to == sender),
            None => cards.iter().find(|card| is_addressed && card.listens_to == sender),
        };
        let Some(card) = card else { return Ok(false) };
        if !self
            .is_theirs(bot, self.head(&bot.row.tenant_id).await?.policy()?, card, event, ruling.tier >= Tier::Member)
            .await?
        {
            return Ok(false);
        }
        let state = if card.kind == Kind::Question { State::Answered } else { State::Denied };
        let verdict = verdict(state, event, &message.display_name, Some(&message.body));
        self.decide_card(card, &Verdict { answered_in: Some(message.key.clone()), ..verdict }).await
    }

    /// A private task's cards come to a DM that may not serve its requester. There they are judged where they asked.
    async fn is_theirs(
        &self,
        bot: &LiveBot,
        policy: &Policy,
        card: &cards::Model,
        event: &Event,
        is_admitted: bool,
    ) -> Result<bool> {
        let Some(task) = self.store.task(&card.tenant_id, &card.task_id).await? else { return Ok(false) };
        let may = may_decide(policy, card.kind, &task.requester, event.sender.id);
        if !may || is_admitted || !event.is_dm() {
            return Ok(may && is_admitted);
        }
        let request: serde_json::Value = serde_json::from_str(&task.request).unwrap_or_default();
        let asked = request.pointer("/last/message/event").and_then(|event| Event::deserialize(event).ok());
        let Some(mut asked) = asked.filter(|asked| asked.sender.id == event.sender.id) else { return Ok(false) };
        Ok(self.judge(bot, policy, &mut asked, Judgement::Turn, 0).await?.serving_agent.is_some())
    }
}

impl LiveBot {
    /// Answers in the background, so that the bot's next messages do not wait for it.
    pub(crate) fn answer_press(&self, press: &Press, reply: PressReply) {
        let (api, press) = (Arc::clone(&self.api), press.clone());
        tokio::spawn(async move {
            if let Ok(Err(error)) = timeout(LONGEST_REPLY_TO_PRESS, api.answer_press(&press, &reply)).await {
                tracing::debug!(%error, "a press could not be answered");
            }
        });
    }
}

/// A person in a chat, as the audit log names them. The id leads, since they choose the name.
pub fn actor_of(event: &Event, display_name: &str) -> Actor {
    Actor::named(format!("{} ({})", event.sender.id, display_name.chars().take(64).collect::<String>()))
}

fn verdict(state: State, event: &Event, display_name: &str, answer: Option<&str>) -> Verdict {
    Verdict {
        by: Some(event.sender.id.to_string()),
        answer: answer.map(|answer| answer.trim().chars().take(LONGEST_CORRECTION).collect()),
        ..Verdict::new(state, actor_of(event, display_name))
    }
}

pub(crate) fn note(text: &str) -> PressReply {
    PressReply::Note(text.to_owned())
}
