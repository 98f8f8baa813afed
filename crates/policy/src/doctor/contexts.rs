//! Pinned contexts that the tenant has not defined.

use std::collections::{BTreeMap, BTreeSet};

use super::Findings;
use crate::{Document, Warning};

/// Each of a tenant's contexts with its entity keys. The empty key is the context's general text.
pub type KnownContexts = BTreeMap<String, BTreeSet<String>>;

pub(crate) fn examine(document: &Document, known: &KnownContexts) -> Vec<Warning> {
    let mut findings = Findings::default();
    for bot in document.bots.values() {
        let levels = bot.chats.values().map(|chat| &chat.settings).chain(bot.hooks.chat.iter().map(|hook| &hook.set));
        for pinned in levels.filter_map(|level| level.contexts.as_ref()) {
            for (name, key) in pinned.iter() {
                let message = match known.get(name) {
                    Some(keys) if keys.contains(key) => continue,
                    None => format!("There is no context `{name}`, so pinning it adds nothing."),
                    Some(_) if key.is_empty() => {
                        format!("The context `{name}` has texts only for entities, and none is named.")
                    }
                    Some(_) => format!("The context `{name}` has no text for `{key}`."),
                };
                findings.warn(
                    "context_unknown",
                    pinned.line,
                    message,
                    "Add it under Knowledge, or correct its name and key.",
                );
            }
        }
    }
    findings.0.into_values().flatten().collect()
}
