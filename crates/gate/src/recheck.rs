//! Decides again on an admitted message, as its turn starts.

use std::time::Duration;

use chrono::{TimeDelta, Utc};
use postern_policy::{Event, Id, Outcome, Policy, Ruling};
use tokio::time::{Instant, sleep, timeout};

use crate::{
    Gate, LiveBot, Result,
    judge::{Judgement, LOOK_UP_PATIENCE},
};

/// A turn that starts this soon after its message costs no request for roles.
const ROLES_STAY_FRESH: TimeDelta = TimeDelta::seconds(1);
/// How long look-ups that keep failing are tried, and how often.
const PATIENCE: Duration = Duration::from_secs(20);
const RETRY: Duration = Duration::from_secs(2);

/// What the policy says now.
pub struct Rechecked<'p> {
    /// With the inputs that were used.
    pub event: Event,
    pub ruling: Ruling<'p>,
    /// It is refused only as far as is known: a look-up that could admit it has failed.
    pub in_doubt: bool,
}

impl Gate {
    /// Decides on the event of an admitted message, with its sender's present roles and its chat's present id.
    pub async fn recheck<'p>(&self, bot: &LiveBot, policy: &'p Policy, admitted: &Event) -> Result<Rechecked<'p>> {
        let mut admitted = admitted.clone();
        if let Some(chat) = admitted.chat.as_mut().filter(|chat| matches!(chat.id, Id::TelegramChat(_)))
            && !policy.serves(&bot.row.name, chat, None, None)
        {
            let moved_to = self.store.moved_to(&bot.row, &chat.id.to_string()).await?;
            chat.id = moved_to.and_then(|id| id.parse().ok()).unwrap_or(chat.id);
        }
        let started = Instant::now();
        loop {
            let rechecked = self.recheck_once(bot, policy, &admitted).await?;
            if !rechecked.in_doubt || started.elapsed() > PATIENCE {
                return Ok(rechecked);
            }
            sleep(RETRY).await;
        }
    }

    async fn recheck_once<'p>(&self, bot: &LiveBot, policy: &'p Policy, admitted: &Event) -> Result<Rechecked<'p>> {
        let judgement = if admitted.command.is_some() { Judgement::Arrival } else { Judgement::Turn };
        let mut event = admitted.clone();
        let is_stale = event.at.is_none_or(|decided| Utc::now() - decided > ROLES_STAY_FRESH);
        if let Some(guild @ Id::DiscordGuild(_)) = event.chat.as_ref().map(|chat| chat.id).filter(|_| is_stale) {
            let roles = timeout(LOOK_UP_PATIENCE, bot.api.roles(guild, event.sender.id)).await;
            event.sender.roles = roles.ok().and_then(Result::ok);
        }
        let ruling = self.judge(bot, policy, &mut event, judgement, 0).await?;
        let in_doubt = if admits(&ruling) {
            false
        } else if event.sender.roles.is_none() && ruling.wants.is_empty() {
            // The roles that came with the message tell whether roles matter here.
            admits(&self.judge(bot, policy, &mut admitted.clone(), judgement, 0).await?)
        } else {
            !ruling.wants.is_empty()
        };
        Ok(Rechecked { event, ruling, in_doubt })
    }
}

fn admits(ruling: &Ruling<'_>) -> bool {
    matches!(ruling.outcome, Outcome::Answer | Outcome::Command)
}
