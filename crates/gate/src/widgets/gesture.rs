//! A press or a filled-in form becomes a message of that person's, which waits in the inbox as any other does.

use postern_chat::Message;
use postern_cluster::Notice;
use postern_policy::{Event, Id, Outcome, Reason, TaskMode};
use postern_store::inbox::{Arrival, Source};
use serde::{Deserialize, Serialize};

use super::{
    CardButton, Form, Open, PREFIX, View,
    face::{escaped, heading},
};
use crate::{Admitted, Gate, LiveBot, Options, Result, judge::Judgement, literal, to_json};

/// What an inbox's message has if it came from a widget.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Gesture {
    /// The widget's id.
    pub widget: String,
    /// The Markdown that it proposes to post. Without it, it is a turn for the agent.
    pub send: Option<String>,
    pub channel: Option<Id>,
}

/// What a person is told of their gesture: that it was taken, or why it was not.
pub type Receipt = Result<&'static str, String>;

impl Gate {
    /// Takes a form's entries, in the order of its fields. A repeat with the same `nonce` starts nothing.
    pub async fn take_form(
        &self,
        bot: &LiveBot,
        (open, view): (&Open, View),
        (form, entered): (&Form, &[String]),
        nonce: &str,
    ) -> Result<Receipt> {
        let entries = match form.read(entered) {
            Ok(entries) => entries,
            Err(mistake) => return Ok(Err(mistake)),
        };
        let mut body = format!("(Sent the form “{}” of “{}”.)", form.title, open.widget.title);
        let mut send = None;
        if form.send {
            let lines: String =
                entries.iter().map(|(label, value)| format!("\n{}: {}", escaped(label), escaped(value))).collect();
            // It names its author, or anyone could put words in the bot's mouth.
            let text = format!("{}, from {}{lines}", heading(&form.title), literal(&view.message.display_name));
            if bot.api.render(&text).len() > 1 {
                return Ok(Err("That is too long for one message. Please shorten it.".to_owned()));
            }
            send = Some(text);
        } else {
            body.extend(entries.iter().map(|(label, value)| format!("\n{label}: {value}")));
        }
        let gesture = Gesture { widget: open.item.id.clone(), send, channel: form.channel };
        self.take_gesture(bot, (open, view), (gesture, body), None, nonce).await
    }

    pub(super) async fn take_button(
        &self,
        bot: &LiveBot,
        (open, view): (&Open, View),
        button: &CardButton,
        nonce: &str,
    ) -> Result<Receipt> {
        let value = button.value.as_deref().unwrap_or_default();
        let body = format!("(Pressed “{}” on “{}”.) {value}", button.label, open.widget.title).trim_end().to_owned();
        // A button hides its words, and they come from another's task. They must not borrow this person's grant unseen.
        let is_anothers = view.message.event.sender.id != open.widget.opened.event.sender.id;
        let gesture = Gesture { widget: open.item.id.clone(), send: button.send.clone(), channel: button.channel };
        self.take_gesture(bot, (open, view), (gesture, body), is_anothers.then_some(TaskMode::Ask), nonce).await
    }

    async fn take_gesture(
        &self,
        bot: &LiveBot,
        (open, View { head, message, .. }): (&Open, View),
        (gesture, body): (Gesture, String),
        approval_mode: Option<TaskMode>,
        nonce: &str,
    ) -> Result<Receipt> {
        let mut event = Event { press: false, mentions_bot: true, text: body.clone(), ..message.event };
        let ruling = self.judge(bot, head.policy()?, &mut event, Judgement::Steer, 0).await?;
        let decision = bot.record_of(head.number, &event, &ruling);
        if ruling.outcome != Outcome::Answer {
            self.log_decision(decision);
            return Ok(Err(match ruling.reason {
                Some(Reason::Turns) => "You have reached this hour's limit. Please try again later.",
                Some(Reason::Budget) => OUT_OF_BUDGET,
                _ => super::Refusal::Stranger.words(),
            }
            .to_owned()));
        } else if self.spent_quota(&bot.row.tenant_id).await?.is_some() {
            return Ok(Err(OUT_OF_BUDGET.to_owned()));
        }
        let taken = match gesture.send {
            Some(_) => "Proposed. It is posted if your access allows it, after any approval that it needs.",
            None => "Passed on. The answer comes in the chat.",
        };
        let (key, conversation) = (format!("{PREFIX}{}:{nonce}", open.item.id), to_json(&message.address));
        let admitted = Admitted {
            message: Message { key: key.clone(), event, body, ..message },
            notice: None,
            steer: None,
            options: Options { approval_mode, ephemeral: open.widget.private, ..Options::default() },
            aside: None,
            schedule: None,
            gesture: Some(gesture),
        };
        // Its `access` is its own, so it counts as a turn and merges with no other.
        let arrival = Arrival { access: Some(key.clone()), key, conversation, payload: to_json(&admitted), decision };
        self.commit_arrivals(bot, Source::Webhook(&bot.row.id), vec![arrival], &[]).await?;
        self.cluster.publish(Notice::Work { bot: bot.row.id.clone() }).await;
        Ok(Ok(taken))
    }
}

const OUT_OF_BUDGET: &str = "This bot has used up its budget. Please try again later.";
