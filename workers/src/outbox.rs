//! Sends one waiting reply.

use std::time::Duration;

use postern_chat::{Chunk, Outgoing, SendError};
use postern_gate::Result;
use postern_policy::Platform;
use postern_store::{
    DAY, now,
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
        // After so long a stall the claim may be another worker's, so it is taken afresh.
        let sent =
            if claimed_at.elapsed() > LEASE / 2 { Err(SendError::RateLimited) } else { self.attempt(&reply).await };
        let step = match &sent {
            Err(SendError::NotSent(_) | SendError::Failing(_) | SendError::Unsure(_) | SendError::BadToken) => {
                Step::Failed
            }
            Ok(()) | Err(SendError::RateLimited | SendError::Refused(_)) => Step::Done,
        };
        gate.metrics.sent(bot.platform, label(&sent));
        let attempt = judge(&sent, &reply, bot.platform);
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

    async fn attempt(&self, reply: &outbox::Model) -> Result<(), SendError> {
        let outgoing = Outgoing {
            address: self.address.clone(),
            chunk: Chunk(reply.chunk.clone()),
            reply_to: reply.reply_to.clone(),
            nonce: reply.nonce.clone(),
            unsure_for: reply
                .unsure_since
                .map(|since| Duration::from_millis((now() - since).try_into().unwrap_or_default())),
        };
        let sent = timeout(LONGEST_SEND, self.slot.bot.api.send(&outgoing)).await;
        sent.unwrap_or_else(|_| Err(SendError::Unsure("it took too long".to_owned())))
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
