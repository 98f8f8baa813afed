//! Sends one waiting reply.

use std::time::Duration;

use postern_chat::{Chunk, Outgoing, SendError};
use postern_gate::{Face, Result};
use postern_policy::Platform;
use postern_store::{
    DAY,
    chat_log::Change,
    now,
    outbox::{self, Attempt, Due},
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
    pub(crate) async fn send(&self, Due { reply: next, is_last }: &Due) -> Result<Step> {
        let (gate, bot) = (self.slot.gate(), &self.slot.bot);
        // A whisper waits for its own budget.
        if self.aside.is_none() && self.slot.stop.run_until_cancelled(bot.api.reserve(&self.address)).await.is_none() {
            return Ok(Step::Idle);
        }
        // Before the claim, since a card's face may take a while; whatever changes it later queues another row.
        let card = next.card.as_deref();
        let face = match card.filter(|_| next.chunk.is_empty()) {
            Some(card) => gate.face(bot, card).await?,
            None => None,
        };
        let claimed_at = Instant::now();
        let Some(reply) = gate.store.claim_reply(&self.claimant, next.seq, LONGEST_SEND + LEASE * 2).await? else {
            return Ok(Step::Claimed);
        };
        // After so long a stall the claim may be another worker's, so it is taken afresh.
        let posted = match claimed_at.elapsed() > LEASE / 2 {
            true => Err(SendError::RateLimited),
            false => timeout(LONGEST_SEND, self.attempt(&reply, face.as_ref()))
                .await
                .unwrap_or_else(|_| Err(SendError::Unsure("it took too long".to_owned()))),
        };
        let (message, sent) = (posted.clone().ok().flatten(), posted.map(drop));
        let step = match &sent {
            Err(SendError::NotSent(_) | SendError::Failing(_) | SendError::Unsure(_) | SendError::BadToken) => {
                Step::Failed
            }
            // Whatever comes meanwhile wakes the conversation, except what showing a card may queue.
            Ok(()) if *is_last && card.is_none() => Step::Idle,
            Ok(()) | Err(SendError::RateLimited | SendError::Refused(_)) => Step::Done,
        };
        gate.metrics.sent(bot.platform, label(&sent));
        let attempt = judge(&sent, &reply, bot.platform);
        persist(None, || self.note_delivery(&reply, message.as_deref(), &attempt)).await?;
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

    /// Gives the id of a new message that shows the reply, or of the preview that now does.
    async fn attempt(&self, reply: &outbox::Model, face: Option<&Face>) -> Result<Option<String>, SendError> {
        let (gate, bot) = (self.slot.gate(), &self.slot.bot);
        let mut outgoing = Outgoing {
            address: self.address.clone(),
            chunk: Chunk(reply.chunk.clone()),
            reply_to: reply.reply_to.clone(),
            nonce: reply.nonce.clone(),
            unsure_for: reply
                .unsure_since
                .map(|since| Duration::from_millis((now() - since).try_into().unwrap_or_default())),
        };
        let (buttons, replaces) = match face {
            None if reply.chunk.is_empty() => return Ok(None),
            None => (&[][..], &reply.replaces),
            Some(face) => {
                let too_long = |_| SendError::Refused("the card does not fit one message".to_owned());
                [outgoing.chunk] = <[Chunk; 1]>::try_from(bot.api.render(&face.text)).map_err(too_long)?;
                (&face.buttons[..], &face.message)
            }
        };
        let whisper = self.aside.as_ref().map(|aside| gate.whisper(bot, aside));
        if let Some(message) = replaces {
            let outgoing = Outgoing { unsure_for: None, ..outgoing.clone() };
            let edited = match &whisper {
                Some(whisper) => bot.api.whisper(&outgoing, whisper, Some(message), buttons).await.map(drop),
                None => bot.api.edit(&outgoing, message, buttons).await,
            };
            match edited {
                // A card that is gone needs no edit, but an answer whose preview is gone needs a message of its own.
                Err(SendError::Refused(_)) if face.is_some() => return Ok(None),
                Err(SendError::Refused(_)) => bot.api.reserve(&self.address).await,
                edited => return edited.map(|()| reply.replaces.clone()),
            }
        }
        match &whisper {
            Some(whisper) => bot.api.whisper(&outgoing, whisper, None, buttons).await,
            None => bot.api.post(&outgoing, buttons).await,
        }
    }

    /// Tells a card or the chat log which message shows it, or a tenant that none does.
    async fn note_delivery(&self, reply: &outbox::Model, message: Option<&str>, attempt: &Attempt) -> Result<()> {
        let (gate, bot) = (self.slot.gate(), &self.slot.bot);
        match (&reply.card, message, attempt) {
            (Some(card), Some(message), _) => gate.record_shown(bot, (card, &self.key), Ok(message)).await?,
            (Some(card), None, Attempt::Failed(cause)) => gate.record_shown(bot, (card, &self.key), Err(cause)).await?,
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
