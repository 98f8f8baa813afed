//! A channel, thread or DM that the requester can see. Its guild and parent come from Discord alone.

use std::sync::Arc;

use postern_chat::tools::Plan;
use postern_policy::{Id, Target};
use serde::de::IgnoredAny;
use serenity::model::{
    Permissions,
    channel::ChannelType,
    id::{ChannelId, MessageId},
};

use super::{
    Call, Outcome,
    arguments::{self, ensure, failed},
    objects::Posted,
    server::{Held, Person, Server, unseen},
};
use crate::{
    ids::{self, Typed},
    permissions::{self, PIN_MESSAGES},
    rest::unless_refused,
    wire,
};

const IN_DM: Permissions = Permissions::VIEW_CHANNEL
    .union(Permissions::SEND_MESSAGES)
    .union(Permissions::READ_MESSAGE_HISTORY)
    .union(Permissions::EMBED_LINKS)
    .union(Permissions::ATTACH_FILES)
    .union(Permissions::ADD_REACTIONS)
    .union(Permissions::USE_EXTERNAL_EMOJIS)
    .union(Permissions::USE_EXTERNAL_STICKERS)
    .union(Permissions::SEND_POLLS)
    .union(PIN_MESSAGES);

pub(super) struct Place {
    pub channel: wire::Channel,
    /// Set for a thread alone.
    pub parent: Option<wire::Channel>,
    pub server: Option<Arc<Server>>,
    pub held: Held,
}

impl Call<'_> {
    /// The channel that the call names, or else the requester's own.
    pub(super) async fn place(self) -> Outcome<Place> {
        let own: ChannelId = arguments::bare_id(&self.requester.address.place)?;
        let channel = self.channel(self.act.channel.map_or(Ok(own), arguments::id)?).await?;
        let place = match channel.guild_id {
            Some(guild) => self.enter(self.server_at(guild).await?, channel).await?,
            None if channel.id == own && matches!(channel.kind, ChannelType::Private | ChannelType::GroupDm) => {
                Place { channel, parent: None, server: None, held: Held { requester: IN_DM, bot: IN_DM } }
            }
            None => return Err(unseen()),
        };
        let chat = place.chat().or((place.channel.kind == ChannelType::GroupDm).then_some(Id::DiscordGroupDms));
        ensure(self.act.chat.is_none_or(|named| Some(named) == chat), "that channel is not in that `chat`")?;
        Ok(place)
    }

    /// The same, if the requester may read its history.
    pub(super) async fn readable_place(self) -> Outcome<Place> {
        let place = self.place().await?;
        place.held.require(Permissions::READ_MESSAGE_HISTORY)?;
        Ok(place)
    }

    /// A further channel of the same guild, which must be of this kind.
    pub(super) async fn place_in(self, server: &Arc<Server>, id: Id, kind: ChannelType) -> Outcome<Place> {
        let place = self.enter(server.clone(), self.channel(arguments::id(id)?).await?).await?;
        ensure(place.channel.kind == kind, &format!("`{id}` is not a {} channel", kind.name()))?;
        Ok(place)
    }

    pub(super) async fn message(self, place: &Place, id: &str) -> Outcome<Posted> {
        place.held.require(Permissions::READ_MESSAGE_HISTORY)?;
        Ok(self.get(place.message_path(id)?).await?)
    }

    /// What someone may do in a channel, or in a thread of `parent`: nothing, if they can't see it.
    pub(super) async fn permissions_in(
        self,
        server: &Server,
        person: &Person,
        channel: &wire::Channel,
        parent: Option<&wire::Channel>,
    ) -> Outcome<Permissions> {
        let held = permissions::in_channel(&server.guild, person.id, &person.member, channel, parent);
        // Discord has shown the thread to the bot, so the bot is in it.
        if person.id != self.bot.id && permissions::needs_membership(channel.kind, held) {
            let joined = self.get::<IgnoredAny>(format!("channels/{}/thread-members/{}", channel.id, person.id));
            return Ok(unless_refused(joined.await)?.map_or(Permissions::empty(), |_| held));
        }
        Ok(held)
    }

    async fn channel(self, id: ChannelId) -> Outcome<wire::Channel> {
        unless_refused(self.get(format!("channels/{id}")).await)?.ok_or_else(unseen)
    }

    async fn enter(self, server: Arc<Server>, channel: wire::Channel) -> Outcome<Place> {
        let parent = match channel.thread_parent() {
            Some(parent) => Some(self.channel(parent).await?),
            None => None,
        };
        let held = Held {
            requester: self.permissions_in(&server, &server.requester, &channel, parent.as_ref()).await?,
            bot: self.permissions_in(&server, &server.bot, &channel, parent.as_ref()).await?,
        };
        if channel.guild_id != Some(server.guild.id) || !held.requester.view_channel() {
            return Err(unseen());
        }
        Ok(Place { channel, parent, server: Some(server), held })
    }
}

impl Place {
    /// A path under the channel's.
    pub(super) fn path(&self, rest: &str) -> String {
        format!("channels/{}/{rest}", self.channel.id)
    }

    pub(super) fn message_path(&self, id: &str) -> Outcome<String> {
        Ok(self.path(&format!("messages/{}", arguments::bare_id::<MessageId>(id)?)))
    }

    pub(super) fn server(&self) -> Outcome<&Arc<Server>> {
        self.server.as_ref().ok_or_else(|| failed("that can be done only in a server"))
    }

    /// For any change to what it holds, which a locked thread takes from moderators alone.
    pub(super) fn require_to_change(&self, needed: Permissions) -> Outcome<()> {
        let is_locked = self.channel.thread_metadata.as_ref().is_some_and(|thread| thread.locked);
        self.held.require(if is_locked { needed | Permissions::MANAGE_THREADS } else { needed })
    }

    pub(super) fn require_to_post(&self, also: Permissions) -> Outcome<()> {
        let holds_messages = !matches!(self.channel.kind, ChannelType::Category | ChannelType::Forum);
        ensure(holds_messages, "that channel holds no messages of its own")?;
        self.require_to_change(permissions::to_post(self.channel.kind) | also)
    }

    pub(super) fn target(&self) -> Target {
        let channel = self.parent.as_ref().map(|parent| parent.id.typed());
        Target { id: self.channel.id.typed(), chat: self.chat(), channel }
    }

    pub(super) fn plan(&self) -> Plan {
        let (name, parent) = (self.channel.name(), self.parent.as_ref().map(wire::Channel::name));
        let subject = match (&self.server, parent) {
            (Some(server), Some(parent)) => format!("{name} (a thread of #{parent}) in {}", server.guild.name),
            (Some(server), None) => format!("#{name} in {}", server.guild.name),
            (None, _) => "the requester's DM".to_owned(),
        };
        let is_open = self
            .server
            .as_ref()
            .is_some_and(|server| permissions::is_open_to_all(&server.guild, &self.channel, self.parent.as_ref()));
        let address = Some(ids::address(self.channel.id));
        Plan { targets: vec![self.target()], chat: self.chat(), address, subject, is_open }
    }

    /// A plan that also touches these people or threads, here.
    pub(super) fn plan_with(&self, ids: impl IntoIterator<Item = Id>) -> Plan {
        let (mut plan, here) = (self.plan(), self.target());
        plan.targets.extend(ids.into_iter().map(|id| Target { id, channel: here.channel.or(Some(here.id)), ..here }));
        plan
    }

    fn chat(&self) -> Option<Id> {
        self.server.as_ref().map(|server| server.guild.id.typed())
    }
}
