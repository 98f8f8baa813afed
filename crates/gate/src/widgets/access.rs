//! Who may see a widget. Every view is decided anew, by the rule of the chat where it was opened.

use std::{sync::Arc, time::Duration};

use chrono::Utc;
use postern_chat::{Message, tools::Requester};
use postern_cluster::{Budget, Rate};
use postern_policy::{Event, Id, Outcome, Reason, Sender, Tier, document::Browser};
use serde::{Deserialize, Serialize};
use tokio::time::timeout;

use super::Open;
use crate::{
    Gate, LiveBot, Result, Revision, Viewers,
    judge::{Judgement, LOOK_UP_PATIENCE},
};

/// Each view costs requests to the platform.
const VIEWS: Rate = Rate::Steady { burst: 60, every: Duration::from_secs(2) };
/// In bytes, so that a link which holds it fits a button.
const LONGEST_NAME: usize = 48;

/// Someone whom their platform has vouched for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Visitor {
    pub id: Id,
    pub username: String,
    pub name: String,
}

/// How a visitor comes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Door {
    /// By a button, or in a Mini App.
    ChatApp,
    Browser,
}

/// Why a visitor stays out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The chat's rule does not admit them.
    Stranger,
    /// They are admitted there, but it is for someone else, or they may not see what it was made from.
    NotTheirs,
    NoBrowser,
    /// The platform did not answer, or they have asked too often.
    Later,
}

/// Leave to see a widget, for this moment.
pub struct View {
    pub(super) head: Arc<Revision>,
    /// An empty message of the visitor's, where the widget was opened.
    pub(super) message: Message,
    pub(super) may_browse: bool,
}

impl Visitor {
    /// Long names are cut short.
    pub fn new(id: Id, username: &str, name: &str) -> Self {
        let short = |name: &str| name.split_at(name.floor_char_boundary(LONGEST_NAME)).0.to_owned();
        Self { id, username: short(username), name: short(name) }
    }
}

impl Refusal {
    /// What the visitor is told.
    pub fn words(self) -> &'static str {
        match self {
            Self::Stranger | Self::NotTheirs => "This is not open to you.",
            Self::NoBrowser => "This opens only inside the chat app.",
            Self::Later => "I can't check your access right now. Please try again in a moment.",
        }
    }
}

impl Gate {
    /// Whether the rule of a widget's chat lets anyone at all open it in a browser.
    pub async fn opens_in_browser(&self, open: &Open) -> Result<bool> {
        let head = self.head(&open.item.tenant_id).await?;
        Ok(head.policy()?.decide_turn(&open.widget.opened.event, Utc::now()).rule.browser() != Browser::Off)
    }

    /// Decides whether someone may see a widget now, and logs the decision.
    pub async fn view_widget(
        &self,
        bot: &LiveBot,
        open: &Open,
        visitor: &Visitor,
        door: Door,
    ) -> Result<Result<View, Refusal>> {
        let (opened, id) = (&open.widget.opened, visitor.id);
        if !id.is_user() || id.platform() != bot.platform || id.is_made_up() != bot.row.sandbox {
            return Ok(Err(Refusal::Stranger));
        }
        if self.cluster.take(&[Budget { key: format!("widget-views:{}:{id}", bot.row.id), rate: VIEWS }]).await.is_err()
        {
            return Ok(Err(Refusal::Later));
        }
        let mut sender = Sender { name: visitor.username.clone(), ..Sender::new(id) };
        if let Some(guild @ Id::DiscordGuild(_)) = opened.event.chat.as_ref().map(|chat| chat.id) {
            let Ok(Ok(roles)) = timeout(LOOK_UP_PATIENCE, bot.api.roles(guild, id)).await else {
                return Ok(Err(Refusal::Later));
            };
            sender.roles = Some(roles);
        }
        let (head, mut event) =
            (self.head(&bot.row.tenant_id).await?, Event { sender, press: true, ..opened.event.clone() });
        let ruling = self.judge(bot, head.policy()?, &mut event, Judgement::Arrival, 0).await?;
        let mut decision = bot.record_of(head.number, &event, &ruling);
        let message = Message { event, display_name: visitor.name.clone(), ..opened.clone() };

        let is_owner = ruling.tier == Tier::Owner;
        // Nobody can be asked who is in a group DM.
        let is_shared = opened.event.chat.as_ref().is_none_or(|chat| chat.id != Id::DiscordGroupDms);
        let is_theirs = id == opened.event.sender.id || (is_shared && (is_owner || open.widget.widened));
        let may_browse = match ruling.rule.browser() {
            Browser::Off => false,
            Browser::Owners => is_owner,
            Browser::Audience => true,
        };
        let reader = Requester { event: &message.event, address: &message.address };
        let mut audience = self.audience(bot, head.policy()?, reader, Viewers::Reader);
        let refusal = if ruling.serving_agent.is_none() {
            Some((Refusal::Stranger, "not_their_widget"))
        } else if !is_theirs || self.business_objection(bot, &message).await?.is_some() {
            Some((Refusal::NotTheirs, "not_their_widget"))
        } else if door == Door::Browser && !may_browse {
            Some((Refusal::NoBrowser, "browser_closed"))
        } else if !audience.bars(&open.item.sources()).await?.is_empty() {
            Some((Refusal::NotTheirs, "source_closed"))
        } else {
            None
        };
        if let (Some((_, reason)), Outcome::Command) = (refusal, ruling.outcome) {
            (decision.outcome, decision.reason) = (Outcome::Refuse.as_str().into(), Some(reason.into()));
        }
        if ruling.reason != Some(Reason::Blocked) {
            self.log_decision(decision);
        }
        Ok(refusal.map_or_else(|| Ok(View { head: Arc::clone(&head), message, may_browse }), |(it, _)| Err(it)))
    }
}
