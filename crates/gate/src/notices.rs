//! What the gate itself tells people, and where it finds them.

use std::time::Duration;

use postern_chat::{Address, Message};
use postern_cluster::{Budget, Notice, Rate};
use postern_policy::{Id, Outcome, Policy, Reason, Ruling};
use postern_store::{bots, outbox::Note};
use tokio::time::timeout;

use crate::{Gate, LiveBot, Result, judge::LOOK_UP_PATIENCE, petitions::Pairing, to_json};

const HOURLY: Rate = Rate::Window { limit: 1, per: Duration::from_secs(3600) };
/// A member who runs a closed command is told each time, short of a flood.
const OFTEN: Rate = Rate::Window { limit: 5, per: Duration::from_secs(60) };

impl Gate {
    /// What someone who is turned away is told, privately: mostly once an hour, but always for a native command.
    pub(crate) async fn notice_for(
        &self,
        bot: &LiveBot,
        message: &Message,
        outcome: Outcome,
        ruling: &Ruling<'_>,
        is_native: bool,
    ) -> Result<Option<String>> {
        let (event, sender) = (&message.event, message.event.sender.id.to_string());
        let text = match (outcome, ruling.reason) {
            _ if event.sender.bot || event.business || !event.sender.id.is_user() => None,
            (Outcome::Pair, _) => match self.pair(bot, message).await? {
                Pairing::Code(code, is_new) => {
                    let words = format!(
                        "This bot is private. Give its owner your pairing code, `{code}`, within an hour. Your id is `{sender}`."
                    );
                    return Ok((is_new || is_native).then_some(words));
                }
                Pairing::Denied => None,
                Pairing::Full => {
                    Some("This bot is private, and too many people are asking for access. Please try later.")
                }
            },
            (Outcome::Decline, _) => ruling.rule.decline(),
            (Outcome::Refuse, _) => Some("That command is not open to you here."),
            (Outcome::Limited, Some(Reason::Turns)) => {
                Some("You have reached this hour's limit. Please try again later.")
            }
            (Outcome::Limited, _) => Some("This bot has used up its budget. Please try again later."),
            _ => None,
        };
        let Some(text) = text else { return Ok(None) };
        let key = format!("notice:{}:{sender}:{}", bot.row.id, outcome.as_str());
        let rate = if outcome == Outcome::Refuse { OFTEN } else { HOURLY };
        let is_due = is_native || self.cluster.take(&[Budget { key, rate }]).await.is_ok();
        Ok(is_due.then(|| text.replace("{sender_id}", &sender)))
    }

    /// Has a bot send a few words of Postern's own.
    pub async fn say(&self, bot: &LiveBot, address: &Address, markdown: &str) -> Result<()> {
        let chunks = bot.api.render(markdown).into_iter().map(|chunk| chunk.0).collect();
        self.store.queue_note(&bot.row, &Note { conversation: to_json(address), chunks }).await?;
        self.cluster.publish(Notice::Work { bot: bot.row.id.clone() }).await;
        Ok(())
    }

    /// The id that `named` is, or that the one bearer of that `@username` in the bot's chat log has; or why there is none.
    pub async fn person_named(&self, bot: &bots::Model, named: &str) -> Result<Result<Id, String>> {
        let ids = match named.strip_prefix('@').filter(|name| !name.is_empty()) {
            Some(username) => {
                self.flush_chat_log().await?;
                self.store.bearers_of(bot, username).await?
            }
            None => vec![named.to_owned()],
        };
        Ok(match ids.as_slice() {
            [id] => id.parse().map_err(|error: postern_policy::IdError| error.to_string()),
            [] => Err(format!(
                "{named} has not written in a chat that this bot serves; ask for their id, which `/whoami` shows"
            )),
            _ => Err(format!("{named} has been the name of {}; use the id that is meant", ids.join(" and "))),
        })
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

    /// Where cards for owners go: the approvals chat, or else the first owner's DM.
    pub async fn approvals_address(&self, policy: &Policy) -> Result<Address, String> {
        self.address_of(self.approvals_chat(policy)?).await
    }

    /// The same, as the id of a person, a channel or a group.
    pub fn approvals_chat(&self, policy: &Policy) -> Result<Id, &'static str> {
        let named = policy.document().bots.get(&self.row.name).and_then(|entry| entry.approvals_chat);
        named.or_else(|| self.owners(policy).first().copied()).ok_or("this bot's platform has no owner")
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
