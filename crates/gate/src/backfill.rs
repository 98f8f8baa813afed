//! Reads a served Discord channel's past into the chat log, under the rule that holds there now.

use std::{
    collections::{HashMap, hash_map::Entry},
    time::Duration,
};

use postern_chat::{ChannelInfo, PlatformError};
use postern_policy::{Channel, Chat, Id};
use postern_store::{Actor, chat_log};
use tokio::time::timeout;

use crate::{Gate, GateError, LiveBot, Result, judge::Judgement, to_json};

const MOST_MESSAGES: usize = 2_000;
const LONGEST_FETCH: Duration = Duration::from_secs(120);

impl Gate {
    /// Replaces what was backfilled of a channel, and says how many messages can now be searched.
    pub async fn backfill(&self, bot: &LiveBot, channel: Id, actor: &Actor) -> Result<usize> {
        let head = self.head(&bot.row.tenant_id).await?;
        let (policy, (chat, known)) = (head.policy()?, self.guild_channel(bot, channel).await?);
        if !policy.serves(&bot.row.name, &chat, Some(&known), None) {
            return Err(GateError::Refused("that channel is not served".to_owned()));
        }
        let slow = |_| PlatformError::Unavailable("reading the channel took too long".to_owned());
        let past = timeout(LONGEST_FETCH, bot.api.past(channel, MOST_MESSAGES)).await.map_err(slow)??;
        let (mut rulings, mut entries) = (HashMap::new(), Vec::new());
        for message in &past {
            let sender = message.event.sender.id;
            if let Entry::Vacant(unjudged) = rulings.entry(sender) {
                unjudged.insert(self.judge(bot, policy, &mut message.event.clone(), Judgement::Turn, 0).await?);
            }
            let Some((ruling, at)) = rulings.get(&sender).zip(message.event.at) else { continue };
            let entry = self.entry_of(bot, message, ruling).await?.filter(|entry| entry.text.is_some());
            entries.extend(entry.map(|entry| chat_log::Model { at: at.timestamp_millis(), ..entry }));
        }
        let bytes = entries.iter().flat_map(|entry| &entry.text).map(String::len).sum();
        self.check_storage_quota(&bot.row.tenant_id, bytes).await?;
        let count = entries.len();
        self.replace_backfill(bot, channel, entries, actor).await.map(|()| count)
    }

    /// Takes what was backfilled of a channel out of the chat log.
    pub async fn drop_backfill(&self, bot: &LiveBot, channel: Id, actor: &Actor) -> Result<()> {
        self.replace_backfill(bot, channel, Vec::new(), actor).await
    }

    async fn replace_backfill(
        &self,
        bot: &LiveBot,
        channel: Id,
        entries: Vec<chat_log::Model>,
        actor: &Actor,
    ) -> Result<()> {
        let Id::DiscordChannel(number) = channel else { return Err(only_discord()) };
        let conversation = to_json(&postern_chat::Address { place: number.to_string(), topic: None });
        // A message that waits to be logged must get its own place in the log first.
        self.flush_chat_log().await?;
        Ok(self.store.backfill(&bot.row, (&channel.to_string(), &conversation), entries, actor).await?)
    }

    async fn guild_channel(&self, bot: &LiveBot, id: Id) -> Result<(Chat, Channel)> {
        let found = self.store.chats(&bot.row).await?.into_iter().filter(|chat| chat.present).find_map(|chat| {
            let channels: Vec<ChannelInfo> = serde_json::from_str(chat.channels.as_ref()?).ok()?;
            let name = channels.into_iter().find(|channel| channel.id == id)?.name;
            Some((Chat { name: chat.name, ..Chat::new(chat.chat.parse().ok()?) }, Channel { id, name }))
        });
        found.filter(|_| matches!(id, Id::DiscordChannel(_))).ok_or_else(only_discord)
    }
}

fn only_discord() -> GateError {
    GateError::Refused("only a text channel of one of this bot's Discord servers has a past to read".to_owned())
}
