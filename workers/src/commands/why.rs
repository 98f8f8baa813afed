//! `/why`: the decision on a message, under the revision that made it.

use chrono::Utc;
use postern_chat::Message;
use postern_gate::{Result, chat_of, literal};
use postern_policy::{Event, Id};

use crate::conversation::Conversation;

const NO_RECORD: &str = "I have no decision on that message. Decisions are kept for seven days, and none is made for \
    blocked people or for what the platform does not deliver, such as a mention under Telegram's privacy mode.";

impl Conversation {
    /// Explains the message that was named or replied to, or else the latest in this chat.
    pub(super) async fn why(&self, asked: &Message) -> Result<String> {
        let (gate, bot) = (self.slot.gate(), &self.slot.bot.row);
        let typed = asked.extras.arguments.get("message").unwrap_or(&asked.body).trim();
        let Some((chat, message)) = named(typed, asked) else {
            return Ok("Give the message's link or id, or reply to it.".to_owned());
        };
        gate.flush_log().await;
        let Some(decision) = gate.store.decision_on(bot, &chat, message.as_deref()).await? else {
            return Ok(NO_RECORD.to_owned());
        };
        let reason = decision.reason.map(|reason| format!(", because of `{reason}`")).unwrap_or_default();
        let mut lines = vec![format!(
            "**{}**{reason}, for `{}` ({}) under revision {}.\n",
            decision.outcome, decision.sender, decision.tier, decision.revision
        )];
        let revision = gate.revision(&bot.tenant_id, decision.revision).await?;
        if let (Ok(policy), Ok(event)) = (revision.policy(), serde_json::from_str::<Event>(&decision.event)) {
            let line = |line: Option<u32>| line.map(|line| format!(" (line {line})")).unwrap_or_default();
            let mut explained = policy.explain(&event, Utc::now());
            gate.explain_contexts(&bot.tenant_id, &event, &mut explained).await?;
            lines.extend(explained.trace.iter().map(|step| format!("- {}{}", step.text, line(step.line))));
        }
        if let Some(seq) = decision.inbox_seq
            && let Some(fate) = gate.store.fate(&bot.tenant_id, seq).await?
        {
            // A model's failure may name the host of the installation's own model, which the dashboard hides.
            let dropped_for = fate.message.note.filter(|_| fate.message.state == "dropped");
            let cause = dropped_for.or_else(|| fate.replies.into_iter().find_map(|reply| reply.note));
            let cause = cause.map(|cause| format!(": {}", literal(&cause))).unwrap_or_default();
            lines.push(format!("\nIts turn is {}{cause}.", fate.message.state));
        }
        Ok(lines.join("\n"))
    }
}

/// The chat, empty for a DM, and the message's id. A public Telegram link does not give its chat's id.
fn named(typed: &str, asked: &Message) -> Option<(String, Option<String>)> {
    let here = chat_of(&asked.event);
    let path = typed.trim_start_matches("message:").trim().trim_matches(['<', '>']).split(['?', '#']).next()?;
    if path.is_empty() {
        return Some((here, asked.reply_to.clone()));
    }
    let parts: Vec<_> = path.trim_end_matches('/').split('/').collect();
    let message = parts.last()?.parse::<u64>().ok()?.to_string();
    let chat = match parts.as_slice() {
        [.., "channels", "@me", _, _] => String::new(),
        [.., "channels", guild, _, _] => Id::DiscordGuild(guild.parse().ok()?).to_string(),
        [.., "c", chat, _] | [.., "c", chat, _, _] => {
            Id::TelegramChat((-1_000_000_000_000_i64).checked_sub(chat.parse().ok()?)?).to_string()
        }
        _ => here,
    };
    Some((chat, Some(message)))
}
