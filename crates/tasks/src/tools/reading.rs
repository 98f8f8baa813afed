//! Finds out what a read of a chat came from, and searches the chat log.

use std::collections::{BTreeMap, btree_map::Entry};

use postern_chat::{
    Address,
    tools::{Action, Plan},
};
use postern_gate::{Result, planned_place, to_json};
use postern_policy::{Id, Verdict};
use postern_store::{
    chat_log,
    sources::{Place, Source, Sources},
};
use serde_json::{Value, json};

use super::{Attempt, Output, records::shown};
use crate::{
    Standing,
    logged::{logged_sources, visible_text},
    run::Run,
};

/// How many matches a search looks at, in how many channels, and how many it gives.
const CANDIDATES: u64 = 200;
const MOST_CHANNELS: usize = 15;
const MOST_HITS: usize = 20;

/// A chat and a channel, as a tool is given them.
type Named = (Option<Id>, Option<Id>);

impl Run<'_> {
    /// The sources of a platform's result. A search loses the hits that the task may not have.
    pub(super) async fn trace_result(
        &self,
        standing: &Standing,
        action: &Action,
        plan: &Plan,
        result: &mut Value,
    ) -> Result<Sources> {
        let whole = |chat| Source::Place(Place::whole(chat));
        let (place, address) = match (action, &plan.address) {
            (Action::SearchMessages { .. }, _) => {
                let Some(Value::Array(hits)) = result.get_mut("messages") else { return Ok(Sources::new()) };
                return self.sift_hits(standing, hits).await;
            }
            (
                Action::ReadMessages { .. }
                | Action::ListPins {}
                | Action::ReadPoll { .. }
                | Action::ListReactions { .. },
                Some(address),
            ) => (planned_place(plan).map_or_else(|| self.origin(), Source::Place), to_json(address)),
            _ => return Ok(plan.chat.map(whole).into_iter().chain(self.sift_names(standing, result)).collect()),
        };
        let listed = ["messages", "pins"].into_iter().filter_map(|list| result.get(list)?.as_array()).flatten();
        let ids = listed.filter_map(|message| message.get("id")?.as_str()).chain(action.message());
        Ok(ids.map(|id| Source::message(&address, id)).chain([place]).collect())
    }

    /// A restricted channel's name is not for a room either. Elsewhere it makes a result the requester's own.
    fn sift_names(&self, standing: &Standing, result: &mut Value) -> Option<Source> {
        let room = self.room(standing);
        let here = room.iter().flat_map(|room| [room.channel, room.thread]).flatten().map(|id| json!(id));
        let here: Vec<_> = here.collect();
        let is_elsewhere = |item: &Value| item.get("id").or(item.get("channel")).is_none_or(|id| !here.contains(id));
        let is_closed = |item: &Value| item.get("restricted").is_some() && is_elsewhere(item);
        let mut is_own = is_closed(result);
        for list in result.as_object_mut()?.values_mut().filter_map(Value::as_array_mut) {
            list.retain(|item| room.is_none() || !is_closed(item));
            is_own |= list.iter().any(is_closed);
        }
        is_own.then(|| Source::Person(self.person()))
    }

    async fn sift_hits(&self, standing: &Standing, hits: &mut Vec<Value>) -> Result<Sources> {
        let (mut places, mut traced) = (BTreeMap::new(), Vec::new());
        for hit in std::mem::take(hits) {
            let text = |field| hit.get(field).and_then(Value::as_str);
            let Some((channel, id)) = text("channel").and_then(|it| it.parse().ok()).zip(text("id")) else { continue };
            if let Some((place, address)) = self.searchable(standing, (None, Some(channel)), &mut places).await {
                let sources = Sources::from([Source::Place(place), Source::message(&to_json(&address), id)]);
                traced.push((hit, sources));
            }
        }
        let mut all = Sources::new();
        for ((hit, _), sources) in self.audience(standing)?.sift(traced, |(_, sources)| sources.clone()).await? {
            hits.push(hit);
            all.extend(sources);
        }
        Ok(all)
    }

    /// In public it searches this chat, and in private every one.
    pub(super) async fn search_history(&self, standing: &Standing, query: &str, chat: Option<Id>) -> Attempt<Output> {
        let (policy, context) = (standing.policy()?, standing.ruling()?.rule.context());
        let room = self.room(standing);
        let chat = chat.or(room.map(|room| room.chat)).map(|chat| chat.to_string());
        self.turn.gate.flush_chat_log().await?;
        let found = self.turn.gate.store.search_chat_log(&self.task.bot_id, chat.as_deref(), query, CANDIDATES).await?;
        let (mut places, mut horizons, mut traced) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
        let asked = self.request.sources();
        for row in found {
            let mut sources = logged_sources(&row);
            let Some(named) = place_named_by(&row) else { continue };
            if visible_text(policy, context, &row).is_none()
                || asked.contains(&Source::message(&row.conversation, &row.message))
            {
                continue;
            }
            let Some((place, _)) = self.searchable(standing, named, &mut places).await else { continue };
            let horizon = match horizons.entry(place.chat) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(unknown) => *unknown.insert(self.horizon(standing, place.chat).await?),
            };
            sources.insert(Source::Place(place));
            traced.extend((horizon <= row.seq).then_some((row, place, sources)));
        }
        let mut hits = self.audience(standing)?.sift(traced, |(.., sources)| sources.clone()).await?;
        hits.truncate(MOST_HITS);
        let messages = hits.iter().map(|((row, place, _), _)| json!({"place": place, "said": shown(row)}));
        let text = json!({"messages": messages.collect::<Vec<_>>()}).to_string();
        Ok(Output { text, sources: hits.into_iter().flat_map(|(_, sources)| sources).collect() })
    }

    /// The `seq` from which the requester may read a chat's log. A Telegram group may hide its past from newcomers,
    /// and does not say when someone joined.
    pub(super) async fn horizon(&self, standing: &Standing, chat: Id) -> Result<i64> {
        let (bot, requester) = (self.turn.bot, standing.event.sender.id);
        if !matches!(chat, Id::TelegramChat(_))
            || matches!(bot.api.sender_status(chat, requester).await.as_deref(), Ok("creator" | "administrator"))
        {
            return Ok(i64::MIN);
        }
        let first = self.turn.gate.store.first_logged(&bot.row.id, &chat.to_string(), &requester.to_string()).await?;
        Ok(first.unwrap_or(i64::MAX))
    }

    /// Where a channel lies, if the requester can read it now and no override closes it to searches.
    async fn searchable(
        &self,
        standing: &Standing,
        named: Named,
        known: &mut BTreeMap<Named, Option<(Place, Address)>>,
    ) -> Option<(Place, Address)> {
        if !known.contains_key(&named) && known.values().flatten().count() < MOST_CHANNELS {
            let plan = self.plan_reading(standing, named.0, named.1).await.ok().filter(|plan| {
                let call = self.policy_call(standing, "messages:search", &plan.targets);
                matches!(call.and_then(|call| standing.verdict(call)), Ok(Verdict::Allow))
            });
            known.insert(named, plan.and_then(|plan| planned_place(&plan).zip(plan.address)));
        }
        known.get(&named).cloned().flatten()
    }
}

/// A logged message's chat, and its thread, channel or topic.
fn place_named_by(row: &chat_log::Model) -> Option<Named> {
    let (chat, address): (Id, Address) = (row.chat.parse().ok()?, serde_json::from_str(&row.conversation).ok()?);
    let channel = match chat {
        Id::TelegramChat(_) => Id::TelegramTopic(address.topic.map_or(Ok(1), |topic| topic.parse()).ok()?),
        _ => Id::DiscordChannel(address.place.parse().ok()?),
    };
    Some((Some(chat), Some(channel)))
}
