//! What a turn leaves behind: its reply, its lines, its cards and its task's state.

use std::sync::Arc;

use postern_chat::Bot;
use postern_gate::{Result, line_of};
use postern_store::{
    cards::{Kind, Shown},
    lines::Line,
    tasks::{CallState, Rest, State, Step},
    turns::{Ending, Finish},
};
use tokio::task::spawn_blocking;

use crate::{Ended, run::Run};

/// All that a person learns of a failure; the cause is for the tenant.
pub const APOLOGY: &str = "Sorry, I can't answer right now. Please try again in a little while.";
/// An answer is cut short past this many bytes of Markdown, or this many messages.
const LONGEST_REPLY: usize = 64_000;
const MOST_CHUNKS: usize = 100;
/// An answer of more bytes is rendered on another thread, so that it holds up no other turn.
const RENDERED_IN_PLACE: usize = 1_000;
/// How much of one answer is remembered, in characters.
const LONGEST_LINE: usize = 8_000;

/// Why a turn ends.
pub(crate) enum Halt {
    /// The task is done, with these last words.
    Ended(Option<String>),
    /// For cards, among them any for these calls, which are yet to be raised.
    Waiting(Vec<(usize, Kind, Shown)>),
    /// A call's outcome is unknown. It is named unless its card is up already.
    Unknown(Option<(usize, Shown)>),
    /// Someone stopped or paused the task.
    Interrupted,
    /// With this incident, for this cause.
    Failed(&'static str, String),
    /// The policy no longer admits the requester, for this reason.
    Dropped(&'static str),
    /// One of the task's sources is gone, and its requester is told this.
    Withdrawn(Option<String>),
}

impl Run<'_> {
    pub(crate) async fn end(mut self, halt: Halt) -> Result<Ended> {
        let (mut ending, mut cards) = (Ending::Done, Vec::new());
        let (mut state, mut words) = match halt {
            Halt::Ended(words) => (State::Done, words),
            Halt::Waiting(wanted) => {
                cards = self.raise(wanted).await?;
                (State::Waiting, self.words_before(&cards))
            }
            Halt::Unknown(call) => {
                cards = self.raise(call.into_iter().map(|(at, shown)| (at, Kind::Outcome, shown)).collect()).await?;
                (State::Paused, None)
            }
            // If it was resumed since, a turn is queued for it.
            Halt::Interrupted => (State::Running, None),
            Halt::Failed(incident, cause) => {
                ending = self.failed(incident, cause);
                (State::Failed, Some(self.cut_short(APOLOGY)))
            }
            Halt::Dropped(reason) => {
                ending = Ending::Dropped(reason.to_owned());
                (State::Stopped, None)
            }
            Halt::Withdrawn(words) => {
                ending = Ending::Dropped("source_withdrawn".to_owned());
                (State::Stopped, words)
            }
        };
        let mut chunks = self.render(words.as_deref()).await?;
        // Markup alone, such as a comment, renders as nothing.
        if chunks.is_empty() && words.is_some() && state == State::Done {
            ending = self.failed("model_failed", "the model's answer had nothing to show".to_owned());
            (state, words, chunks) = (State::Failed, None, self.render(Some(APOLOGY)).await?);
        }
        let replaces = self.progress.preview.take();
        // Neither a preview nor a command's placeholder is left standing.
        let route = self.route();
        if chunks.is_empty()
            && (replaces.is_some() || route.is_some() || (self.is_first_turn() && self.is_aside() && cards.is_empty()))
        {
            chunks = self
                .render(Some(if cards.is_empty() { "(Not finished.)" } else { "(I need a decision first.)" }))
                .await?;
        }
        // A failed turn is not remembered: a line that the model refuses would fail everyone's next turn too.
        let is_shared = ending == Ending::Done && self.task.state != State::Stopped && !self.request.is_private();
        let (lines, line_messages) =
            if is_shared { self.lines(state, words.as_deref()).await? } else { Default::default() };
        let said = words.as_deref().filter(|_| is_shared).and_then(|words| self.said(words));
        let messages = self.is_first_turn().then(|| self.request.seqs.clone());
        let finish = Finish {
            ending,
            conversation: self.task.conversation.clone(),
            lines,
            line_messages,
            sources: self.foreign_sources(),
            chunks,
            reply_to: self.reply_to(),
            replaces,
            route,
            spent: self.spent(),
            task: Some(Rest { id: self.task.id.clone(), state, tokens: self.unsaved, progress: self.progress, cards }),
            ..Finish::default()
        };
        Ok(Ended { finish, messages, spender: self.spender, said })
    }

    /// The message that an answer replies to: the request, where others could be meant too.
    pub(crate) fn reply_to(&self) -> Option<String> {
        let message = &self.request.last.message;
        let is_there =
            message.event.chat.is_some() && postern_gate::to_json(&message.address) == self.task.conversation;
        Some(message.event.message_id.clone()).filter(|id| is_there && !id.is_empty())
    }

    /// The way back to the native command that this turn answers, unless the whole task goes that way.
    pub(crate) fn route(&self) -> Option<String> {
        self.request
            .last
            .aside
            .as_ref()
            .filter(|_| self.is_first_turn() && !self.is_aside())
            .map(postern_gate::Aside::key)
    }

    pub(crate) fn is_aside(&self) -> bool {
        self.request.is_private() && self.request.last.aside.is_some()
    }

    fn is_first_turn(&self) -> bool {
        self.task.turn == self.turn.hold.turn
    }

    /// Last words for a task that can't go on. Once it has changed something, asking again would change it twice.
    pub(crate) fn cut_short(&self, otherwise: &str) -> String {
        let changes = self.progress.calls().filter(|call| call.state == CallState::Done && call.started_at.is_some());
        let tools: Vec<_> = changes.map(|call| postern_gate::literal(&call.tool)).collect();
        if tools.is_empty() {
            return otherwise.to_owned();
        }
        let (tools, id) = (tools.join(", "), self.task.short_id());
        format!(
            "I can't finish right now, but this has been done: {tools}. Later, `/steer task_id:{id} go on` continues from there."
        )
    }

    /// What the agent said with its calls, and a word where their card is out of the requester's sight.
    fn words_before(&self, cards: &[postern_store::cards::Raised]) -> Option<String> {
        let own = match self.progress.steps.last() {
            Some(Step::Agent { text, calls }) if self.spender.is_some() && !calls.is_empty() => text.as_str(),
            _ => "",
        };
        let is_elsewhere = cards
            .iter()
            .any(|card| card.shown_in.as_ref().ok().is_none_or(|note| note.conversation != self.task.conversation));
        let asked = if is_elsewhere { "That needs an owner's approval. I have asked for it." } else { "" };
        Some(format!("{own}\n\n{asked}").trim().to_owned()).filter(|words| !words.is_empty())
    }

    /// The request and the answer, for later turns. Tool calls and their results stay with the task.
    async fn lines(&self, state: State, words: Option<&str>) -> Result<(Vec<Line>, Vec<String>)> {
        let (mut lines, mut ids) = (Vec::new(), Vec::new());
        let is_first_turn = self.is_first_turn();
        if is_first_turn {
            let tier = self.spender.as_ref().map(|standing| standing.ruling()).transpose()?;
            for message in self.request.messages() {
                // It may have been edited while the turn ran.
                let logged = match &message.event.chat {
                    Some(chat) => {
                        self.turn
                            .gate
                            .store
                            .logged_message(&self.task.bot_id, &chat.id.to_string(), &message.event.message_id)
                            .await?
                    }
                    None => None,
                };
                let body = logged.and_then(|logged| logged.text).unwrap_or_else(|| message.body.clone());
                let text = line_of(
                    &postern_chat::Message { body, ..message.clone() },
                    tier.as_ref().map_or("member", |ruling| self.tier_in_words(ruling)),
                );
                lines.push(Line { sender: Some(self.task.requester.clone()), text });
                ids.push(message.event.message_id.clone());
            }
        }
        let answer = match state {
            State::Done => words.map(|words| words.chars().take(LONGEST_LINE).collect()),
            _ => is_first_turn.then(|| format!("(I am seeing to this separately, as task {}.)", self.task.short_id())),
        };
        lines.extend(answer.map(|text| Line { sender: None, text }));
        Ok((lines, ids))
    }

    fn said(&self, words: &str) -> Option<postern_store::chat_log::Model> {
        let event = self.request.event();
        let (chat, unsent) = (event.chat.as_ref()?.id.to_string(), format!("turn:{}", self.turn.hold.turn));
        let text: String = words.chars().take(LONGEST_LINE).collect();
        let line = self.turn.bot.own_line(chat, &self.task.conversation, &unsent, &text);
        Some(postern_store::chat_log::Model {
            channel: event.channel.as_ref().map(|channel| channel.id.to_string()),
            sources: postern_store::sources::stored(&self.foreign_sources()),
            ..line
        })
    }

    fn failed(&self, incident: &'static str, cause: String) -> Ending {
        self.turn.gate.note_incident(self.turn.bot, incident, &cause);
        Ending::Failed(cause)
    }

    async fn render(&self, words: Option<&str>) -> Result<Vec<String>> {
        let Some(words) = words.map(str::to_owned) else { return Ok(Vec::new()) };
        if words.len() <= RENDERED_IN_PLACE {
            return Ok(chunks_of(&*self.turn.bot.api, &words));
        }
        let api = Arc::clone(&self.turn.bot.api);
        Ok(spawn_blocking(move || chunks_of(&*api, &words)).await.unwrap_or_default())
    }
}

/// Markdown as the outbox holds it.
pub fn chunks_of(bot: &dyn Bot, markdown: &str) -> Vec<String> {
    let (shown, rest) = markdown.split_at(markdown.floor_char_boundary(LONGEST_REPLY));
    let mut chunks = bot.render(shown);
    if !rest.is_empty() || chunks.len() > MOST_CHUNKS {
        chunks.truncate(MOST_CHUNKS);
        chunks.extend(bot.render("(The rest of this answer is too long to send.)"));
    }
    chunks.into_iter().map(|chunk| chunk.0).collect()
}
