//! The installation's own bots: one on Discord that tenants share, and one on Telegram that makes bots for them.

mod fenced;
mod manager;
mod routing;
mod share;

use postern_chat::{ChatInfo, ChatKind, Update};
use postern_policy::{Id, Platform};
use postern_store::{
    Actor, bots,
    hubs::{BoundGuild, TENANT},
};
use secrecy::SecretString;

pub(crate) use self::fenced::Fenced;
pub use self::routing::CHOOSE;
use crate::{BotRequest, Gate, GateError, Result};

/// What a tenant's handle on the shared bot is called in its policy, unless that name is taken.
const HANDLE_NAMES: [&str; 3] = ["postern", "postern-shared", "postern-shared-bot"];

impl Gate {
    /// Connects the installation's bot on a platform, or gives it a new token.
    pub async fn set_hub(&self, platform: Platform, token: SecretString) -> Result<()> {
        self.store.ensure_hub_tenant().await?;
        let (request, staff) =
            (BotRequest { platform, token, sandbox: false, webhook: Some(false) }, Actor::staff("settings"));
        let hub = self.connect_bot(TENANT, platform.as_str(), request, &staff).await?;
        for handle in if platform == Platform::Discord { self.store.handles(None).await? } else { Vec::new() } {
            if !self.store.have_same_token(&hub, &handle)? {
                self.put_handle(&hub, &handle.tenant_id, &handle.name, &staff).await?;
            }
        }
        Ok(())
    }

    /// The installation's bot on a platform, if it has one.
    pub async fn hub(&self, platform: Platform) -> Result<Option<bots::Model>> {
        Ok(self.store.bot(TENANT, platform.as_str()).await?)
    }

    /// Gives a guild to the tenant that has just installed the shared bot there. Only Discord's own word may name it.
    pub async fn bind_guild(&self, tenant: &str, guild: Id, name: &str, actor: &Actor) -> Result<bots::Model> {
        let hub = self.hub(Platform::Discord).await?.ok_or(GateError::NotFound("shared bot"))?;
        let (key, bots) = (guild.to_string(), self.store.bots(tenant).await?);
        let handle = match bots.iter().find(|bot| bot.is_shared()) {
            Some(handle) => handle.clone(),
            None => {
                self.check_bot_quota(tenant).await?;
                let head = self.head(tenant).await?;
                let is_telegrams =
                    |name: &str| head.policy().is_ok_and(|policy| policy.platform_of(name) == Some(Platform::Telegram));
                let free = HANDLE_NAMES
                    .into_iter()
                    .find(|name| !is_telegrams(name) && bots.iter().all(|bot| bot.name != *name));
                let taken = || GateError::Refused(format!("the shared bot needs the name `{}`", HANDLE_NAMES[0]));
                self.put_handle(&hub, tenant, free.ok_or_else(taken)?, actor).await?
            }
        };
        if let Some(former) = self.store.bound_guild(&key).await?.filter(|bound| bound.tenant_id != tenant) {
            self.release_guild(&former, &Actor::named("Postern")).await?;
            if let Some(bot) = self.store.bot_by_id(&former.bot_id).await? {
                let news =
                    format!("someone who manages {} ({key}) installed the shared bot for another tenant", former.name);
                self.note_incident(&self.live_bot(bot)?, "guild_taken", &news);
            }
        }
        if !self.store.bind_guild(&handle, &key, name, actor).await? {
            return Err(GateError::Busy);
        }
        // The bot joined, and heard of the guild, before anyone knew whose it is.
        let heard = self.store.chat(&hub, &key).await?;
        let chat = ChatInfo {
            id: guild,
            name: name.to_owned(),
            kind: ChatKind::Guild,
            added_by: None,
            bot_is_admin: None,
            size: heard.as_ref().and_then(|heard| heard.size?.try_into().ok()),
            channels: heard.and_then(|heard| serde_json::from_str(&heard.channels?).ok()),
        };
        let bot = self.live_bot(handle.clone())?;
        self.head(tenant).await?;
        self.take_news(&bot, &Update::Chat(chat)).await?;
        Ok(handle)
    }

    /// A tenant gives a guild up, and the shared bot leaves it.
    pub async fn unbind_guild(&self, tenant: &str, guild: Id, actor: &Actor) -> Result<()> {
        let bound = self.store.bound_guild(&guild.to_string()).await?.filter(|bound| bound.tenant_id == tenant);
        self.release_guild(&bound.ok_or(GateError::NotFound("guild"))?, actor).await?;
        if let Some(hub) = self.hub(Platform::Discord).await?
            && let Err(error) = self.live_bot(hub)?.api.leave(guild).await
        {
            tracing::warn!(%error, "the shared bot is still in a guild that is nobody's");
        }
        Ok(())
    }

    async fn release_guild(&self, bound: &BoundGuild, actor: &Actor) -> Result<()> {
        for task in self.store.unbind_guild(bound, actor).await? {
            self.stop_task(&task, actor).await?;
        }
        self.fleet_changed(&bound.tenant_id).await;
        Ok(())
    }

    async fn put_handle(&self, hub: &bots::Model, tenant: &str, name: &str, actor: &Actor) -> Result<bots::Model> {
        let checked = bots::Checked {
            platform: hub.platform.clone(),
            platform_id: format!("{}/{tenant}", hub.platform_id),
            username: hub.username.clone(),
            sandbox: false,
            token: self.store.bot_token(hub)?,
            webhook: false,
            hears_everything: hub.hears_everything,
            invite_url: String::new(),
            findings: "[]".to_owned(),
            shards: 1,
        };
        let handle = self.store.put_bot(tenant, name, checked, actor).await?;
        self.fleet_changed(tenant).await;
        Ok(handle)
    }
}
