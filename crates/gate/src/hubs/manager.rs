//! Telegram's manager bot. A tenant's admin follows a link to it, confirms a new bot, and copies no token.

use postern_chat::{Message, PlatformError, Update};
use postern_policy::{Id, Platform};
use postern_store::{Actor, HOUR, StoreError, now};

use crate::{BotRequest, Gate, GateError, LiveBot, Result, literal, owner_code::random_code};

/// Twenty letters are 99 bits.
const CODE_LENGTH: usize = 20;

impl Gate {
    /// The link that leads, within an hour, to a new Telegram bot of this name.
    pub async fn start_managed_bot(&self, tenant: &str, name: &str, actor: &Actor) -> Result<String> {
        let manager = self.hub(Platform::Telegram).await?.ok_or(GateError::NotFound("manager bot"))?;
        if self.store.bot(tenant, name).await?.is_some() {
            return Err(GateError::Refused(format!("there is a bot `{name}` already; pick another name")));
        }
        self.check_bot_quota(tenant).await?;
        let code = random_code(CODE_LENGTH);
        self.store.expect_managed_bot(tenant, name, (&code, now() + HOUR), actor).await?;
        Ok(format!("https://t.me/{}?start={code}", manager.username))
    }

    pub(super) async fn take_as_manager(&self, manager: &LiveBot, update: &Update) -> Result<()> {
        match update {
            Update::Message(message) if message.event.chat.is_none() && message.event.command.is_some() => {
                self.greet(manager, message).await
            }
            Update::Managed { by, bot } => self.adopt(manager, *by, *bot).await,
            _ => Ok(()),
        }
    }

    async fn greet(&self, manager: &LiveBot, message: &Message) -> Result<()> {
        let words =
            match self.store.claim_managed_bot(message.body.trim(), &message.event.sender.id.to_string()).await? {
                None => "I make bots for Postern. Press **Create a bot** in its dashboard, and follow the new link."
                    .to_owned(),
                Some(wanted) => {
                    let tenant = self.store.tenant(&wanted.tenant_id).await?.ok_or(GateError::NotFound("tenant"))?;
                    let stem: String = wanted.name.chars().filter(char::is_ascii_alphabetic).take(18).collect();
                    let suggested = format!("{stem}p{}_bot", random_code(5).to_ascii_lowercase());
                    format!(
                        "The next bot that you make through me goes to the Postern tenant {}, which will control it. \
                    If that is yours, [create the bot](https://t.me/newbot/{}/{suggested}).",
                        literal(&tenant.name),
                        manager.row.username
                    )
                }
            };
        self.say(manager, &message.address, &words).await
    }

    /// Connects a new bot, or takes a known one's new token. While Telegram is away, the update is taken again.
    async fn adopt(&self, manager: &LiveBot, person: Id, bot: Id) -> Result<()> {
        let Some(wanted) = self.store.settle_managed_bot(&person.to_string(), &bot.to_string()).await? else {
            return Ok(());
        };
        let connected = async {
            if self
                .store
                .bot(&wanted.tenant_id, &wanted.name)
                .await?
                .is_some_and(|known| known.platform_id != bot.to_string())
            {
                return Err(GateError::Refused("another bot has taken its name meanwhile".to_owned()));
            }
            let request = BotRequest {
                platform: Platform::Telegram,
                token: manager.api.managed_token(bot).await?,
                sandbox: false,
                webhook: None,
            };
            self.connect_bot(&wanted.tenant_id, &wanted.name, request, &Actor::named(&wanted.asked_by)).await
        };
        let words = match connected.await {
            Ok(bot) => format!("@{} is connected. The dashboard has the next step.", bot.username),
            Err(
                error
                @ (GateError::Store(StoreError::Database(_)) | GateError::Platform(PlatformError::Unavailable(_))),
            ) => return Err(error),
            Err(error) => {
                self.store
                    .record_incident(&wanted.tenant_id, &wanted.name, "managed_bot_failed", &error.to_string(), 1)
                    .await?;
                format!("I could not connect that bot: {}", literal(&error.to_string()))
            }
        };
        match manager.address_of(person).await {
            Ok(address) => self.say(manager, &address, &words).await,
            Err(_) => Ok(()),
        }
    }
}
