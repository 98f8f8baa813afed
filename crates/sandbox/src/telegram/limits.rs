//! Telegram's flood limits for one bot.

use std::collections::HashMap;

use serde_json::json;

use super::refusal_with;
use crate::{
    Scope,
    clock::{self, Window},
    exchange::{Outcome, Reply},
};

const BURST: i64 = 5;
const REFILL_MS: i64 = 1000;
const GROUP_PER_MINUTE: usize = 20;
const BOT_PER_SECOND: usize = 30;

#[derive(Default)]
pub struct Limits {
    all: Window,
    chats: HashMap<i64, ChatLimit>,
    /// Until when an injected limit holds for a chat, or with no chat for all that the bot does.
    imposed: HashMap<Option<i64>, i64>,
}

#[derive(Default)]
struct ChatLimit {
    /// When the chat's bucket will be full again.
    full_at: i64,
    minute: Window,
}

fn too_many(wait_ms: i64, scope: Scope) -> Reply {
    let seconds = ((wait_ms + 999) / 1000).max(1);
    let reply = refusal_with(429, &format!("retry after {seconds}"), json!({"retry_after": seconds}));
    Reply { limit: Some((seconds as f64, scope)), ..reply }
}

fn scope_of(chat: Option<i64>) -> Scope {
    if chat.is_some() { Scope::User } else { Scope::Global }
}

impl Limits {
    pub fn impose(&mut self, chat: Option<i64>, seconds: f64) -> Reply {
        let wait = seconds.ceil() as i64 * 1000;
        self.imposed.insert(chat, clock::now() + wait);
        too_many(wait, scope_of(chat))
    }

    /// Refuses a request that comes while an injected limit holds.
    pub fn check_imposed(&mut self, chat: Option<i64>) -> Outcome<()> {
        let now = clock::now();
        self.imposed.retain(|_, until| now < *until);
        let holding = [None, chat].into_iter().find_map(|reach| self.imposed.get_key_value(&reach));
        holding.map_or(Ok(()), |(reach, until)| Err(too_many(until - now, scope_of(*reach))))
    }

    /// Counts a message, or refuses it.
    pub fn take(&mut self, chat_id: i64) -> Outcome<()> {
        let now = clock::now();
        let chat = self.chats.entry(chat_id).or_default();
        let per_minute = if chat_id < 0 { GROUP_PER_MINUTE } else { usize::MAX };
        let for_chat = (chat.full_at - (BURST - 1) * REFILL_MS - now).max(chat.minute.wait(per_minute, 60_000));
        let for_bot = self.all.wait(BOT_PER_SECOND, 1000);
        if for_chat > 0 || for_bot > 0 {
            return Err(too_many(for_chat.max(for_bot), scope_of((for_chat > 0).then_some(chat_id))));
        }
        chat.full_at = chat.full_at.max(now) + REFILL_MS;
        chat.minute.count();
        self.all.count();
        Ok(())
    }
}
