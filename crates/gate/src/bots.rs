//! Connecting bots, and handles on them.

use std::{sync::Arc, time::Duration};

use postern_chat::{Adapter, Bot, Delivery, Identity, Webhook};
use postern_cluster::Notice;
use postern_policy::{Id, Platform};
use postern_store::{Actor, bots};
use secrecy::{ExposeSecret, SecretString};
use tokio::time::{Instant, sleep};

use crate::{Gate, GateError, Head, MOST_SHARDS, Result, hubs::Fenced, names::Names, to_json};

/// The status of a bot whose tenant's head revision does not compile.
pub const POLICY_UNREADABLE: &str = "policy_unreadable";

const SWAP_PATIENCE: Duration = Duration::from_secs(5);

/// A bot to connect.
pub struct BotRequest {
    pub platform: Platform,
    pub token: SecretString,
    pub sandbox: bool,
    /// Whether Telegram is to post its updates. `None` keeps a saved bot's way; a new one polls.
    pub webhook: Option<bool>,
}

/// A stored bot, with the way to its platform and its tenant's policy.
pub struct LiveBot {
    pub row: bots::Model,
    pub platform: Platform,
    pub api: Arc<dyn Bot>,
    pub head: Arc<Head>,
    pub(crate) names: Names,
}

impl LiveBot {
    /// Its own user id.
    pub fn id(&self) -> Result<Id> {
        Ok(identity(&self.row)?.id)
    }

    /// Whether it is one of the installation's own bots.
    pub fn is_hub(&self) -> bool {
        self.row.tenant_id == postern_store::hubs::TENANT
    }
}

impl Gate {
    /// Checks a token with its platform, saves the bot, and has a worker connect it.
    pub async fn connect_bot(
        &self,
        tenant: &str,
        name: &str,
        request: BotRequest,
        actor: &Actor,
    ) -> Result<bots::Model> {
        let BotRequest { platform, token, sandbox, webhook } = request;
        let saved = self.store.bot(tenant, name).await?;
        match &saved {
            Some(saved) if saved.is_shared() => {
                return Err(GateError::Refused(format!("`{name}` is the shared bot, which takes no token")));
            }
            None if tenant != postern_store::hubs::TENANT => self.check_bot_quota(tenant).await?,
            _ => {}
        }
        let head = self.head(tenant).await?;
        let in_policy = head.policy().ok().and_then(|policy| policy.platform_of(name)).map(Platform::as_str);
        let mut known = in_policy.into_iter().chain(saved.as_ref().map(|saved| saved.platform.as_str()));
        if let Some(other) = known.find(|other| *other != platform.as_str()) {
            return Err(GateError::Refused(format!("`{name}` is already the name of a {other} bot; pick another")));
        }
        if webhook == Some(true) && (platform != Platform::Telegram || sandbox || self.public_url.is_none()) {
            let reason = "webhooks are for Telegram bots, on an installation that has a public URL";
            return Err(GateError::Refused(reason.to_owned()));
        }
        let token = SecretString::from(token.expose_secret().trim());
        let found = self.adapter(platform, sandbox)?.inspect(&token).await?;
        if let Some(former) = saved.as_ref().filter(|saved| saved.platform_id != found.identity.id.to_string()) {
            self.wait_until_idle(former).await?;
        }
        let webhook = webhook.unwrap_or(saved.as_ref().is_some_and(bots::Model::uses_webhook));
        let mut findings = found.findings;
        // Our own webhook is no leftover.
        findings.retain(|finding| {
            !(saved.as_ref().is_some_and(bots::Model::uses_webhook) && finding.code.contains("webhook"))
        });
        let checked = bots::Checked {
            platform: platform.as_str().to_owned(),
            platform_id: found.identity.id.to_string(),
            username: found.identity.username,
            sandbox,
            token,
            webhook,
            hears_everything: found.hears_everything,
            invite_url: found.invite_url,
            findings: to_json(&findings),
            shards: found.shards.min(MOST_SHARDS),
        };
        let bot = self.store.put_bot(tenant, name, checked, actor).await?;
        self.fleet_changed(tenant).await;
        Ok(bot)
    }

    /// Checks a saved bot's token and settings again. A bot that was parked, or whose settings changed, reconnects.
    pub async fn recheck_bot(&self, bot: &bots::Model, actor: &Actor) -> Result<bots::Model> {
        if bot.is_shared() {
            return Ok(bot.clone());
        }
        let token = self.store.bot_token(bot)?;
        let request = BotRequest { platform: identity(bot)?.id.platform(), token, sandbox: bot.sandbox, webhook: None };
        self.connect_bot(&bot.tenant_id, &bot.name, request, actor).await
    }

    /// Removes the webhook that keeps a bot's updates from us, and connects it again.
    pub async fn remove_webhook(&self, bot: &bots::Model, actor: &Actor) -> Result<bots::Model> {
        self.live_bot(bot.clone())?.api.remove_webhook().await?;
        self.store.record_audit(actor.did(Some(&bot.tenant_id), "bot.remove_webhook", &bot.name, "")).await?;
        let bot = self.recheck_bot(bot, actor).await?;
        self.restart_slots(&bot, None, actor).await?;
        Ok(bot)
    }

    /// Disconnects a bot and deletes its token and conversations.
    pub async fn remove_bot(&self, tenant: &str, name: &str, actor: &Actor) -> Result<()> {
        let bot = self.store.bot(tenant, name).await?.ok_or(GateError::NotFound("bot"))?;
        self.store.delete_bot(tenant, name, actor).await?;
        self.fleet_changed(tenant).await;
        if bot.uses_webhook()
            && let Err(error) = self.live_bot(bot)?.api.remove_webhook().await
        {
            tracing::warn!(tenant, bot = name, %error, "the webhook of a removed bot is still set");
        }
        Ok(())
    }

    /// A handle on a stored bot. Call [`Gate::head`] before it decides anything.
    pub fn live_bot(&self, row: bots::Model) -> Result<LiveBot> {
        let identity = identity(&row)?;
        let platform = identity.id.platform();
        let api = self.adapter(platform, row.sandbox)?.bot(identity, self.store.bot_token(&row)?);
        let api = if row.is_shared() { Arc::new(Fenced::new(self, &row, api)) } else { api };
        Ok(self.live_bot_on(row, platform, api))
    }

    pub(crate) fn live_bot_on(&self, row: bots::Model, platform: Platform, api: Arc<dyn Bot>) -> LiveBot {
        LiveBot { head: self.heads.of(&row.tenant_id), row, platform, api, names: Names::default() }
    }

    /// How a bot's updates are to arrive. Without a public URL it polls, whatever was saved.
    pub fn delivery(&self, bot: &bots::Model) -> Result<Delivery> {
        let url =
            self.public_url.as_ref().and_then(|origin| origin.join(&format!("/webhooks/telegram/{}", bot.id)).ok());
        Ok(match (url, self.store.bot_webhook_secret(bot)?) {
            (Some(url), Some(secret)) => Delivery::Push(Webhook { url: url.into(), secret }),
            _ => Delivery::Pull,
        })
    }

    pub(crate) async fn fleet_changed(&self, tenant: &str) {
        self.cluster.publish(Notice::Fleet).await;
        self.cluster.publish(Notice::Bots { tenant: tenant.to_owned() }).await;
    }

    /// Another bot can't send the answers that this one still owes.
    async fn wait_until_idle(&self, bot: &bots::Model) -> Result<()> {
        let started = Instant::now();
        while self.store.has_work(&bot.id).await? {
            if started.elapsed() > SWAP_PATIENCE {
                let fix = "try again in a moment, or remove it first, which drops those answers";
                return Err(GateError::Refused(format!(
                    "this is another bot's token, and @{} is still answering; {fix}",
                    bot.username
                )));
            }
            sleep(Duration::from_millis(100)).await;
        }
        Ok(())
    }

    pub(crate) fn adapter(&self, platform: Platform, sandbox: bool) -> Result<&dyn Adapter> {
        let adapters = match &self.sandbox {
            _ if !sandbox => &self.adapters,
            Some(link) => &link.adapters,
            None => return Err(GateError::Refused("this installation has no sandbox".to_owned())),
        };
        Ok(adapters.get(platform))
    }
}

pub(crate) fn identity(bot: &bots::Model) -> Result<Identity> {
    let id = bot.user_id().parse().map_err(|_| GateError::NotFound("platform"))?;
    Ok(Identity { id, username: bot.username.clone() })
}
