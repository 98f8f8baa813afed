//! From a platform's updates to the inbox.

mod admission;
mod sorting;

use postern_chat::{Message, Update};
use postern_cluster::Notice;
use postern_policy::{Event, Id, Outcome, Tier};
use postern_store::{
    bots,
    chat_log::Change,
    decisions,
    inbox::{Arrival, Source, Taken},
};
use serde::{Deserialize, Serialize};

use crate::{Aside, Gate, LiveBot, Options, Result, widgets::Gesture};

/// What the inbox holds of a message.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Admitted {
    pub message: Message,
    /// The gate's own words, if they are all that the sender gets. The message then has no text.
    pub notice: Option<String>,
    /// What the engage hook that admitted it has to tell the model.
    pub steer: Option<String>,
    #[serde(default)]
    pub options: Options,
    /// The way to its sender, if the reply does not simply go where the message was.
    pub aside: Option<Aside>,
    /// The schedule that sent it, in its owner's name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub schedule: Option<String>,
    /// Set if it came from a widget's button or form.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gesture: Option<Gesture>,
}

/// What has become of a batch's messages so far.
#[derive(Default)]
struct Sorted {
    arrivals: Vec<Arrival>,
    passed: Vec<decisions::Model>,
    /// The keys of those that join a turn which was counted already.
    uncounted: Vec<String>,
}

impl Sorted {
    /// How many turns this sender has been given here that are not counted yet.
    fn turns_of(&self, event: &Event) -> u32 {
        if self.arrivals.is_empty() {
            return 0;
        }
        let (sender, chat) = (event.sender.id.to_string(), event.chat.as_ref().map(|chat| chat.id.to_string()));
        let turns =
            self.arrivals.iter().filter(|arrival| arrival.access.is_some() && !self.uncounted.contains(&arrival.key));
        turns.map(|arrival| u32::from(arrival.decision.sender == sender && arrival.decision.chat == chat)).sum()
    }
}

impl Gate {
    /// Decides on updates, commits those that get something, and names the conversations that now have work.
    /// If it names none, nothing was committed, and `source`'s cursor has not moved.
    /// After an error, call it again with the same updates.
    pub async fn take_in(&self, bot: &LiveBot, source: Source<'_>, updates: &[Update]) -> Result<Vec<String>> {
        if bot.is_hub() {
            return self.take_in_for_hub(bot, updates).await.map(|()| Vec::new());
        }
        let takes_back = updates.iter().any(|update| matches!(update, Update::Edited(_) | Update::Deleted { .. }));
        // These are never dropped, so while the log can't be written no more of them are taken.
        if takes_back {
            self.flush_chat_log().await?;
        }
        let mut sorted = Sorted::default();
        for update in updates {
            let sender = match update {
                Update::Message(message) | Update::Edited(message) => Some(message.event.sender.id),
                Update::Press(press) => Some(press.event.sender.id),
                Update::Autocomplete(asked) => Some(asked.event.sender.id),
                _ => None,
            };
            match update {
                _ if sender.is_some_and(|sender| !belongs_with(&bot.row, sender)) => {
                    self.note_incident(bot, "made_up_sender", "the sandbox's made-up people and real bots do not mix");
                }
                Update::Message(message) => self.sort(bot, Message::clone(message), &mut sorted).await?,
                Update::Press(press) => self.take_press(bot, press).await?,
                Update::Autocomplete(asked) => self.take_autocomplete(bot, asked).await?,
                Update::Edited(message) => self.hear_edit(bot, message).await?,
                Update::Deleted { address, messages, .. } => {
                    messages.iter().for_each(|message| self.log_chat(Change::Delete(bot.key_of(address, message))));
                }
                _ => self.take_news(bot, update).await?,
            }
        }
        // What someone took back must be gone before the cursor moves on.
        if takes_back {
            self.flush_chat_log().await?;
            self.note_withdrawal(&bot.row.tenant_id).await;
        }
        for arrival in &sorted.arrivals {
            self.settle_chat_log(&arrival.conversation).await?;
        }
        let conversations = self.commit_arrivals(bot, source, sorted.arrivals, &sorted.uncounted).await?;
        sorted.passed.into_iter().for_each(|decision| self.log_decision(decision));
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

    pub(crate) async fn commit_arrivals(
        &self,
        bot: &LiveBot,
        source: Source<'_>,
        arrivals: Vec<Arrival>,
        uncounted: &[String],
    ) -> Result<Vec<String>> {
        if arrivals.is_empty() {
            return Ok(Vec::new());
        }
        let taken = self.store.take_in(source, &arrivals).await?;
        let mut conversations = Vec::new();
        for (Arrival { key, conversation, access, mut decision, .. }, taken) in arrivals.into_iter().zip(taken) {
            match taken {
                Taken::New
                    if access.is_some() && !uncounted.contains(&key) && decision.tier == Tier::Member.as_str() =>
                {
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
}

fn belongs_with(bot: &bots::Model, sender: Id) -> bool {
    matches!(sender, Id::TelegramChat(_)) || sender.is_made_up() == bot.sandbox
}
