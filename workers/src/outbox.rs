//! Sends one waiting reply.

use std::time::Duration;

use postern_chat::{Chunk, Outgoing, SendError};
use postern_gate::{Result, card_face};
use postern_policy::Platform;
use postern_store::{
    DAY, cards,
    chat_log::Change,
    now,
    outbox::{self, Attempt},
    workers::LEASE,
};
use tokio::time::{Instant, timeout};

use crate::{
    conversation::{Conversation, Step},
    retry::persist,
};

const LONGEST_SEND: Duration = Duration::from_secs(45);
/// A reply that the platform has not taken for this long is given up.
const OLDEST_REPLY: i64 = DAY;

impl Conversation {
    pub(crate) async fn send(&self, seq: i64) -> Result<Step> {
        let (gate, bot) = (self.slot.gate(), &self.slot.bot);
        if self.slot.stop.run_until_cancelled(bot.api.reserve(&self.address)).await.is_none() {
            return Ok(Step::Idle);
        }
        let claimed_at = Instant::now();
        let Some(reply) = gate.store.claim_reply(&self.claimant, seq, LONGEST_SEND + LEASE * 2).await? else {
            return Ok(Step::Claimed);
        };
        let card = match &reply.card {
            Some(card) => gate.store.card(&bot.row.tenant_id, card).await?,
            None => None,
        };
        // After so long a stall the claim may be another worker's, so it is taken afresh.
        let posted = match claimed_at.elapsed() > LEASE / 2 {
            true => Err(SendError::RateLimited),
            false => timeout(LONGEST_SEND, self.attempt(&reply, card.as_ref()))
                .await
                .unwrap_or_else(|_| Err(SendError::Unsure("it took too long".to_owned()))),
        };
        let (message, sent) = (posted.clone().ok().flatten(), posted.map(drop));
        let step = match &sent {
            Err(SendError::NotSent(_) | SendError::Failing(_) | SendError::Unsure(_) | SendError::BadToken) => {
                Step::Failed
            }
            Ok(()) | Err(SendError::RateLimited | SendError::Refused(_)) => Step::Done,
        };
        gate.metrics.sent(bot.platform, label(&sent));
        let attempt = judge(&sent, &reply, bot.platform);
        persist(None, || self.note_delivery(&reply, card.as_ref(), message.as_deref(), &attempt)).await?;
        persist(None, || gate.store.settle_reply(&self.claimant, &reply, &attempt)).await?;
        match &attempt {
            Attempt::Failed(cause) => gate.note_incident(bot, "reply_failed", cause),
            Attempt::Unconfirmed(cause) => gate.note_incident(bot, "reply_unconfirmed", cause),
            Attempt::Sent | Attempt::NotSent(_) | Attempt::Unsure { .. } => {}
        }
        if sent == Err(SendError::BadToken) {
            self.slot.revoked.cancel();
            self.slot.stop.cancelled().await;
        }
        Ok(step)
    }

    /// Gives the id of the message that now shows the reply, if that is known.
    async fn attempt(&self, reply: &outbox::Model, card: Option<&cards::Model>) -> Result<Option<String>, SendError> {
        let api = &self.slot.bot.api;
        let mut outgoing = Outgoing {
            address: self.address.clone(),
            chunk: Chunk(reply.chunk.clone()),
            reply_to: reply.reply_to.clone(),
            nonce: reply.nonce.clone(),
            unsure_for: reply
                .unsure_since
                .map(|since| Duration::from_millis((now() - since).try_into().unwrap_or_default())),
        };
        if reply.card.is_some() {
            // A card that was forgotten, or decided before any chat showed it, needs no message.
            let Some(card) = card.filter(|card| card.message.is_some() || card.state == cards::State::Pending) else {
                return Ok(None);
            };
            let (text, buttons) = card_face(card);
            let too_long = || SendError::Refused("the card does not fit one message".to_owned());
            [outgoing.chunk] = <[Chunk; 1]>::try_from(api.render(&text)).map_err(|_| too_long())?;
            return match &card.message {
                Some(message) => {
                    api.edit(&Outgoing { unsure_for: None, ..outgoing }, message, &buttons).await.map(|()| None)
                }
                None => api.post(&outgoing, &buttons).await,
            };
        }
        if let Some(preview) = &reply.replaces {
            match api.edit(&Outgoing { unsure_for: None, ..outgoing.clone() }, preview, &[]).await {
                // The preview was deleted, so the answer needs a message of its own.
                Err(SendError::Refused(_)) => api.reserve(&self.address).await,
                edited => return edited.map(|()| Some(preview.clone())),
            }
        }
        api.post(&outgoing, &[]).await
    }

    /// Tells a card or the chat log which message shows it, or a tenant that none does.
    async fn note_delivery(
        &self,
        reply: &outbox::Model,
        card: Option<&cards::Model>,
        message: Option<&str>,
        attempt: &Attempt,
    ) -> Result<()> {
        let (gate, bot) = (self.slot.gate(), &self.slot.bot);
        match (card, message, attempt) {
            (Some(card), Some(message), _) => gate.store.record_delivery(&card.id, Ok(message)).await?,
            (Some(card), None, Attempt::Failed(cause)) if card.message.is_none() => {
                gate.store.record_delivery(&card.id, Err(cause)).await?;
                gate.note_incident(bot, "card_undelivered", &format!("a card waits in the dashboard only: {cause}"));
            }
            (None, Some(message), _) if reply.reply_to.is_some() => {
                let unsent = bot.key_of(&self.address, &format!("turn:{}", reply.turn));
                gate.log_chat(Change::Sent(unsent, message.to_owned()));
            }
            _ => {}
        }
        Ok(())
    }
}

fn judge(sent: &Result<(), SendError>, reply: &outbox::Model, platform: Platform) -> Attempt {
    let Err(error) = sent else { return Attempt::Sent };
    let cause = error.to_string();
    // Discord drops a repeat by its nonce. On Telegram each one is another message.
    let resends = if platform == Platform::Discord { 5 } else { 1 };
    match error {
        SendError::Refused(_) => Attempt::Failed(cause),
        SendError::Unsure(_) if reply.doubts >= resends => Attempt::Unconfirmed(cause),
        SendError::Unsure(_) => Attempt::Unsure { cause, cut_off: true },
        SendError::NotSent(_) | SendError::Failing(_) if now() - reply.created_at > OLDEST_REPLY => {
            Attempt::Failed(cause)
        }
        SendError::Failing(_) => Attempt::Unsure { cause, cut_off: false },
        SendError::RateLimited | SendError::NotSent(_) | SendError::BadToken => Attempt::NotSent(cause),
    }
}

fn label(sent: &Result<(), SendError>) -> &'static str {
    match sent {
        Ok(()) => "sent",
        Err(SendError::RateLimited) => "rate_limited",
        Err(SendError::NotSent(_) | SendError::Failing(_)) => "unavailable",
        Err(SendError::Unsure(_)) => "unsure",
        Err(SendError::Refused(_) | SendError::BadToken) => "refused",
    }
}
