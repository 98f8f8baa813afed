//! Reading the audit log and the chat log, a page at a time.

use chrono::{DateTime, SecondsFormat};
use postern_chat::tools::Plan;
use postern_gate::{Result, planned_place, to_json};
use postern_store::{
    chat_log::{KEPT, Model},
    sources::Source,
};
use serde_json::{Value, json};

use super::{Attempt, Output, failed};
use crate::{
    Standing,
    logged::{logged_sources, visible_text},
    run::Run,
};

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
    ) -> Attempt<Output> {
        let Some((place, address)) = planned_place(plan).zip(plan.address.as_ref()) else {
            return Err(failed("DMs are not logged; name a group's `chat` or `channel`"));
        };
        let before = cursor.map(str::parse).transpose();
        let before = before.map_err(|_| failed("`cursor` must be the `next` of an earlier page"))?;
        let (policy, context) = (standing.policy()?, standing.ruling()?.rule.context());
        self.turn.gate.flush_chat_log().await?;
        let mut logged =
            self.turn.gate.store.chat_log(&self.task.bot_id, &to_json(address), before, KEPT.unsigned_abs()).await?;
        let horizon = self.horizon(standing, place.chat).await?;
        logged.retain(|row| row.seq >= horizon);
        let words = search.unwrap_or_default().to_lowercase();
        let visible: Vec<_> = logged.iter().filter(|row| visible_text(policy, context, row).is_some()).collect();
        let left_out = logged.len() - visible.len();
        let holds_words = |row: &&Model| row.text.as_ref().is_some_and(|text| text.to_lowercase().contains(&words));
        let found: Vec<_> = visible.into_iter().filter(holds_words).take(PAGE + 1).collect();
        let next = found.get(PAGE - 1).filter(|_| found.len() > PAGE).map(|row| row.seq.to_string());
        let page = found.into_iter().take(PAGE).collect();
        let page = self.audience(standing)?.sift(page, |row: &&Model| logged_sources(row)).await?;
        let result = json!({
            "next": next,
            "oldest_kept": logged.last().map(|row| time(row.at)),
            "left_out_from_non_members": left_out,
            "messages": page.iter().map(|(row, _)| shown(row)).collect::<Vec<_>>(),
        });
        let sources = page.into_iter().flat_map(|(_, sources)| sources).chain([Source::Place(place)]).collect();
        Ok(Output { text: result.to_string(), sources })
    }
}

/// A logged message, as a model is shown it.
pub(super) fn shown(row: &Model) -> Value {
    json!({
        "message": row.message, "at": time(row.at), "sender": row.sender, "name": row.name, "tier": row.tier,
        "edited": row.edited, "text": cut(row.text.as_deref().unwrap_or_default()),
    })
}

fn time(millis: i64) -> String {
    DateTime::from_timestamp_millis(millis).unwrap_or_default().to_rfc3339_opts(SecondsFormat::Secs, true)
}

fn cut(text: &str) -> String {
    let (shown, rest) = text.split_at(text.floor_char_boundary(LONGEST_TEXT));
    format!("{shown}{}", if rest.is_empty() { "" } else { "…" })
}
