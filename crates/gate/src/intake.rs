//! From a platform's updates to the inbox.

use std::time::Duration;

use postern_chat::{Address, Message, Update};
use postern_cluster::{Budget, Notice, Rate};
use postern_policy::{Event, Id, Outcome, Reason, Ruling, Tier};
use postern_store::{
    bots,
    inbox::{Arrival, Source, Taken},
};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{Gate, LiveBot, Result, judge::Judgement, to_json};

const ASK_FOR_ACCESS: &str = "This bot is private. To ask for access, give its owner your id: `{sender_id}`";
const HOURLY: Rate = Rate::Window { limit: 1, per: Duration::from_secs(3600) };

/// What the inbox holds of a message.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Admitted {
    pub message: Message,
    /// The gate's own words, if they are all that the sender gets. The message then has no text.
    pub notice: Option<String>,
    /// What the engage hook that admitted it has to tell the model.
    pub steer: Option<String>,
}

impl Gate {
    /// Decides on updates, commits those that get something, and names the conversations that now have work.
    /// If it names none, nothing was committed, and `source`'s cursor has not moved.
    /// After an error, call it again with the same updates.
    pub async fn take_in(&self, bot: &LiveBot, source: Source<'_>, updates: &[Update]) -> Result<Vec<String>> {
        let (mut arrivals, mut passed) = (Vec::<Arrival>::new(), Vec::new());
        for update in updates {
            let Update::Message(message) = update else {
                self.take_news(bot, update).await?;
                continue;
            };
            if !belongs_with(&bot.row, message.event.sender.id) {
                self.note_incident(bot, "made_up_sender", "the sandbox's made-up people and real bots do not mix");
                continue;
            }
            let mut message = Message::clone(message);
            let redeemed = self.redeem_owner_code(bot, &mut message).await?;
            let revision = bot.head.get();
            let pending = turns_among(&arrivals, &message.event);
            let (policy, event) = (revision.policy()?, &mut message.event);
            let mut ruling = self.judge(bot, policy, event, Judgement::Arrival, pending).await?;
            // Whoever may run `talk` has addressed the bot, and is held to the limits of a turn.
            if ruling.outcome == Outcome::Command && event.command.take_if(|command| command == "talk").is_some() {
                event.mentions_bot = true;
                ruling = self.judge(bot, policy, event, Judgement::Arrival, pending).await?;
            }
            self.metrics.decided(ruling.outcome, ruling.reason);
            if ruling.reason == Some(Reason::Blocked) {
                self.note_incident(
                    bot,
                    "blocked",
                    "messages from blocked people are counted, and nothing more is kept",
                );
                continue;
            }
            let mut decision = bot.record_of(revision.number, &message.event, &ruling);
            let notice = match redeemed {
                Some(notice) => {
                    (decision.outcome, decision.reason) = (Outcome::Command.as_str().into(), Some("owner_code".into()));
                    decision.agent = None;
                    Some(notice)
                }
                None => self.notice_for(bot, &message.event, &ruling).await,
            };
            if notice.is_some() {
                message.event.text.clear();
                message.body.clear();
            } else if !matches!(ruling.outcome, Outcome::Answer | Outcome::Command) {
                passed.push(decision);
                continue;
            }
            let access = ruling.agent.filter(|_| notice.is_none() && ruling.outcome == Outcome::Answer);
            arrivals.push(Arrival {
                key: message.key.clone(),
                conversation: queue_of(&message),
                access: access.map(|agent| to_json(&(agent, ruling.tier, &message.event.sender.roles, ruling.steer))),
                payload: to_json(&Admitted { message, notice, steer: ruling.steer.map(str::to_owned) }),
                decision,
            });
        }
        let conversations = self.commit_arrivals(bot, source, arrivals).await?;
        passed.into_iter().for_each(|decision| self.log_decision(decision));
        Ok(conversations)
    }

    /// Takes in the body of a call to a bot's webhook. Check the call's secret first.
    pub async fn take_webhook(&self, bot: bots::Model, body: &str) -> Result<()> {
        let bot = self.live_bot(bot)?;
        self.head(&bot.row.tenant_id).await?;
        if !self.take_in(&bot, Source::Webhook(&bot.row.id), &bot.api.read_webhook(body)).await?.is_empty() {
            self.cluster.publish(Notice::Work { bot: bot.row.id }).await;
        }
        Ok(())
    }

    async fn commit_arrivals(&self, bot: &LiveBot, source: Source<'_>, arrivals: Vec<Arrival>) -> Result<Vec<String>> {
        if arrivals.is_empty() {
            return Ok(Vec::new());
        }
        let taken = self.store.take_in(source, &arrivals).await?;
        let mut conversations = Vec::new();
        for (Arrival { conversation, access, mut decision, .. }, taken) in arrivals.into_iter().zip(taken) {
            match taken {
                Taken::New if access.is_some() && decision.tier == Tier::Member.as_str() => {
                    self.count_turn(bot, &decision.sender, decision.chat.as_deref().unwrap_or_default()).await;
                }
                Taken::New | Taken::Repeat => {}
                Taken::QueueFull => {
                    (decision.outcome, decision.reason) = (Outcome::Limited.as_str().into(), Some("queue_full".into()));
                    decision.agent = None;
                    self.note_incident(bot, "queue_full", "a conversation had too many messages waiting for an answer");
                    self.log_decision(decision);
                }
            }
            // A repeat too: the commit that took it in may have gone unconfirmed.
            conversations.push(conversation);
        }
        self.log.touch(&bot.row.tenant_id);
        conversations.dedup();
        Ok(conversations)
    }

    /// What someone who is turned away is told: only in their DM, and at most hourly.
    async fn notice_for(&self, bot: &LiveBot, event: &Event, ruling: &Ruling<'_>) -> Option<String> {
        let text = match (ruling.outcome, ruling.reason) {
            _ if event.chat.is_some() || event.sender.bot => None,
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

/// A command passes the conversation's turns in a queue of its own, unless it changes what they remember.
fn queue_of(message: &Message) -> String {
    let Address { place, topic } = &message.address;
    match message.event.command.as_deref() {
        None | Some("new" | "clear") => to_json(&message.address),
        Some(_) => to_json(&json!({ "place": place, "topic": topic, "queue": "commands" })),
    }
}

fn belongs_with(bot: &bots::Model, sender: Id) -> bool {
    matches!(sender, Id::TelegramChat(_)) || sender.is_made_up() == bot.sandbox
}

fn turns_among(arrivals: &[Arrival], event: &Event) -> u32 {
    if arrivals.is_empty() {
        return 0;
    }
    let (sender, chat) = (event.sender.id.to_string(), event.chat.as_ref().map(|chat| chat.id.to_string()));
    let turns = arrivals.iter().filter(|arrival| arrival.access.is_some());
    turns.map(|arrival| u32::from(arrival.decision.sender == sender && arrival.decision.chat == chat)).sum()
}
