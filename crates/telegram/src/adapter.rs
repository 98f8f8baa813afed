//! Telegram at one origin.

use std::sync::Arc;

use async_trait::async_trait;
use postern_chat::{Adapter, Bot, Identity, Inspection, PlatformError, SetupError, kit::Transport};
use postern_cluster::Cluster;
use postern_policy::Id;
use secrecy::{ExposeSecret, SecretString};
use teloxide::payloads::GetMe;
use url::Url;

use crate::{account::Account, api::Failure, bot::TelegramBot, ephemeral::Support, findings, wire::User};

/// Where Telegram's own Bot API is.
pub const DEFAULT_ORIGIN: &str = "https://api.telegram.org";

/// The Telegram adapter.
pub struct Telegram {
    transport: Arc<Transport>,
    ephemerals: Arc<Support>,
}

impl Telegram {
    /// An adapter that sends every request to `origin`.
    pub fn new(origin: Url, cluster: Arc<dyn Cluster>) -> Result<Self, SetupError> {
        Ok(Self { transport: Arc::new(Transport::new(origin, cluster)?), ephemerals: Arc::default() })
    }

    fn account(&self, identity: Identity, token: &SecretString) -> Account {
        Account::new(self.transport.clone(), self.ephemerals.clone(), identity, token)
    }
}

#[async_trait]
impl Adapter for Telegram {
    async fn inspect(&self, token: &SecretString) -> Result<Inspection, PlatformError> {
        // A token starts with its bot's id, which names the pauses that a 429 demands.
        let claimed = token.expose_secret().trim().split(':').next().and_then(|id| id.parse().ok()).unwrap_or(0);
        let identity = Identity { id: Id::TelegramUser(claimed), username: String::new() };
        let bot = self.account(identity, token);
        let me: User = match bot.call("me", &GetMe::new()).await {
            // That is Telegram's answer to text that is not shaped like a token.
            Err(Failure::Refused { status: 404, .. }) => return Err(PlatformError::BadToken),
            outcome => outcome?,
        };
        let webhook = bot.webhook_info().await?.filter(|info| !info.url.is_empty());
        let is_private = me.can_read_all_group_messages == Some(false);
        let findings = [
            webhook.map(|info| findings::foreign_webhook(Some(&info.url))),
            is_private.then(findings::privacy_mode),
            (me.can_join_groups == Some(false)).then(findings::groups_off),
        ];
        let username = me.username.unwrap_or_default();
        Ok(Inspection {
            invite_url: format!("https://t.me/{username}?startgroup=true"),
            identity: Identity { id: Id::TelegramUser(me.id), username },
            shards: 1,
            hears_everything: !is_private,
            findings: findings.into_iter().flatten().collect(),
        })
    }

    fn bot(&self, identity: Identity, token: SecretString) -> Arc<dyn Bot> {
        Arc::new(TelegramBot(Arc::new(self.account(identity, &token))))
    }
}
