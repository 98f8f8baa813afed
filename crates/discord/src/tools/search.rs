//! Searching a guild. Discord searches all that the bot can read, so each hit is checked, and no total is given.

use std::collections::{HashMap, hash_map::Entry};

use postern_policy::Id;
use serde::Deserialize;
use serde_json::{Value, json};
use serenity::model::{
    Permissions,
    id::{ChannelId, UserId},
};

use super::{
    Call, Checked, Outcome,
    arguments::{self, failed},
    checked,
    objects::Posted,
    server::Server,
    sight::Sight,
};
use crate::{
    ids::Typed,
    payload::merged,
    rest::{Request, unless_refused},
};

const LONGEST_QUERY: usize = 1024;
const MOST_HITS: usize = 25;

#[derive(Deserialize)]
struct Found {
    /// Absent while Discord builds its index.
    messages: Option<Vec<Vec<Posted>>>,
}

impl<'a> Call<'a> {
    pub(super) async fn search_messages(self, query: &str, author: Option<Id>) -> Outcome<Checked<'a>> {
        let query = arguments::text("query", query, 1..=LONGEST_QUERY)?;
        let author_id = author.map(arguments::id::<UserId>).transpose()?;
        let server = self.server().await?;
        let request = Request::get(server.path("messages/search")).query("content", Some(query));
        let request = request.query("author_id", author_id).query("limit", Some(MOST_HITS));
        checked(server.plan(None, author), async move { self.search(&server, request).await })
    }

    async fn search(self, server: &Server, request: Request) -> Outcome<Value> {
        let found = self.fetch::<Found>(request).await?.messages;
        let found = found.ok_or_else(|| failed("Discord is still indexing this server; try again shortly"))?;
        let sight = Sight::new(self, server).await?;
        let (mut places, mut hits) = (HashMap::new(), Vec::new());
        for hit in found.into_iter().flatten() {
            let channel = hit.message.channel_id;
            let held = match places.entry(channel) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(unknown) => *unknown.insert(self.held_in(&sight, channel).await?),
            };
            if held.read_message_history() {
                hits.push(merged([json!({"channel": channel.typed()}), hit.shown(self.bot.id)]));
            }
        }
        Ok(json!({"messages": hits}))
    }

    async fn held_in(self, sight: &Sight<'_>, id: ChannelId) -> Outcome<Permissions> {
        if let Some(held) = sight.in_channel(id) {
            return Ok(held);
        }
        match unless_refused(self.get(format!("channels/{id}")).await)? {
            Some(thread) => sight.in_thread(&thread).await,
            None => Ok(Permissions::empty()),
        }
    }
}
