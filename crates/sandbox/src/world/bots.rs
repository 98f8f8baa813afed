//! Adding bots, setting them up, and making things go wrong for them.

use serde::{Deserialize, Serialize};

use crate::{
    Bot, Disruption, Fault, Platform, World,
    error::{Result, require},
    state::vacant,
    telegram::{self, managed::Management},
};

/// What a bot's developer, or its platform, can set. `None` leaves a setting as it is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BotSettings {
    /// Discord: whether the Message Content intent is enabled.
    pub message_content: Option<bool>,
    /// Discord: whether the Server Members intent is enabled.
    pub server_members: Option<bool>,
    /// Discord: the fewest shards that it accepts. Sessions with fewer are closed with 4011.
    pub shards: Option<u32>,
    /// Discord: how many identifies it accepts in five seconds.
    pub max_concurrency: Option<u32>,
    /// Discord: how many identifies remain before the token is reset.
    pub identifies_left: Option<u32>,
    /// Discord: the heartbeat interval at the gateway URLs that it hands out from now on.
    pub heartbeat_ms: Option<u32>,
    /// Telegram: whether the bot hears only commands and replies in groups.
    /// Turning it off changes nothing in a group until the bot is added there again.
    pub privacy_mode: Option<bool>,
    /// Telegram: the URL of a webhook that another program set. It is never called.
    pub foreign_webhook: Option<String>,
    /// Telegram: whether its server knows ephemeral messages. One that does not posts them for all to see.
    pub ephemeral: Option<bool>,
    /// Telegram: whether people can create bots for it to manage.
    pub can_manage_bots: Option<bool>,
}

impl World {
    /// Adds a bot with the username `<name>_bot`, in no chat.
    pub fn add_bot(&self, name: &str, platform: Platform) -> Result<Bot> {
        let mut state = self.lock();
        vacant(&state.users, name)?;
        let ordinary = state.seed.is_ordinary();
        let bot = state.add_user(name, &format!("{name}_bot"), Some(platform), ordinary);
        Ok(state.describe_bot(&bot, platform))
    }

    /// Has a person create a Telegram bot for `manager`, which is told of it.
    pub fn create_managed_bot(&self, manager: &str, person: &str, name: &str) -> Result<Bot> {
        let management = {
            let mut state = self.lock();
            let ((bot, _), owner) = (state.bot(manager)?, state.person(person)?);
            require(state.telegram_account(&bot).can_manage_bots, format!("`{manager}` cannot manage bots"))?;
            Management { manager: bot, owner }
        };
        let created = self.add_bot(name, Platform::Telegram)?;
        let state = &mut *self.lock();
        let bot = state.user(name)?;
        state.telegram_account(&bot).management = Some(management);
        telegram::managed::announce(state, &bot);
        Ok(created)
    }

    /// Connects a bot to a person's Telegram account, or switches that off, and gives the connection's id.
    /// Their chats are then the places `business-<person>-<counterpart>`.
    pub fn connect_business(&self, bot: &str, person: &str, enabled: bool) -> Result<String> {
        let state = &mut *self.lock();
        let ((bot, platform), owner) = (state.bot(bot)?, state.person(person)?);
        require(platform == Platform::Telegram, "only a Telegram bot has business connections")?;
        Ok(telegram::business::connect(state, bot, owner, enabled))
    }

    /// Changes the settings that apply to the bot's platform.
    pub fn configure(&self, bot: &str, settings: BotSettings) -> Result<()> {
        let counts = [settings.shards, settings.max_concurrency, settings.heartbeat_ms];
        require(!counts.contains(&Some(0)), "`shards`, `max_concurrency` and `heartbeat_ms` are at least 1")?;
        let mut state = self.lock();
        match state.bot(bot)? {
            (bot, Platform::Discord) => state.discord_account(&bot).configure(&settings),
            (bot, Platform::Telegram) => {
                let joined = state.chats.values().filter(|chat| chat.standing(&bot).is_in());
                let joined = joined.map(|chat| chat.name.clone()).collect();
                state.telegram_account(&bot).configure(settings, joined);
            }
        }
        Ok(())
    }

    /// Makes the bot's token useless, and returns the bot with its new one.
    pub fn revoke_token(&self, bot: &str) -> Result<Bot> {
        let mut state = self.lock();
        let (bot, platform) = state.bot(bot)?;
        state.revoke(&bot);
        Ok(state.describe_bot(&bot, platform))
    }

    /// Adds a fault.
    pub fn inject(&self, fault: Fault) -> Result<()> {
        let mut state = self.lock();
        fault.victim().map(|bot| state.bot(bot)).transpose()?;
        state.faults.add(fault)
    }

    /// Removes every fault. Waits that were asked for still have to pass.
    pub fn clear_faults(&self) {
        self.lock().faults = Default::default();
    }

    /// Does something to the bot's connections, now.
    pub fn disrupt(&self, bot: &str, disruption: Disruption) -> Result<()> {
        let mut state = self.lock();
        let (user, platform) = state.bot(bot)?;
        let fits = (platform == Platform::Telegram) == (disruption == Disruption::RestartUpdateIds);
        require(fits, format!("`{disruption:?}` cannot happen on the platform of `{bot}`"))?;
        match platform {
            Platform::Discord => state.discord_account(&user).disrupt(disruption),
            Platform::Telegram => state.telegram_account(&user).restart_update_ids(),
        }
        Ok(())
    }
}
