//! Reading the audit log and the chat log, a page at a time.

use chrono::{DateTime, SecondsFormat};
use postern_chat::tools::{ActionError, Plan};
use postern_gate::{Result, to_json};
use postern_policy::Id;
use postern_store::chat_log::KEPT;
use serde_json::{Value, json};

use crate::{Standing, context::visible_text, run::Run};

const PAGE: usize = 25;
/// Keeps a page within what a model is given of a result.
const LONGEST_TEXT: usize = 600;

impl Run<'_> {
    pub(super) async fn audit_list(&self, search: Option<&str>, cursor: Option<&str>) -> Result<Value> {
        let store = &self.turn.gate.store;
        let rows =
            store.search_audit(&self.task.tenant_id, search.unwrap_or_default(), cursor, PAGE as u64 + 1).await?;
        let entries = rows.iter().take(PAGE).map(|row| {
            json!({"at": time(row.at), "actor": row.actor, "action": row.action, "subject": cut(&row.subject), "detail": cut(&row.detail)})
        });
        let next = rows.get(PAGE - 1).filter(|_| rows.len() > PAGE).map(|row| &row.id);
        Ok(json!({"next": next, "entries": entries.collect::<Vec<_>>()}))
    }

    pub(super) async fn chat_history(
        &self,
        standing: &Standing,
        plan: &Plan,
        search: Option<&str>,
        cursor: Option<&str>,
    ) -> Result<Result<Value, ActionError>> {
        let Some(address) = plan.address.as_ref().filter(|_| plan.chat.is_some()) else {
            return Ok(Err(ActionError::Failed("DMs are not logged; name a group's `chat` or `channel`".to_owned())));
        };
        let Ok(before) = cursor.map(str::parse).transpose() else {
            return Ok(Err(ActionError::Failed("`cursor` must be the `next` of an earlier page".to_owned())));
        };
        let (policy, context) = (standing.policy()?, standing.ruling()?.rule.context());
        let mut logged =
            self.turn.gate.store.chat_log(&self.task.bot_id, &to_json(address), before, KEPT.unsigned_abs()).await?;
        if let Some(chat @ Id::TelegramChat(_)) = plan.chat {
            // A group may hide its past from newcomers, and Telegram does not say when someone joined.
            let requester = standing.event.sender.id;
            if !matches!(
                self.turn.bot.api.sender_status(chat, requester).await.as_deref(),
                Ok("creator" | "administrator")
            ) {
                let first_own = logged.iter().rposition(|row| row.sender == requester.to_string());
                logged.truncate(first_own.map_or(0, |index| index + 1));
            }
        }
        let words = search.unwrap_or_default().to_lowercase();
        let visible: Vec<_> =
            logged.iter().filter_map(|row| Some((row, visible_text(policy, context, row)?))).collect();
        let found: Vec<_> = visible.iter().filter(|(_, text)| text.to_lowercase().contains(&words)).collect();
        let messages = found.iter().take(PAGE).map(|(row, text)| {
            json!({
                "message": row.message, "at": time(row.at), "sender": row.sender, "name": row.name, "tier": row.tier,
                "edited": row.edited, "text": cut(text),
            })
        });
        Ok(Ok(json!({
            "next": found.get(PAGE - 1).filter(|_| found.len() > PAGE).map(|(row, _)| row.seq.to_string()),
            "oldest_kept": logged.last().map(|row| time(row.at)),
            "left_out_from_non_members": logged.len() - visible.len(),
            "messages": messages.collect::<Vec<_>>(),
        })))
    }
}

fn time(millis: i64) -> String {
    DateTime::from_timestamp_millis(millis).unwrap_or_default().to_rfc3339_opts(SecondsFormat::Secs, true)
}

fn cut(text: &str) -> String {
    let (shown, rest) = text.split_at(text.floor_char_boundary(LONGEST_TEXT));
    format!("{shown}{}", if rest.is_empty() { "" } else { "…" })
}
