//! Keeps the chat log. Lines gather in memory and are written in batches, in order.

use parking_lot::Mutex;
use postern_chat::{Address, Message};
use postern_policy::{Reason, Ruling, Tier, document::ContextFrom};
use postern_store::{
    chat_log::{self, Change, Key},
    now,
};

use crate::{Gate, LiveBot, Result, judge::Judgement, to_json};

/// While the database is away, lines past this many are left out.
const MOST_WAITING: usize = 50_000;

#[derive(Default)]
pub(crate) struct ChatLog {
    unwritten: Mutex<Vec<Change>>,
    writing: tokio::sync::Mutex<()>,
}

impl Gate {
    /// Adds a change to the next batch.
    pub fn log_chat(&self, change: Change) {
        let mut unwritten = self.chat_log.unwritten.lock();
        if unwritten.len() < MOST_WAITING || !matches!(change, Change::Add(_)) {
            unwritten.push(change);
        }
    }

    /// Writes the changes that have gathered. After an error they wait for the next call.
    pub async fn flush_chat_log(&self) -> Result<()> {
        let _writing = self.chat_log.writing.lock().await;
        // They stay until they are written, since this call may be dropped.
        let batch = self.chat_log.unwritten.lock().clone();
        if !batch.is_empty() {
            self.store.change_chat_log(&batch).await?;
            self.chat_log.unwritten.lock().drain(..batch.len());
        }
        Ok(())
    }

    /// Writes the batch if a turn in this conversation would otherwise miss part of it.
    pub async fn settle_chat_log(&self, conversation: &str) -> Result<()> {
        let matters = |change: &Change| match change {
            Change::Add(entry) => entry.overheard && entry.conversation == conversation,
            Change::Edit { key, .. } | Change::Delete(key) => key.conversation == conversation,
            Change::Sent(..) => false,
        };
        let is_behind = self.chat_log.unwritten.lock().iter().any(matters);
        if is_behind { self.flush_chat_log().await } else { Ok(()) }
    }

    /// Logs a message if its place is served. `overheard` says that it starts no turn.
    pub(crate) async fn hear(
        &self,
        bot: &LiveBot,
        message: &Message,
        ruling: &Ruling<'_>,
        overheard: bool,
    ) -> Result<()> {
        if let Some(entry) = self.entry_of(bot, message, ruling).await? {
            self.log_chat(Change::Add(Box::new(chat_log::Model { overheard, ..entry })));
        }
        Ok(())
    }

    /// What the log keeps of a message, if anything.
    pub(crate) async fn entry_of(
        &self,
        bot: &LiveBot,
        message: &Message,
        ruling: &Ruling<'_>,
    ) -> Result<Option<chat_log::Model>> {
        let event = &message.event;
        let Some(chat) = event.chat.as_ref().filter(|_| event.command.is_none() && is_served(ruling)) else {
            return Ok(None);
        };
        let thread = event.thread.as_ref().map(|thread| thread.id);
        if !bot.head.get().policy()?.serves(&bot.row.name, chat, event.channel.as_ref(), thread) {
            return Ok(None);
        }
        let (tier, is_seen) = self.standing(bot, message, ruling).await?;
        Ok(Some(chat_log::Model {
            channel: event.channel.as_ref().map(|channel| channel.id.to_string()),
            sender: event.sender.id.to_string(),
            username: event.sender.name.clone(),
            name: message.display_name.clone(),
            tier: tier.to_owned(),
            text: is_seen.then(|| message.body.clone()),
            ..bot.own_line(chat.id.to_string(), &to_json(&message.address), &event.message_id, "")
        }))
    }

    /// An edit starts no turn. New text that the agent may not see counts as a deletion.
    pub(crate) async fn hear_edit(&self, bot: &LiveBot, message: &Message) -> Result<()> {
        let (head, mut event) = (bot.head.get(), message.event.clone());
        let ruling = self.judge(bot, head.policy()?, &mut event, Judgement::Turn, 0).await?;
        let (tier, is_seen) = self.standing(bot, message, &ruling).await?;
        let key = bot.key_of(&message.address, &event.message_id);
        self.log_chat(match is_seen && is_served(&ruling) {
            true => Change::Edit { key, text: message.body.clone(), line: line_of(message, tier) },
            false => Change::Delete(key),
        });
        Ok(())
    }

    /// The sender's tier for the log, and whether the rule lets the agent see what they write.
    async fn standing(&self, bot: &LiveBot, message: &Message, ruling: &Ruling<'_>) -> Result<(&'static str, bool)> {
        let (sender, context) = (&message.event.sender, ruling.rule.context());
        if sender.bot && ruling.tier < Tier::Member {
            let id = sender.id.to_string();
            if self.store.bots(&bot.row.tenant_id).await?.iter().any(|peer| peer.user_id() == id) {
                return Ok(("peer", context.peers));
            }
        }
        let tier = if sender.bot && ruling.tier >= Tier::Member { "member bot" } else { ruling.tier.as_str() };
        Ok((tier, ruling.tier >= Tier::Member || context.from == ContextFrom::All))
    }
}

impl LiveBot {
    /// Names one of this bot's messages in the log.
    pub fn key_of(&self, address: &Address, message: &str) -> Key {
        Key { bot_id: self.row.id.clone(), conversation: to_json(address), message: message.to_owned() }
    }

    /// The log's entry for something that this bot says.
    pub fn own_line(&self, chat: String, conversation: &str, message: &str, text: &str) -> chat_log::Model {
        chat_log::Model {
            seq: 0,
            tenant_id: self.row.tenant_id.clone(),
            bot_id: self.row.id.clone(),
            chat,
            channel: None,
            conversation: conversation.to_owned(),
            message: message.to_owned(),
            sender: self.row.user_id().to_owned(),
            username: self.row.username.clone(),
            name: self.row.username.clone(),
            tier: "bot".to_owned(),
            text: Some(text.to_owned()),
            overheard: false,
            edited: false,
            deleted: false,
            sources: None,
            at: now(),
        }
    }
}

fn is_served(ruling: &Ruling<'_>) -> bool {
    use Reason::{Blocked, ChannelNotListed, Disabled, HookError, NotServed};
    !matches!(ruling.reason, Some(Blocked | HookError | Disabled | ChannelNotListed | NotServed))
}

/// A message as a model reads it. In a group it starts with its sender.
pub fn line_of(message: &Message, tier: &str) -> String {
    let (event, body) = (&message.event, if message.body.trim().is_empty() { "(no text)" } else { &message.body });
    match event.chat {
        Some(_) => spoken_line(&message.display_name, &event.sender.id.to_string(), tier, &event.message_id, body),
        None => body.to_owned(),
    }
}

/// Neither a name nor a text can start a line, so neither can pass for another sender.
pub fn spoken_line(name: &str, sender: &str, tier: &str, message: &str, text: &str) -> String {
    let name = name.replace(|c: char| crate::is_hidden(c) || "[]():".contains(c), " ");
    let text = text.replace("\r\n", "\n").replace(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'], "\n  ");
    format!("[{tier}, message {message}] {} ({sender}): {text}", name.trim())
}
