//! Bots.

use reqwest::Method;

use super::{Result, TenantClient};
use crate::{Bot, BotChat, BotSettings, ChatFilter, OwnerCode, OwnerCodeStatus, Page, Paging};

impl TenantClient {
    /// The tenant's bots.
    pub async fn bots(&self) -> Result<Vec<Bot>> {
        self.call(Method::GET, &["bots"]).items().await
    }

    /// One bot.
    pub async fn bot(&self, name: &str) -> Result<Bot> {
        self.call(Method::GET, &["bots", name]).read().await
    }

    /// Checks a token and connects its bot.
    pub async fn put_bot(&self, name: &str, settings: &BotSettings) -> Result<Bot> {
        self.call(Method::PUT, &["bots", name]).json(settings).read().await
    }

    /// Disconnects a bot and erases its token.
    pub async fn delete_bot(&self, name: &str) -> Result<()> {
        self.call(Method::DELETE, &["bots", name]).done().await
    }

    /// Checks a bot's settings on its platform again, and reconnects it.
    pub async fn restart_bot(&self, name: &str) -> Result<Bot> {
        self.call(Method::POST, &["bots", name, "restart"]).read().await
    }

    /// Removes a webhook that another program left on a Telegram bot.
    pub async fn remove_bot_webhook(&self, name: &str) -> Result<Bot> {
        self.call(Method::DELETE, &["bots", name, "webhook"]).read().await
    }

    /// The chats that a bot is in.
    pub async fn bot_chats(&self, name: &str) -> Result<Vec<BotChat>> {
        self.call(Method::GET, &["bots", name, "chats"]).items().await
    }

    /// A page of the chats that a bot is in.
    pub async fn bot_chats_page(&self, name: &str, filter: &ChatFilter, paging: &Paging) -> Result<Page<BotChat>> {
        self.call(Method::GET, &["bots", name, "chats"]).query(filter).query(paging).read().await
    }

    /// Makes a code that turns its sender into an owner. It replaces the bot's last one.
    pub async fn create_owner_code(&self, name: &str) -> Result<OwnerCode> {
        self.call(Method::POST, &["bots", name, "owner-code"]).read().await
    }

    /// What became of the bot's latest owner code, if it has had one.
    pub async fn owner_code(&self, name: &str) -> Result<Option<OwnerCodeStatus>> {
        self.call(Method::GET, &["bots", name, "owner-code"]).optional().await
    }
}
