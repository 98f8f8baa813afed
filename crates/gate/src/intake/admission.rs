//! Puts a message to the policy, and adds what only the gate can know.

use std::time::Duration;

use postern_chat::Message;
use postern_cluster::{Budget, Rate};
use postern_policy::{Outcome, Policy, Ruling, TaskMode, Tier};
use tokio::time::timeout;

use crate::{
    Gate, LiveBot, Options, Result,
    judge::{Judgement, LOOK_UP_PATIENCE},
    to_json,
};

/// The parts of an album arrive within this time.
const ALBUM: Duration = Duration::from_secs(30);
/// What is remembered of its first part's options.
const EPHEMERAL: u64 = 1;
const ASKS: u64 = 2;
/// How often other bots are answered in one conversation until a person speaks there.
const BOT_TURNS: [Rate; 2] = [
    Rate::Window { limit: 6, per: Duration::from_secs(600) },
    Rate::Window { limit: 30, per: Duration::from_hours(24) },
];

/// What the policy says of a message.
pub(super) struct Admission<'p> {
    pub(super) ruling: Ruling<'p>,
    pub(super) options: Result<Options, &'static str>,
    /// It is a further part of an album that has its turn already.
    pub(super) continues_album: bool,
    /// It came as a command, even if it now counts as a message.
    pub(super) was_command: bool,
}

impl Gate {
    /// Judges a message. `talk` and `steer` lose their options, and are held to the limits of a turn.
    pub(super) async fn admit<'p>(
        &self,
        bot: &LiveBot,
        policy: &'p Policy,
        message: &mut Message,
        is_native: bool,
        pending: u32,
    ) -> Result<Admission<'p>> {
        let album = message
            .extras
            .album
            .as_ref()
            .map(|album| format!("album:{}:{}:{album}", bot.row.id, message.event.sender.id));
        let first_part = match &album {
            Some(album) => self.cluster.count(album).await,
            None => None,
        };
        let (continues_album, flags) = (first_part.is_some(), first_part.unwrap_or_default());
        let was_command = message.event.command.is_some();
        let judgement = if continues_album { Judgement::Turn } else { Judgement::Arrival };
        let mut ruling = self.judge(bot, policy, &mut message.event, judgement, pending).await?;
        let approval_mode = (flags & ASKS != 0).then_some(TaskMode::Ask);
        let mut options = Ok(Options { ephemeral: flags & EPHEMERAL != 0, approval_mode, ..Options::default() });
        if ruling.outcome == Outcome::Command && matches!(message.event.command.as_deref(), Some("talk" | "steer")) {
            options = Options::take_from(message, is_native);
            let event = &mut message.event;
            if options.as_ref().is_ok_and(|options| options.task_id.is_some()) {
                event.command = Some("steer".to_owned());
                ruling = self.judge(bot, policy, event, Judgement::Arrival, pending).await?;
            }
            if event.command.take_if(|command| command == "talk").is_some() {
                // Whoever may run `talk` has addressed the bot.
                event.mentions_bot = true;
                ruling = self.judge(bot, policy, event, Judgement::Arrival, pending).await?;
            } else if ruling.outcome == Outcome::Command {
                let turn = self.judge(bot, policy, event, Judgement::Steer, pending).await?;
                ruling = if turn.outcome == Outcome::Limited { turn } else { ruling };
            }
        }
        if let (Some(album), Ok(options), Outcome::Answer) = (album, &options, ruling.outcome) {
            let asks = options.approval_mode == Some(TaskMode::Ask);
            self.cluster.seed(&album, u64::from(options.ephemeral) * EPHEMERAL + u64::from(asks) * ASKS, ALBUM).await;
        }
        Ok(Admission { ruling, options, continues_album, was_command })
    }

    /// Why a business chat's message is not served: only an owner's connection counts, and not for their own words.
    pub async fn business_objection(&self, bot: &LiveBot, message: &Message) -> Result<Option<&'static str>> {
        if !message.event.business {
            return Ok(None);
        }
        let head = self.head(&bot.row.tenant_id).await?;
        Ok(match timeout(LOOK_UP_PATIENCE, bot.api.business_owner(&message.address)).await {
            Ok(Ok(Some(owner))) if owner == message.event.sender.id => Some("not_engaged"),
            Ok(Ok(Some(owner))) if head.policy()?.is_owner(owner) => None,
            Ok(Ok(_)) => Some("business_not_owner"),
            _ => Some("lookup_failed"),
        })
    }

    /// Why a message that the policy would answer gets no turn all the same.
    pub(super) async fn objection(&self, bot: &LiveBot, message: &Message) -> Result<Option<(Outcome, &'static str)>> {
        let (event, aimed_at) = (&message.event, &message.extras.aimed_at);
        if event.chat.is_some() && !event.mentions_bot && !event.replies_to_bot && !aimed_at.is_empty() {
            let is_meant = |name: &str| aimed_at.iter().any(|aim| aim.eq_ignore_ascii_case(name));
            let mut others =
                self.store.bots(&bot.row.tenant_id).await?.into_iter().filter(|other| other.id != bot.row.id);
            if others.any(|other| {
                other.platform == bot.row.platform && (is_meant(other.user_id()) || is_meant(&other.username))
            }) {
                return Ok(Some((Outcome::Ignore, "other_bot")));
            }
        }
        if event.sender.bot {
            let conversation = to_json(&message.address);
            // The person may have spoken since the last batch was written.
            self.flush_chat_log().await?;
            let recent = self.store.chat_log(&bot.row.id, &conversation, None, 100).await?;
            let is_person = |tier: &str| tier == Tier::Member.as_str() || tier == Tier::Owner.as_str();
            let since = recent.iter().find(|line| is_person(&line.tier)).map_or(0, |line| line.seq);
            let budgets = BOT_TURNS.iter().enumerate().map(|(index, &rate)| Budget {
                key: format!("bot-turns:{}:{conversation}:{since}:{index}", bot.row.id),
                rate,
            });
            if self.cluster.take(&budgets.collect::<Vec<_>>()).await.is_err() {
                return Ok(Some((Outcome::Ignore, "bot_loop")));
            }
        }
        Ok(self.spent_quota(&bot.row.tenant_id).await?.map(|reason| (Outcome::Limited, reason)))
    }
}
