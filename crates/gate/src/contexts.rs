//! Which of a tenant's contexts a conversation is about.

use postern_chat::Address;
use postern_policy::Rule;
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

/// The shelf of a conversation's bindings. What a private task binds lies on one of its `person`'s own.
pub fn binding_shelf(bot: &str, address: &Address, person: Option<&str>) -> String {
    format!("{bot}/{}{}", to_json(address), person.unwrap_or_default())
}

impl Gate {
    /// The contexts that `rule` pins, and then those that are bound on `shelves` under other names, newest first.
    pub async fn contexts(&self, tenant: &str, rule: &Rule<'_>, shelves: &[String]) -> Result<Vec<InContext>> {
        let pinned = rule.contexts().into_iter().flatten();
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

    /// A context's general text, and that of its entity, as far as the tenant has them.
    pub async fn context_texts(&self, tenant: &str, name: &str, key: &str) -> Result<Vec<kept::Model>> {
        let mut texts = Vec::new();
        for key in [""].into_iter().chain((!key.is_empty()).then_some(key)) {
            texts.extend(self.store.kept_as(tenant, (Kind::Context, name), key).await?);
        }
        Ok(texts)
    }
}
