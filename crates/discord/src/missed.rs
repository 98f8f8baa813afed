//! Reading what a lost session did not deliver, and what was said before the bot came.

use std::collections::{HashMap, hash_map::Entry};

use postern_chat::Message;
use serde::Deserialize;
use serde_json::Value;
use serenity::model::id::ChannelId;

use crate::{
    account::Account,
    ids,
    rest::{Failure, Request, unless_refused},
    wire,
};

const PAGE: usize = 100;
const MOST_PAGES: usize = 50;

impl Account {
    pub(crate) async fn missed(&self, channel_id: ChannelId, since: i64) -> Result<Vec<Message>, Failure> {
        let mut history = self.history(channel_id, since).await?;
        let delivered = self.before_gap.lock().values().flatten().copied().collect::<Vec<_>>();
        history.retain(|message| self.hears(message) && !delivered.contains(&message.id));
        self.read_all(channel_id, history).await
    }

    pub(crate) async fn past(&self, channel_id: ChannelId, most: usize) -> Result<Vec<Message>, Failure> {
        let (mut past, mut before) = (Vec::new(), None);
        for _ in 0..most.div_ceil(PAGE) {
            let request = Request::get(format!("channels/{channel_id}/messages")).query("limit", Some(PAGE));
            let page: Vec<Value> = self.rest.fetch(&request.query("before", before)).await?;
            let messages = page.iter().filter_map(|raw| wire::Message::deserialize(raw).ok());
            past.extend(messages.filter(|message| before.is_none_or(|before| message.id < before)));
            before = past.iter().map(|message| message.id).min();
            if page.len() < PAGE {
                break;
            }
        }
        past.retain(|message| self.hears(message));
        past.sort_by_key(|message| message.id);
        let times: Vec<_> =
            past.iter().map(|it| chrono::DateTime::from_timestamp_millis(ids::written_at(it.id))).collect();
        let mut read = self.read_all(channel_id, past).await?;
        read.iter_mut().zip(times).for_each(|(message, at)| message.event.at = at);
        Ok(read)
    }

    async fn read_all(&self, channel_id: ChannelId, history: Vec<wire::Message>) -> Result<Vec<Message>, Failure> {
        if history.is_empty() {
            return Ok(Vec::new());
        }

        // History has neither the guild nor the author's roles, which live messages carry.
        let guild = self.guild_of(channel_id).await?;
        let mut members = HashMap::new();
        let mut missed = Vec::new();
        for mut message in history {
            message.guild_id = guild;
            if let (Some(guild), None) = (guild, message.webhook_id) {
                let member = match members.entry(message.author.id) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(unknown) => {
                        unknown.insert(unless_refused(self.member(guild, message.author.id).await)?.flatten())
                    }
                };
                message.member.clone_from(member);
            }
            missed.push(self.read(&message).await?);
        }
        Ok(missed)
    }

    /// Oldest first.
    async fn history(&self, channel_id: ChannelId, since: i64) -> Result<Vec<wire::Message>, Failure> {
        let mut history = Vec::new();
        let mut after = ids::last_id_before(since);
        for _ in 0..MOST_PAGES {
            let request = Request::get(format!("channels/{channel_id}/messages")).query("limit", Some(PAGE));
            let page: Vec<Value> = self.rest.fetch(&request.query("after", Some(after))).await?;
            // One message that cannot be read does not take the others with it.
            let mut messages: Vec<_> = page.iter().filter_map(|raw| wire::Message::deserialize(raw).ok()).collect();
            messages.retain(|message| message.id.get() > after);
            messages.sort_by_key(|message| message.id);
            let Some(newest) = messages.last() else { return Ok(history) };
            after = newest.id.get();
            history.append(&mut messages);
            if page.len() < PAGE {
                return Ok(history);
            }
        }
        tracing::warn!(channel = %channel_id, read = history.len(), "too much was missed to read it all");
        Ok(history)
    }
}
