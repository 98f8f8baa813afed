//! Writing to a channel.

use std::time::Duration;

use postern_chat::{Outgoing, REPEAT_MARK, kit::acquire};
use serde::{Serialize, de::IgnoredAny};
use serenity::{
    builder::{CreateAllowedMentions, CreateMessage, CreateThread},
    http::{LightMethod, Request, Route},
    model::{
        channel::{MessageReference, MessageReferenceKind, Nonce},
        id::{ChannelId, MessageId},
    },
};

use crate::{account::Account, ids, rest::Failure};

/// Discord remembers a nonce for "a few minutes". Only this much of that is relied on.
const NONCE_MEMORY: Duration = Duration::from_secs(120);
const LONGEST_THREAD_NAME: usize = 100;

/// No leave to read the history, a target that takes no replies, or one that is gone.
const REPLY_REFUSED: [u32; 3] = [160002, 50035, 10008];
const HAS_THREAD: u32 = 160004;
const WRONG_CHANNEL_TYPE: u32 = 50024;

impl Account {
    pub(crate) async fn reserve(&self, channel_id: ChannelId) {
        let limiter = &self.rest.limiter;
        acquire(limiter.cluster(), &limiter.budgets(&message_request(channel_id))).await;
    }

    pub(crate) async fn send(&self, channel_id: ChannelId, outgoing: &Outgoing) -> Result<(), Failure> {
        let mut content = outgoing.chunk.0.clone();
        if outgoing.unsure_for.is_some_and(|elapsed| elapsed >= NONCE_MEMORY) {
            content += &format!("\n{REPEAT_MARK}");
        }
        let message = CreateMessage::new()
            .content(content)
            .nonce(Nonce::String(outgoing.nonce.clone()))
            .enforce_nonce(true)
            .allowed_mentions(CreateAllowedMentions::new());

        if let Some(answered) = outgoing.reply_to.as_deref().and_then(ids::parse) {
            let reference = MessageReference::new(MessageReferenceKind::Default, channel_id)
                .message_id(answered)
                .fail_if_not_exists(false);
            match self.post(channel_id, &message.clone().reference_message(reference)).await {
                Err(Failure::Refused { code, .. }) if REPLY_REFUSED.contains(&code) => self.reserve(channel_id).await,
                outcome => return outcome,
            }
        }
        self.post(channel_id, &message).await
    }

    async fn post(&self, channel_id: ChannelId, message: &CreateMessage) -> Result<(), Failure> {
        let request = with_body(message_request(channel_id), message);
        // A 429 may have come since the reservation.
        if self.rest.limiter.is_paused(&request).await {
            return Err(Failure::SlowDown);
        }
        self.rest.attempt(request).await.map(drop)
    }

    pub(crate) async fn show_typing(&self, channel_id: ChannelId) {
        let request = Request::new(Route::ChannelTyping { channel_id }, LightMethod::Post);
        let limiter = &self.rest.limiter;
        if !limiter.is_paused(&message_request(channel_id)).await
            && limiter.take(&request).await.is_ok()
            && let Err(failure) = self.rest.attempt(request).await
        {
            tracing::debug!(?failure, "typing was not shown");
        }
    }

    /// `None` in a channel that takes no threads.
    pub(crate) async fn open_thread(
        &self,
        channel_id: ChannelId,
        message_id: MessageId,
        title: &str,
    ) -> Result<Option<ChannelId>, Failure> {
        let request = Request::new(Route::ChannelMessageThreads { channel_id, message_id }, LightMethod::Post);
        match self.rest.fetch::<IgnoredAny>(with_body(request, &CreateThread::new(thread_name(title)))).await {
            // A thread has the id of the message that it starts from.
            Ok(_) | Err(Failure::Unreadable | Failure::Refused { code: HAS_THREAD, .. }) => {
                Ok(ids::snowflake(message_id.get()))
            }
            Err(Failure::Refused { code: WRONG_CHANNEL_TYPE, .. }) => Ok(None),
            Err(failure) => Err(failure),
        }
    }
}

fn message_request(channel_id: ChannelId) -> Request<'static> {
    Request::new(Route::ChannelMessages { channel_id }, LightMethod::Post)
}

fn with_body<'a>(request: Request<'a>, body: &impl Serialize) -> Request<'a> {
    request.body(serde_json::to_vec(body).ok())
}

fn thread_name(title: &str) -> String {
    let title = title.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut length = 0;
    let name: String = title
        .chars()
        .take_while(|character| {
            length += character.len_utf16();
            length <= LONGEST_THREAD_NAME
        })
        .collect();
    if name.is_empty() { "Conversation".to_owned() } else { name }
}
