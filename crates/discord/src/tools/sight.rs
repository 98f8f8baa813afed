//! Which of a guild's channels the requester can see. The bot sees more, and Discord lists even what it can't.

use serenity::model::{Permissions, id::ChannelId};

use super::{Call, Outcome, server::Server};
use crate::{permissions, wire};

pub(super) struct Sight<'a> {
    call: Call<'a>,
    server: &'a Server,
    /// All of them, without threads.
    pub channels: Vec<wire::Channel>,
}

impl<'a> Sight<'a> {
    pub(super) async fn new(call: Call<'a>, server: &'a Server) -> Outcome<Self> {
        Ok(Self { call, server, channels: call.get(server.path("channels")).await? })
    }

    /// `None` for an id that is no channel's, such as a thread's.
    pub(super) fn in_channel(&self, id: ChannelId) -> Option<Permissions> {
        let Server { guild, requester, .. } = self.server;
        Some(permissions::in_channel(guild, requester.id, &requester.member, self.channel(id)?, None))
    }

    pub(super) fn sees(&self, id: ChannelId) -> bool {
        self.in_channel(id).is_some_and(Permissions::view_channel)
    }

    pub(super) async fn in_thread(&self, thread: &wire::Channel) -> Outcome<Permissions> {
        let parent = thread.thread_parent().and_then(|parent| self.channel(parent));
        let Some(parent) = parent else { return Ok(Permissions::empty()) };
        self.call.permissions_in(self.server, &self.server.requester, thread, Some(parent)).await
    }

    /// `Some(true)` unless everyone can read it, for a result to say so.
    pub(super) fn restricted(&self, channel: &wire::Channel) -> Option<bool> {
        let parent = channel.thread_parent().and_then(|parent| self.channel(parent));
        (!permissions::is_open_to_all(&self.server.guild, channel, parent)).then_some(true)
    }

    pub(super) fn channel(&self, id: ChannelId) -> Option<&wire::Channel> {
        self.channels.iter().find(|channel| channel.id == id)
    }
}
