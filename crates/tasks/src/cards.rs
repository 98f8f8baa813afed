//! Raising cards: what they say, where they go, and how long an approval holds.

use postern_gate::{Result, is_hidden, literal, may_decide, to_json};
use postern_policy::Policy;
use postern_store::{
    cards::{self, Kind, LIFETIME, Raised, Shown, State},
    new_id, now,
    outbox::Note,
};
use serde_json::Value;

use crate::run::Run;

/// Room for the line that says who decided.
const ROOM_FOR_VERDICT: usize = 250;

/// Whether a card is an approval that is recent, and by someone who may still give one of the kind `needed`.
pub(crate) fn holds(card: &cards::Model, needed: Kind, policy: &Policy, requester: &str) -> bool {
    let may = |person: &String| person.parse().is_ok_and(|person| may_decide(policy, needed, requester, person));
    card.state == State::Approved
        && card.decided_at.is_some_and(|at| now() < at + LIFETIME)
        && card.decided_by.as_ref().is_none_or(may)
}

impl Run<'_> {
    /// Makes the cards for these calls. Those that need the same kind of approval share one.
    pub(crate) async fn raise(&mut self, mut wanted: Vec<(usize, Kind, Shown)>) -> Result<Vec<Raised>> {
        let (gate, bot) = (self.turn.gate, self.turn.bot);
        let head = gate.head(&self.task.tenant_id).await?;
        wanted.sort_by_key(|(position, kind, _)| (*kind as u8, *position));
        let mut raised = Vec::new();
        for batch in wanted.chunk_by(|one, next| one.1 == next.1 && matches!(one.1, Kind::Ask | Kind::Review)) {
            let Some(&(_, kind, _)) = batch.first() else { continue };
            let (id, calls) = (new_id(), batch.iter().map(|(.., shown)| shown.clone()).collect::<Vec<_>>());
            for (position, ..) in batch {
                if let Some(call) = self.progress.call_mut(*position) {
                    call.card = Some(id.clone());
                }
            }
            let (heading, mut text) =
                (self.heading(kind), format!("{}\n\n{}", self.heading(kind), body(kind, &calls, self.is_aside())));
            let mut chunks = Vec::new();
            if bot.api.render(&format!("{text}\n\n{}", "x".repeat(ROOM_FOR_VERDICT))).len() > 1 {
                // Never cut short, as an answer would be.
                chunks = bot.api.render(&text).into_iter().map(|chunk| chunk.0).collect();
                text = format!("{heading}\n\nThis is about the {} messages above.", chunks.len());
            }
            let conversation = self.conversation_for(kind, &calls, head.policy()?).await?;
            if let Err(cause) = &conversation {
                gate.note_undelivered(bot, cause);
            }
            let shown_in = conversation.map(|conversation| Note { conversation, chunks });
            let listens_to = (kind == Kind::Question).then(|| self.task.requester.clone());
            raised.push(Raised { id, kind, calls, text, shown_in, listens_to });
        }
        Ok(raised)
    }

    /// A card stays in place if the requester may decide it. Any other goes to the approvals chat.
    async fn conversation_for(&self, kind: Kind, calls: &[Shown], policy: &Policy) -> Result<Result<String, String>> {
        let bot = self.turn.bot;
        if may_decide(policy, kind, &self.task.requester, self.request.event().sender.id) {
            return Ok(Ok(self.task.conversation.clone()));
        } else if calls.iter().any(|call| crate::tools::confides(&call.tool, &call.arguments)) {
            return Ok(Err("it holds a private fact, which the approvals chat may not see".to_owned()));
        } else if let Ok(approvals) = bot.approvals_chat(policy)
            && !self.may_show_in(approvals).await?
        {
            return Ok(Err("its task has used something that the approvals chat may not see".to_owned()));
        }
        Ok(bot.approvals_address(policy).await.map(|address| to_json(&address)))
    }

    fn heading(&self, kind: Kind) -> String {
        let title = match kind {
            Kind::Ask => "Approve this?",
            Kind::Review => "An owner's approval is needed",
            Kind::Loan => "Lend the agent a capability for this task?",
            Kind::Question => "A question",
            Kind::Outcome => "I can't tell whether this took effect",
        };
        let (task, to_or_by) = (&self.task, if kind.is_approval() { "Raised by" } else { "For" });
        let (name, place) = (literal(&task.requester_name), literal(&task.place));
        format!("**{title}**\n{to_or_by} {name} (`{}`) in {place}, task `{}`", task.requester, task.short_id())
    }
}

fn body(kind: Kind, calls: &[Shown], is_aside: bool) -> String {
    let listed = calls.iter().enumerate().map(|(index, call)| {
        let number = if calls.len() > 1 { format!("({}) ", index + 1) } else { String::new() };
        let subject: String = call.subject.iter().map(|line| format!("\n{}", literal(line))).collect();
        let capability =
            if call.capability.is_empty() { String::new() } else { format!(" ({})", literal(&call.capability)) };
        format!("{number}{}{capability}{subject}\n{}", literal(&call.tool), json_block(&call.arguments))
    });
    let listed = listed.collect::<Vec<_>>().join("\n\n");
    match kind {
        Kind::Question => {
            let question = calls.first().and_then(|call| call.arguments.get("question")?.as_str()).unwrap_or_default();
            // A typed reply would be seen by the room.
            format!(
                "{question}\n\n{}",
                if is_aside { "Answer with a button." } else { "Reply to this message to answer." }
            )
        }
        Kind::Outcome => {
            format!("{listed}\n\nI won't run it again. Please check, and tell me; the task is paused until then.")
        }
        Kind::Ask | Kind::Review | Kind::Loan => listed,
    }
}

/// JSON as a code block, in which nothing is hidden from a reader and nothing can end the block.
pub fn json_block(value: &Value) -> String {
    let escape = |c: char| match c {
        '\n' => c.to_string(),
        c if c == '`' || is_hidden(c) => {
            c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect()
        }
        c => c.to_string(),
    };
    format!("```json\n{}\n```", format!("{value:#}").chars().map(escape).collect::<String>())
}
