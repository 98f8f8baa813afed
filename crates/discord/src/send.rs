//! Writing to a channel.

use std::time::Duration;

use postern_chat::{Button, Outgoing, REPEAT_MARK, kit::acquire};
use serde_json::{Value, json};
use serenity::model::id::{ChannelId, MessageId, UserId};
use tokio::time::{Instant, sleep_until};

use crate::{
    account::Account,
    buttons, ids,
    payload::{LONGEST_NAME, clip, new_message, silent},
    rest::{Failure, Request},
    wire::Identified,
};

/// Discord remembers a nonce for "a few minutes". Only this much of that is relied on.
const NONCE_MEMORY: Duration = Duration::from_secs(120);
/// How long an edit waits for its own route, which a reservation does not cover. It is as long as that route's window.
const EDIT_PATIENCE: Duration = Duration::from_secs(5);
/// Discord does not say for how long DMs may not be opened. This is short enough for the next request to wait it out.
const DM_PAUSE: Duration = Duration::from_secs(5);

/// No leave to read the history, a target that takes no replies, or one that is gone.
const REPLY_REFUSED: [u32; 3] = [160002, 50035, 10008];
const DMS_TOO_FAST: u32 = 40003;
const HAS_THREAD: u32 = 160004;
const WRONG_CHANNEL_TYPE: u32 = 50024;

impl Account {
    pub(crate) async fn reserve(&self, channel: ChannelId) {
        let limiter = &self.rest.limiter;
        acquire(limiter.cluster(), &limiter.budgets(&creation(channel))).await;
    }

    pub(crate) async fn post(
        &self,
        channel: ChannelId,
        outgoing: &Outgoing,
        buttons: &[Button],
    ) -> Result<Option<MessageId>, Failure> {
        let mut content = outgoing.chunk.0.clone();
        if outgoing.unsure_for.is_some_and(|elapsed| elapsed >= NONCE_MEMORY) {
            content += &format!("\n{REPEAT_MARK}");
        }
        let fields = json!({"content": content, "components": (!buttons.is_empty()).then(|| buttons::rows(buttons))});
        if let answered @ Some(_) = outgoing.reply_to.as_deref().and_then(ids::parse) {
            match self.create(channel, new_message(fields.clone(), &outgoing.nonce, answered)).await {
                Err(failure) if refuses_reply(&failure) => self.reserve(channel).await,
                outcome => return outcome,
            }
        }
        self.create(channel, new_message(fields, &outgoing.nonce, None)).await
    }

    /// Makes one attempt, on a budget that was taken.
    pub(crate) async fn create(&self, channel: ChannelId, message: Value) -> Result<Option<MessageId>, Failure> {
        let request = creation(channel).json(message);
        // A 429 may have come since the reservation.
        if self.rest.limiter.is_paused(&request).await {
            return Err(Failure::SlowDown);
        }
        let answer = self.rest.attempt(&request).await?;
        Ok(serde_json::from_slice::<Identified<_>>(&answer).ok().map(|message| message.id))
    }

    pub(crate) async fn edit(
        &self,
        channel: ChannelId,
        message: MessageId,
        content: &str,
        buttons: &[Button],
    ) -> Result<(), Failure> {
        let request = revision(channel, message, buttons::under(content, buttons));
        let (limiter, deadline) = (&self.rest.limiter, Instant::now() + EDIT_PATIENCE);
        // It waits even where that won't be enough, or else its caller would spin through reservations.
        while let Err(wait) = limiter.cluster().take(&limiter.route_budgets(&request)).await {
            if Instant::now() >= deadline {
                return Err(Failure::SlowDown);
            }
            sleep_until(deadline.min(Instant::now() + wait)).await;
        }
        self.rest.attempt(&request).await.map(drop)
    }

    pub(crate) async fn show_typing(&self, channel: ChannelId) {
        let request = Request::post(format!("channels/{channel}/typing"));
        let limiter = &self.rest.limiter;
        if !limiter.is_paused(&creation(channel)).await
            && limiter.take(&request).await.is_ok()
            && let Err(failure) = self.rest.attempt(&request).await
        {
            tracing::debug!(?failure, "typing was not shown");
        }
    }

    /// `None` in a channel that takes no threads.
    pub(crate) async fn open_thread(
        &self,
        channel: ChannelId,
        message: MessageId,
        title: &str,
    ) -> Result<Option<ChannelId>, Failure> {
        let request = Request::post(format!("channels/{channel}/messages/{message}/threads"));
        match self.rest.make(&request.json(json!({"name": thread_name(title)}))).await {
            // A thread has the id of the message that it starts from.
            Ok(()) | Err(Failure::Refused { code: HAS_THREAD, .. }) => Ok(ids::snowflake(message.get())),
            Err(Failure::Refused { code: WRONG_CHANNEL_TYPE, .. }) => Ok(None),
            Err(failure) => Err(failure),
        }
    }

    pub(crate) async fn open_dm(&self, user: UserId) -> Result<ChannelId, Failure> {
        let request = Request::post("users/@me/channels").json(json!({"recipient_id": user}));
        match self.rest.fetch::<Identified<_>>(&request).await {
            Err(Failure::Refused { code: DMS_TOO_FAST, .. }) => {
                self.rest.limiter.pause(&request, DM_PAUSE).await;
                Err(Failure::SlowDown)
            }
            outcome => Ok(outcome?.id),
        }
    }
}

pub(crate) fn creation(channel: ChannelId) -> Request {
    Request::post(format!("channels/{channel}/messages"))
}

pub(crate) fn revision(channel: ChannelId, message: MessageId, fields: Value) -> Request {
    Request::patch(format!("channels/{channel}/messages/{message}")).json(silent(fields))
}

pub(crate) fn refuses_reply(failure: &Failure) -> bool {
    matches!(failure, Failure::Refused { code, .. } if REPLY_REFUSED.contains(code))
}

fn thread_name(title: &str) -> String {
    let name = clip(&title.split_whitespace().collect::<Vec<_>>().join(" "), LONGEST_NAME);
    if name.is_empty() { "Conversation".to_owned() } else { name }
}
