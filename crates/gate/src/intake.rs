//! From a platform's updates to the inbox.

use postern_chat::{Address, Message, Update};
use postern_cluster::Notice;
use postern_policy::{Event, Id, Outcome, Policy, Reason, Ruling, Tier};
use postern_store::{
    bots,
    chat_log::Change,
    decisions,
    inbox::{Arrival, Source, Taken},
};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{Gate, LiveBot, Options, Result, judge::Judgement, to_json};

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
}

/// What has become of a batch's messages so far.
#[derive(Default)]
struct Sorted {
    arrivals: Vec<Arrival>,
    passed: Vec<decisions::Model>,
}

impl Gate {
    /// Decides on updates, commits those that get something, and names the conversations that now have work.
    /// If it names none, nothing was committed, and `source`'s cursor has not moved.
    /// After an error, call it again with the same updates.
    pub async fn take_in(&self, bot: &LiveBot, source: Source<'_>, updates: &[Update]) -> Result<Vec<String>> {
        let mut sorted = Sorted::default();
        for update in updates {
            let sender = match update {
                Update::Message(message) | Update::Edited(message) => Some(message.event.sender.id),
                Update::Press(press) => Some(press.event.sender.id),
                _ => None,
            };
            match update {
                _ if sender.is_some_and(|sender| !belongs_with(&bot.row, sender)) => {
                    self.note_incident(bot, "made_up_sender", "the sandbox's made-up people and real bots do not mix");
                }
                Update::Message(message) => self.sort(bot, Message::clone(message), &mut sorted).await?,
                Update::Press(press) => self.take_press(bot, press).await?,
                Update::Edited(message) => self.hear_edit(bot, message).await?,
                Update::Deleted { address, messages } => {
                    messages.iter().for_each(|message| self.log_chat(Change::Delete(bot.key_of(address, message))));
                }
                _ => self.take_news(bot, update).await?,
            }
        }
        // What someone took back must be gone before the cursor moves on.
        if updates.iter().any(|update| matches!(update, Update::Edited(_) | Update::Deleted { .. })) {
            self.flush_chat_log().await?;
        }
        for arrival in &sorted.arrivals {
            self.settle_chat_log(&arrival.conversation).await?;
        }
        let conversations = self.commit_arrivals(bot, source, sorted.arrivals).await?;
        sorted.passed.into_iter().for_each(|decision| self.log_decision(decision));
        Ok(conversations)
    }

    async fn sort(&self, bot: &LiveBot, mut message: Message, sorted: &mut Sorted) -> Result<()> {
        let redeemed = self.redeem_owner_code(bot, &mut message).await?;
        let revision = bot.head.get();
        let pending = turns_among(&sorted.arrivals, &message.event);
        let (ruling, options) = self.admit(bot, revision.policy()?, &mut message, pending).await?;
        self.metrics.decided(ruling.outcome, ruling.reason);
        if ruling.reason == Some(Reason::Blocked) {
            self.note_incident(bot, "blocked", "messages from blocked people are counted, and nothing more is kept");
            return Ok(());
        }
        let mut decision = bot.record_of(revision.number, &message.event, &ruling);
        let mut record_as = |outcome: Outcome, reason: &str| {
            (decision.outcome, decision.reason) = (outcome.as_str().into(), Some(reason.into()));
            decision.agent = None;
        };
        let answers_card = redeemed.is_none() && self.take_answer(bot, &message, &ruling).await?;
        let notice = match (redeemed, &options) {
            (Some(notice), _) => {
                record_as(Outcome::Command, "owner_code");
                Some(notice)
            }
            (None, Err(mistake)) => {
                record_as(Outcome::Refuse, "bad_option");
                Some((*mistake).to_owned())
            }
            _ if answers_card => {
                record_as(Outcome::Command, "card_answer");
                None
            }
            _ => self.notice_for(bot, &message.event, &ruling).await,
        };
        let options = options.unwrap_or_default();
        let is_admitted = !answers_card && matches!(ruling.outcome, Outcome::Answer | Outcome::Command);
        self.hear(bot, &message, &ruling, !is_admitted).await?;
        let private = if notice.is_some() { bot.private_address(&message).await.ok() } else { None };
        if let Some(address) = private {
            let event = Event { text: String::new(), ..message.event };
            message = Message { event, address, body: String::new(), attachments: Vec::new(), ..message };
        } else if notice.is_some() || !is_admitted {
            sorted.passed.push(decision);
            return Ok(());
        }
        // A steer counts as a turn, but merges with nothing.
        let is_steer = message.event.command.as_deref() == Some("steer");
        let alone = (is_steer || options != Options::default()).then_some(&message.key);
        let access =
            ruling.serving_agent.filter(|_| notice.is_none() && (is_steer || ruling.outcome == Outcome::Answer));
        sorted.arrivals.push(Arrival {
            key: message.key.clone(),
            conversation: queue_of(&message),
            access: access
                .map(|agent| to_json(&(agent, ruling.tier, &message.event.sender.roles, ruling.steer, alone))),
            payload: to_json(&Admitted { message, notice, steer: ruling.steer.map(str::to_owned), options }),
            decision,
        });
        Ok(())
    }

    /// Judges a message. `talk` and `steer` lose their options, and are held to the limits of a turn.
    async fn admit<'p>(
        &self,
        bot: &LiveBot,
        policy: &'p Policy,
        message: &mut Message,
        pending: u32,
    ) -> Result<(Ruling<'p>, Result<Options, &'static str>)> {
        let event = &mut message.event;
        let mut ruling = self.judge(bot, policy, event, Judgement::Arrival, pending).await?;
        if ruling.outcome != Outcome::Command || !matches!(event.command.as_deref(), Some("talk" | "steer")) {
            return Ok((ruling, Ok(Options::default())));
        }
        let options = Options::take_from(&mut message.body);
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
        Ok((ruling, options))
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
