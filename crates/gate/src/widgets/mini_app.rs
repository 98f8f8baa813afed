//! Telegram's word on who has started a Mini App: its `initData`, signed with a key that derives from the bot's token.

use std::collections::BTreeMap;

use aws_lc_rs::hmac::{self, HMAC_SHA256, Key};
use postern_policy::{Id, Platform};
use postern_store::now;
use secrecy::ExposeSecret;
use serde::Deserialize;
use url::form_urlencoded;

use super::{Pass, Purpose, Visitor};
use crate::{Gate, LiveBot, Result};

/// How far Telegram's clock may be ahead of ours, in milliseconds.
const CLOCK_SKEW: i64 = 60_000;

#[derive(Deserialize)]
struct User {
    id: u64,
    #[serde(default)]
    first_name: String,
    #[serde(default)]
    last_name: String,
    #[serde(default)]
    username: String,
}

impl Gate {
    /// Who started one of this bot's Mini Apps, if Telegram signed that within the hour.
    pub fn read_launch(&self, bot: &LiveBot, init_data: &str) -> Result<Option<Pass>> {
        let token = self.store.bot_token(&bot.row)?;
        Ok(verified(init_data, token.expose_secret()).filter(|_| bot.platform == Platform::Telegram))
    }
}

fn verified(init_data: &str, token: &str) -> Option<Pass> {
    let mut fields: BTreeMap<_, _> = form_urlencoded::parse(init_data.as_bytes()).collect();
    let hash = hex::decode(&*fields.remove("hash")?).ok()?;
    let lines: Vec<_> = fields.iter().map(|(name, value)| format!("{name}={value}")).collect();
    let secret = hmac::sign(&Key::new(HMAC_SHA256, b"WebAppData"), token.as_bytes());
    hmac::verify(&Key::new(HMAC_SHA256, secret.as_ref()), lines.join("\n").as_bytes(), &hash).ok()?;

    let proved_at = fields.get("auth_date")?.parse::<i64>().ok()?.checked_mul(1000)?;
    let user: User = serde_json::from_str(fields.get("user")?).ok()?;
    let name = format!("{} {}", user.first_name, user.last_name);
    let visitor = Visitor::new(Id::TelegramUser(user.id), &user.username, name.trim());
    let is_fresh = (now() - Purpose::AppForm.life()..now() + CLOCK_SKEW).contains(&proved_at);
    is_fresh.then(|| Pass { proved_at, ..Pass::new(visitor) })
}
