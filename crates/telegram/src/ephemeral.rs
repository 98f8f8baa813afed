//! Messages in a group that one person alone sees.
//!
//! A server that does not know them ignores the parameter and posts the text for everyone.

use std::time::Duration;

use parking_lot::Mutex;
use postern_chat::{Button, Outgoing, SendError};
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use tokio::time::Instant;

use crate::{account::Account, api::Failure, compose, method::Call, render::Rendered, send::not_ours};

/// How the name of an ephemeral message starts, since its id is not a message's.
const NAME_START: &str = "ephemeral:";
const SUPPORT_MEMORY: Duration = Duration::from_secs(10 * 60);

/// Whether an origin was lately found to know ephemeral messages.
#[derive(Default)]
pub(crate) struct Support(Mutex<Option<(Instant, bool)>>);

impl Support {
    fn get(&self) -> Option<bool> {
        self.0.lock().filter(|(at, _)| at.elapsed() < SUPPORT_MEMORY).map(|(_, is_known)| is_known)
    }

    fn set(&self, is_known: bool) -> bool {
        *self.0.lock() = Some((Instant::now(), is_known));
        is_known
    }
}

pub(crate) fn name(id: i64) -> String {
    format!("{NAME_START}{id}")
}

pub(crate) fn id(name: &str) -> Option<i64> {
    name.strip_prefix(NAME_START)?.parse().ok()
}

impl Account {
    /// Gives the message's name, or `None` if the chat does not take one.
    pub(crate) async fn post_ephemeral(
        &self,
        chat: i64,
        receiver: u64,
        outgoing: &Outgoing,
        buttons: &[Button],
    ) -> Result<Option<String>, SendError> {
        match self.may_post_ephemeral(chat).await {
            Ok(true) => {}
            Ok(false) | Err(Failure::Refused { .. } | Failure::Moved(_) | Failure::Unreadable) => return Ok(None),
            Err(Failure::Undelivered(cause)) => return Err(SendError::NotSent(cause.to_string())),
            Err(failure) => return Err(failure.into()),
        }
        let rendered = Rendered::to_send(outgoing).ok_or_else(not_ours)?;
        let message = |chat, rendered: &Rendered| {
            compose::with_buttons(compose::message(chat, compose::topic(&outgoing.address), rendered, None), buttons)
                .with("ephemeral_message_parameters", json!({"receiver_user_id": receiver}))
                // Bot API 10.2 passes the probe, and knows only this spelling.
                .with("receiver_user_id", receiver)
        };
        self.reserve(&outgoing.address).await;
        let sent = match self.write(chat, &rendered, message).await {
            Err(Failure::Refused { .. } | Failure::Moved(_)) => return Ok(None),
            outcome => outcome?,
        };
        let id = sent.get("ephemeral_message_id").and_then(Value::as_i64);
        if id.is_none() {
            self.ephemerals.set(false);
            self.retract(chat, &sent).await;
        }
        Ok(id.map(name))
    }

    pub(crate) async fn edit_ephemeral(
        &self,
        outgoing: &Outgoing,
        receiver: u64,
        id: i64,
        buttons: &[Button],
    ) -> Result<(), SendError> {
        let edit =
            |chat, rendered: &Rendered| aimed(compose::text("editEphemeralMessageText", chat, rendered), receiver, id);
        self.revise(outgoing, buttons, edit).await
    }

    /// Only an administrator may write to a member unasked.
    async fn may_post_ephemeral(&self, chat: i64) -> Result<bool, Failure> {
        let support = self.ephemerals.get();
        if support == Some(false) || !self.member(chat, self.id).await?.is_some_and(|bot| bot.is_admin()) {
            return Ok(false);
        }
        if support.is_some() {
            return Ok(true);
        }
        // No bot receives one, so this deletes nothing. It is a bad request, unless the method itself is unknown.
        let probe = aimed(Call::in_chat("deleteEphemeralMessage", chat), self.id, 1);
        match self.call("ephemeral", &probe).await {
            Ok(IgnoredAny) | Err(Failure::Refused { status: 400, .. }) => Ok(self.ephemerals.set(true)),
            Err(Failure::Refused { status: 404, .. }) => Ok(self.ephemerals.set(false)),
            Err(failure) => Err(failure),
        }
    }

    /// Deletes a message that everyone can see, without waiting for any budget.
    async fn retract(&self, chat: i64, sent: &Value) {
        let message = sent.get("message_id").and_then(Value::as_i64);
        let deletion = Call::in_chat("deleteMessage", chat).with("message_id", message);
        let outcome = self.api.call::<_, IgnoredAny>(&deletion).await;
        tracing::warn!(chat, deleted = outcome.is_ok(), "the server posted a private reply for the whole group");
    }
}

fn aimed(call: Call, receiver: u64, id: i64) -> Call {
    call.with("receiver_user_id", receiver).with("ephemeral_message_id", id)
}
