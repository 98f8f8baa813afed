//! The link that adds a bot to a chat.

use std::collections::BTreeSet;

use postern_store::bots;
use serde_json::{Value, json};

use crate::{Gate, Result};

impl Gate {
    /// A link that asks for just the permissions that the head revision lets this bot use.
    pub async fn install_link(&self, bot: &bots::Model) -> Result<String> {
        let head = self.head(&bot.tenant_id).await?;
        let document = head.policy()?.document();
        let entry = document.bots.get(&bot.name);
        let (mut agents, mut opens_threads) = (BTreeSet::new(), false);
        visit(&json!([entry, &document.default, &document.dm]), &mut |key, value| match (key, value) {
            ("agent", Value::String(agent)) => drop(agents.insert(agent.clone())),
            ("auto_thread", Value::Bool(on)) => opens_threads |= on,
            _ => {}
        });
        let patterns: Vec<_> = agents
            .iter()
            .filter_map(|agent| document.agents.get(agent))
            .flat_map(|agent| &agent.capabilities)
            .collect();
        let held = document.all_capabilities().filter(|capability| {
            let is_on = capability.gate.is_none_or(|gate| entry.is_some_and(|entry| entry.gate_is_on(gate)));
            is_on && patterns.iter().any(|pattern| pattern.covers(capability.name))
        });
        let held: Vec<_> = held.map(|capability| capability.name).collect();
        let adapter = self.adapter(crate::bots::identity(bot)?.id.platform(), bot.sandbox)?;
        Ok(adapter.install_link(&bot.invite_url, &held, opens_threads).unwrap_or_else(|| bot.invite_url.clone()))
    }
}

/// Calls `each` with every field of a policy's JSON, at any depth. A list's items have the key `""`.
pub(crate) fn visit(value: &Value, each: &mut impl FnMut(&str, &Value)) {
    let fields = value.as_object().into_iter().flatten().map(|(key, field)| (key.as_str(), field));
    for (key, field) in fields.chain(value.as_array().into_iter().flatten().map(|item| ("", item))) {
        each(key, field);
        visit(field, each);
    }
}
