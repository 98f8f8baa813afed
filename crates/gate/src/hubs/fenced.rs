//! The shared bot as one tenant has it: every target and look-up must lie in that tenant's guilds.

use std::sync::Arc;

use async_trait::async_trait;
use postern_chat::{
    Acknowledgement, Address, Attachment, Bot, Button, ChannelInfo, ChatInfo, Chunk, Connection, Delivery, Handle,
    Message, Outgoing, PlatformError, Press, PressReply, Preview, SendError, Shard, Signal, State, Status, Update,
    Whisper,
    tools::{Act, ActionError, Plan, Requester, Run},
};
use postern_policy::{Id, LookUp};
use postern_store::{
    Store, bots,
    hubs::{BoundGuild, Clue},
};
use serde_json::Value;

use super::share::Share;
use crate::{Gate, LiveBot};

const ELSEWHERE: &str = "the shared bot acts only in this tenant's own servers";

/// Replies need no check: a tenant has addresses only from its own updates, and from [`Bot::address_of`].
pub(crate) struct Fenced {
    inner: Arc<dyn Bot>,
    store: Store,
    handle: bots::Model,
    share: Share,
}

impl Fenced {
    pub(crate) fn new(gate: &Gate, handle: &bots::Model, inner: Arc<dyn Bot>) -> Self {
        Self { inner, store: gate.store.clone(), handle: handle.clone(), share: Share::new(gate, handle) }
    }

    /// A tenant's handle that uses the hub's own connection and caches.
    pub(super) fn handle(gate: &Gate, hub: &LiveBot, row: bots::Model) -> LiveBot {
        let api = Arc::new(Self::new(gate, &row, Arc::clone(&hub.api)));
        gate.live_bot_on(row, hub.platform, api)
    }

    /// Whether a person is in one of the tenant's guilds.
    pub(super) async fn has_member(&self, guilds: &[BoundGuild], person: Id) -> Result<bool, PlatformError> {
        let mut outcome = Ok(false);
        for bound in guilds {
            let Ok(guild) = bound.guild.parse() else { continue };
            match self.share.looking(self.inner.look_up(&LookUp::MemberOf(guild), person)).await {
                Ok(false) => {}
                Ok(true) => return Ok(true),
                failed => outcome = failed,
            }
        }
        outcome
    }

    /// Passes a guild of the tenant's, a listed channel of one, and a person who is in one or has picked the tenant.
    async fn check(&self, place: Id) -> Result<(), PlatformError> {
        let away = |_| PlatformError::Unavailable("the database failed".to_owned());
        let guilds = self.store.bound_guilds(&self.handle.tenant_id).await.map_err(away)?;
        let is_bound = |chat: &str| guilds.iter().any(|bound| bound.guild == chat);
        let is_ours = if place.is_user() {
            let chosen = self.store.handles(Some(Clue::Chooser(&place.to_string()))).await.map_err(away)?;
            chosen.iter().any(|chosen| chosen.id == self.handle.id) || self.has_member(&guilds, place).await?
        } else if place.is_channel() {
            let chats =
                self.store.chats(&self.handle).await.map_err(away)?.into_iter().filter(|chat| is_bound(&chat.chat));
            let channels = chats.filter_map(|chat| serde_json::from_str::<Vec<ChannelInfo>>(&chat.channels?).ok());
            channels.flatten().any(|channel| channel.id == place)
        } else {
            is_bound(&place.to_string())
        };
        is_ours.then_some(()).ok_or_else(|| PlatformError::Refused(ELSEWHERE.to_owned()))
    }
}

/// The hub's holder receives for every tenant, so a handle's own slot has nothing to connect to.
struct Idle {
    reported: bool,
}

#[async_trait]
impl Connection for Idle {
    async fn next(&mut self) -> Signal {
        if std::mem::replace(&mut self.reported, true) {
            std::future::pending::<()>().await;
        }
        Signal::Status(Status::new(State::Connected))
    }

    async fn close(self: Box<Self>) {}
}

#[async_trait]
impl Bot for Fenced {
    fn connect(&self, _: Shard, _: Delivery, _: Option<String>) -> Box<dyn Connection> {
        Box::new(Idle { reported: false })
    }

    fn read_webhook(&self, _: &str) -> Vec<Update> {
        Vec::new()
    }

    async fn remove_webhook(&self) -> Result<(), PlatformError> {
        Ok(())
    }

    async fn missed(&self, _: &Address, _: i64) -> Result<Vec<Message>, PlatformError> {
        Ok(Vec::new())
    }

    async fn past(&self, channel: Id, most: usize) -> Result<Vec<Message>, PlatformError> {
        self.check(channel).await?;
        self.inner.past(channel, most).await
    }

    async fn look_up(&self, look_up: &LookUp, sender: Id) -> Result<bool, PlatformError> {
        let (LookUp::MemberOf(place) | LookUp::CanView(place)) = look_up else { return Ok(false) };
        self.check(*place).await?;
        self.share.looking(self.inner.look_up(look_up, sender)).await
    }

    async fn sender_status(&self, chat: Id, sender: Id) -> Result<String, PlatformError> {
        self.check(chat).await?;
        self.share.looking(self.inner.sender_status(chat, sender)).await
    }

    async fn roles(&self, chat: Id, sender: Id) -> Result<Vec<Id>, PlatformError> {
        self.check(chat).await?;
        self.share.looking(self.inner.roles(chat, sender)).await
    }

    async fn members_named(&self, chat: Id, start: &str) -> Result<Vec<(Id, String)>, PlatformError> {
        self.check(chat).await?;
        self.share.looking(self.inner.members_named(chat, start)).await
    }

    /// No message waits behind it, so it leaves the share of look-ups to those that do.
    async fn role_names(&self, guild: Id) -> Result<Vec<(Id, String)>, PlatformError> {
        self.check(guild).await?;
        self.inner.role_names(guild).await
    }

    /// A person's avatar is the same in every guild, so it tells nothing of another tenant's.
    async fn avatar(&self, of: Id, largest: usize) -> Result<Option<Vec<u8>>, PlatformError> {
        if !of.is_user() {
            self.check(of).await?;
        }
        self.inner.avatar(of, largest).await
    }

    async fn address_of(&self, place: Id) -> Result<Address, PlatformError> {
        self.check(place).await?;
        self.inner.address_of(place).await
    }

    async fn leave(&self, chat: Id) -> Result<(), PlatformError> {
        self.check(chat).await?;
        self.inner.leave(chat).await
    }

    /// It refuses the bot's presence, which is everyone's, and DMs, which hold other tenants' conversations.
    async fn plan(&self, act: &Act, requester: Requester<'_>) -> Result<Plan, ActionError> {
        let elsewhere = || ActionError::Forbidden(ELSEWHERE.to_owned());
        let plan = match self.inner.plan(act, requester).await {
            // The platform's reason would tell something of a place that may be another tenant's.
            Err(error) => {
                let named = act
                    .channel
                    .or(act.chat)
                    .filter(|named| Some(*named) != requester.event.thread.as_ref().map(|thread| thread.id));
                return Err(match named {
                    Some(named) if self.check(named).await.is_err() => elsewhere(),
                    _ => error,
                });
            }
            Ok(plan) => plan,
        };
        self.check(plan.chat.ok_or_else(elsewhere)?).await.map_err(|_| elsewhere())?;
        Ok(plan)
    }

    async fn perform(&self, act: &Act, requester: Requester<'_>, run: &Run) -> Result<Value, ActionError> {
        self.plan(act, requester).await?;
        self.inner.perform(act, requester, run).await
    }

    async fn verify(&self, act: &Act, requester: Requester<'_>, run: &Run) -> Option<bool> {
        self.inner.verify(act, requester, run).await
    }

    fn render(&self, markdown: &str) -> Vec<Chunk> {
        self.inner.render(markdown)
    }

    async fn reserve(&self, address: &Address) {
        self.inner.reserve(address).await;
    }

    async fn send(&self, outgoing: &Outgoing) -> Result<(), SendError> {
        self.share.sending(self.inner.send(outgoing)).await
    }

    async fn show_typing(&self, address: &Address) {
        if self.share.may_send().await {
            self.inner.show_typing(address).await;
        }
    }

    async fn open_thread(&self, message: &Message, title: &str) -> Result<Option<Address>, PlatformError> {
        self.inner.open_thread(message, title).await
    }

    async fn post(&self, outgoing: &Outgoing, buttons: &[Button]) -> Result<Option<String>, SendError> {
        self.share.sending(self.inner.post(outgoing, buttons)).await
    }

    async fn edit(&self, outgoing: &Outgoing, message: &str, buttons: &[Button]) -> Result<(), SendError> {
        self.share.sending(self.inner.edit(outgoing, message, buttons)).await
    }

    async fn preview(&self, preview: &Preview) -> Option<String> {
        if self.share.may_send().await { self.inner.preview(preview).await } else { None }
    }

    async fn answer_press(&self, press: &Press, reply: &PressReply) -> Result<(), PlatformError> {
        self.inner.answer_press(press, reply).await
    }

    async fn acknowledge(&self, handle: &Handle, answer: &Acknowledgement) -> Result<(), PlatformError> {
        self.inner.acknowledge(handle, answer).await
    }

    async fn whisper(
        &self,
        outgoing: &Outgoing,
        to: &Whisper,
        replaces: Option<&str>,
        buttons: &[Button],
    ) -> Result<Option<String>, SendError> {
        self.share.sending(self.inner.whisper(outgoing, to, replaces, buttons)).await
    }

    async fn complete(&self, chat: &mut ChatInfo) {
        self.inner.complete(chat).await;
    }

    async fn download(&self, attachment: &Attachment, largest: usize) -> Result<Vec<u8>, PlatformError> {
        self.inner.download(attachment, largest).await
    }
}
