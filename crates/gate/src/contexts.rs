//! Which of a tenant's contexts a conversation is about.

use std::collections::BTreeMap;

use postern_chat::Address;
use postern_policy::{Decision, Event, Id, KnownContexts, Step};
use postern_store::kept::{self, Kind};

use crate::{Gate, Result, to_json};

/// A context that a conversation has.
#[derive(Clone, Debug)]
pub struct InContext {
    pub name: String,
    /// Empty if it names no entity.
    pub key: String,
    /// Set if an agent bound it; otherwise the policy pins it.
    pub binding: Option<kept::Model>,
}

/// The shelf of the bindings of a `room`, of a `person`'s DM, or with both of their private tasks in that room.
pub fn binding_shelf(bot: &str, room: Option<&Address>, person: Option<&str>) -> String {
    format!("{bot}/{}{}", room.map(to_json).unwrap_or_default(), person.unwrap_or_default())
}

impl Gate {
    /// The contexts that are `pinned`, and then those that are bound on `shelves` under other names, newest first.
    pub async fn contexts(
        &self,
        tenant: &str,
        pinned: Option<&BTreeMap<String, String>>,
        shelves: &[String],
    ) -> Result<Vec<InContext>> {
        let pinned = pinned.into_iter().flatten();
        let mut contexts: Vec<_> =
            pinned.map(|(name, key)| InContext { name: name.clone(), key: key.clone(), binding: None }).collect();
        let shelves: Vec<_> = shelves.iter().map(|shelf| (Kind::Binding, shelf.as_str())).collect();
        for binding in self.store.kept_on(tenant, &shelves, Kind::Binding.most_on_a_shelf()).await? {
            if contexts.iter().all(|context| context.name != binding.name) {
                contexts.push(InContext {
                    name: binding.name.clone(),
                    key: binding.text.clone(),
                    binding: Some(binding),
                });
            }
        }
        Ok(contexts)
    }

    /// Adds a step to an explanation for each context that a turn in its place would now have.
    pub async fn explain_contexts(&self, tenant: &str, event: &Event, decision: &mut Decision) -> Result<()> {
        let pinned = decision.rule.get("contexts").and_then(|pinned| serde_json::from_value(pinned.clone()).ok());
        let (room, bot) = (room_of(event), self.store.bot(tenant, &event.bot).await?);
        let person = room.is_none().then(|| event.sender.id.to_string());
        let shelves = Vec::from_iter(bot.map(|bot| binding_shelf(&bot.id, room.as_ref(), person.as_deref())));
        for InContext { name, key, binding } in self.contexts(tenant, pinned.as_ref(), &shelves).await? {
            let entity = if key.is_empty() { String::new() } else { format!(" for `{key}`") };
            let how = binding.map_or("pinned here by the policy".to_owned(), |it| {
                format!("now bound here, by a turn of `{}`", it.author)
            });
            let text = format!("The context `{name}`{entity} is {how}.");
            decision.trace.push(Step { text, level: "contexts".to_owned(), line: None });
        }
        Ok(())
    }

    /// The contexts that a tenant has defined, for the doctor.
    pub async fn known_contexts(&self, tenant: &str) -> Result<KnownContexts> {
        let mut known = KnownContexts::new();
        for (name, key) in self.store.context_names(tenant).await? {
            known.entry(name).or_default().insert(key);
        }
        Ok(known)
    }

    /// A context's general text, and that of its entity, as far as the tenant has them.
    pub async fn context_texts(&self, tenant: &str, name: &str, key: &str) -> Result<Vec<kept::Model>> {
        let mut texts = Vec::new();
        for key in [""].into_iter().chain((!key.is_empty()).then_some(key)) {
            texts.extend(self.store.kept_as(tenant, (Kind::Context, name), key).await?);
        }
        Ok(texts)
    }
}

/// The conversation of an event in a guild or a group.
fn room_of(event: &Event) -> Option<Address> {
    let chat = event.chat.as_ref()?.id;
    Some(match event.thread.as_ref().map(|thread| thread.id).or(event.channel.as_ref().map(|channel| channel.id)) {
        Some(Id::DiscordChannel(channel)) => Address { place: channel.to_string(), topic: None },
        Some(Id::TelegramTopic(topic @ 2..)) => Address { topic: Some(topic.to_string()), ..crate::address_in(chat) },
        _ => crate::address_in(chat),
    })
}
