//! What the gate itself tells someone who is turned away. It always goes to their DM.

use std::time::Duration;

use postern_chat::{Address, Message};
use postern_cluster::{Budget, Rate};
use postern_policy::{Event, Id, Outcome, Policy, Reason, Ruling};
use tokio::time::timeout;

use crate::{Gate, LiveBot, judge::LOOK_UP_PATIENCE};

const ASK_FOR_ACCESS: &str = "This bot is private. To ask for access, give its owner your id: `{sender_id}`";
const HOURLY: Rate = Rate::Window { limit: 1, per: Duration::from_secs(3600) };

impl Gate {
    /// What a ruling has to say to its sender, at most hourly.
    pub(crate) async fn notice_for(&self, bot: &LiveBot, event: &Event, ruling: &Ruling<'_>) -> Option<String> {
        let text = match (ruling.outcome, ruling.reason) {
            _ if event.sender.bot || !event.sender.id.is_user() => None,
            (Outcome::Pair, _) => Some(ASK_FOR_ACCESS),
            (Outcome::Decline, _) => ruling.rule.decline(),
            (Outcome::Refuse, _) => Some("That command is not open to you here."),
            (Outcome::Limited, Some(Reason::Turns)) => {
                Some("You have reached this hour's limit. Please try again later.")
            }
            (Outcome::Limited, _) => Some("This bot has used up its budget. Please try again later."),
            _ => None,
        }?;
        let sender = event.sender.id.to_string();
        let key = format!("notice:{}:{sender}:{}", bot.row.id, ruling.outcome.as_str());
        self.cluster.take(&[Budget { key, rate: HOURLY }]).await.ok()?;
        Some(text.replace("{sender_id}", &sender))
    }
}

impl LiveBot {
    /// The owners to whom this bot can write, lowest id first.
    pub fn owners(&self, policy: &Policy) -> Vec<Id> {
        let is_here = |id: &Id| id.is_user() && id.platform() == self.platform && id.is_made_up() == self.row.sandbox;
        let mut owners: Vec<_> = policy.document().owners().filter(is_here).collect();
        owners.sort();
        owners
    }

    /// The address of a person's DM, a channel or a group; or why there is none.
    pub async fn address_of(&self, place: Id) -> Result<Address, String> {
        let found = timeout(LOOK_UP_PATIENCE, self.api.address_of(place)).await;
        found.map_err(|_| "the platform took too long".to_owned())?.map_err(|error| error.to_string())
    }

    /// Where a message's sender alone reads.
    pub async fn private_address(&self, message: &Message) -> Result<Address, String> {
        match (&message.event.chat, message.event.sender.id) {
            (None, _) => Ok(message.address.clone()),
            (Some(_), sender) if sender.is_user() => self.address_of(sender).await,
            _ => Err("a chat that posts as itself has no DM".to_owned()),
        }
    }
}
