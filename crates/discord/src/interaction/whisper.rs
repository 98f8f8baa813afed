//! Replies to one person: through their command while its token lasts, and then by ordinary message.

use postern_chat::{Button, Outgoing, REPEAT_MARK, Whisper};
use serde_json::json;
use serenity::model::id::{ChannelId, MessageId, UserId};

use super::{EPHEMERAL, Flagged, LOADING, ticket::Ticket};
use crate::{
    account::Account,
    buttons,
    ids::{self, Typed},
    payload::{merged, silent},
    rest::{Failure, Request},
};

/// An unknown message, webhook or interaction, a dead token, and too many follow-ups.
const OUT_OF_REACH: [u32; 5] = [10008, 10015, 10062, 50027, 40094];

// How a whisper's name starts. That of a message which others see is its bare id.
const IN_DM: &str = "dm:";
const FOR_ONE: &str = "ephemeral:";

const ANSWERED_PRIVATELY: &str = "Answered privately.";

/// One reply.
struct Reply<'a> {
    bot: &'a Account,
    channel: ChannelId,
    outgoing: &'a Outgoing,
    to: &'a Whisper,
    buttons: &'a [Button],
    /// Set while the command's token is safe to use.
    ticket: Option<Ticket>,
}

impl Account {
    pub(crate) async fn whisper(
        &self,
        channel: ChannelId,
        outgoing: &Outgoing,
        to: &Whisper,
        replaces: Option<&str>,
        buttons: &[Button],
    ) -> Result<Option<String>, Failure> {
        let ticket = to.handle.as_ref().and_then(|handle| Ticket::of(handle).ok()).filter(Ticket::is_live);
        let reply = Reply { bot: self, channel, outgoing, to, buttons, ticket };
        match replaces {
            Some(name) => reply.replace(name).await.map(|()| Some(name.to_owned())),
            None => reply.send().await,
        }
    }
}

impl Reply<'_> {
    async fn send(&self) -> Result<Option<String>, Failure> {
        if let Some(ticket) = &self.ticket {
            match self.follow_up(ticket).await {
                Err(Failure::Refused { code, .. }) if OUT_OF_REACH.contains(&code) => {}
                outcome => return outcome,
            }
        }
        let (channel, start) = if self.to.private { (self.dm().await?, IN_DM) } else { (self.channel, "") };
        let reply_to = self.outgoing.reply_to.clone().filter(|_| channel == self.channel);
        self.bot.reserve(channel).await;
        let posted = self.bot.post(channel, &Outgoing { reply_to, ..self.outgoing.clone() }, self.buttons).await?;
        Ok(posted.map(|id| format!("{start}{id}")))
    }

    async fn follow_up(&self, ticket: &Ticket) -> Result<Option<String>, Failure> {
        let deferral = [self.bot.private_deferral(ticket)];
        let deferred_privately = !self.bot.rest.limiter.cluster().wait_for(&deferral).await.is_zero();
        if self.to.private && !deferred_privately {
            self.fill_public_placeholder(ticket).await.map_err(Failure::before_sending)?;
        }
        let is_private = self.to.private || deferred_privately;
        // A follow-up takes no nonce.
        let mark = self.outgoing.unsure_for.map(|_| format!("\n{REPEAT_MARK}")).unwrap_or_default();
        let fields = buttons::under(&format!("{}{mark}", self.outgoing.chunk.0), self.buttons);
        let body = silent(merged([fields, json!({"flags": is_private.then_some(EPHEMERAL)})]));
        let sent = self.through(ticket, Request::post(ticket.webhook()).json(body)).await?;
        Ok(sent.map(|sent| format!("{}{}", if is_private || sent.is(EPHEMERAL) { FOR_ONE } else { "" }, sent.id)))
    }

    /// The first follow-up becomes the placeholder, and is seen by whoever sees that, whatever its own flags.
    async fn fill_public_placeholder(&self, ticket: &Ticket) -> Result<(), Failure> {
        let path = format!("{}/messages/@original", ticket.webhook());
        let original = self.through(ticket, Request::get(path.clone())).await?;
        if original.is_none_or(|original| original.is(LOADING) && !original.is(EPHEMERAL)) {
            self.through(ticket, Request::patch(path).json(silent(json!({"content": ANSWERED_PRIVATELY})))).await?;
        }
        Ok(())
    }

    async fn replace(&self, name: &str) -> Result<(), Failure> {
        let id = |digits| ids::parse::<MessageId>(digits).ok_or_else(|| Failure::refused("that names no message"));
        if let Some(message) = name.strip_prefix(IN_DM) {
            return self.edit(self.dm().await?, id(message)?).await;
        }
        let ephemeral = name.strip_prefix(FOR_ONE);
        if ephemeral.is_none() && self.to.private {
            return Err(Failure::refused("a private reply can't replace a message that others see"));
        }
        let message = id(ephemeral.unwrap_or(name))?;
        if let Some(ticket) = &self.ticket {
            let body = silent(buttons::under(&self.outgoing.chunk.0, self.buttons));
            let request = Request::patch(format!("{}/messages/{message}", ticket.webhook())).json(body);
            match self.through(ticket, request).await {
                Err(Failure::Refused { code, .. }) if OUT_OF_REACH.contains(&code) => {}
                outcome => return outcome.map(drop),
            }
        }
        match ephemeral {
            Some(_) => Err(Failure::refused("the private message can no longer be edited")),
            None => self.edit(self.channel, message).await,
        }
    }

    async fn edit(&self, channel: ChannelId, message: MessageId) -> Result<(), Failure> {
        self.bot.reserve(channel).await;
        self.bot.edit(channel, message, &self.outgoing.chunk.0, self.buttons).await
    }

    async fn through(&self, ticket: &Ticket, request: Request) -> Result<Option<Flagged>, Failure> {
        Ok(serde_json::from_slice(&self.bot.rest.follow_up(ticket.id, &ticket.token(), &request).await?).ok())
    }

    async fn dm(&self) -> Result<ChannelId, Failure> {
        let user = UserId::from_typed(self.to.person).ok_or_else(|| Failure::refused("that is no Discord user"))?;
        self.bot.open_dm(user).await.map_err(Failure::before_sending)
    }
}
