//! `/memory`: what is kept about the sender, and forgetting it. It needs no capability, and its reply is private.

use postern_chat::tools::Requester;
use postern_gate::{Admitted, Result, Viewers, actor_of, literal};
use postern_policy::Policy;
use postern_store::kept::{Kind, Model};
use postern_tasks::Schedule;

use crate::conversation::Conversation;

const PAGE: usize = 10;
const LONGEST_SHOWN: usize = 300;
const USAGE: &str =
    "`/memory forget ID` forgets one, and `/memory forget all` everything. `/memory page 2` lists more.";

impl Conversation {
    pub(super) async fn memory(&self, asked: &Admitted, policy: &Policy) -> Result<String> {
        let (gate, tenant, message) = (self.slot.gate(), &self.slot.bot.row.tenant_id, &asked.message);
        let items = gate.store.kept_about(tenant, &message.event.sender.id.to_string()).await?;
        let typed = message.body.to_lowercase().replace([':', '`'], " ");
        let options = message.extras.arguments.iter().flat_map(|(name, value)| [name.as_str(), value.trim()]);
        match typed.split_whitespace().chain(options).collect::<Vec<_>>().as_slice() {
            [] | ["list"] => self.list_memory(asked, policy, &items, 1).await,
            ["page", page] if let Ok(page @ 1..) = page.parse() => self.list_memory(asked, policy, &items, page).await,
            ["forget", id] => {
                let doomed: Vec<_> = items.iter().filter(|item| *id == "all" || item.short_id() == *id).collect();
                if doomed.is_empty() {
                    return Ok("I keep nothing like that about you. `/memory` lists what I do.".to_owned());
                }
                for item in &doomed {
                    gate.forget(tenant, &item.id).await?;
                }
                let (actor, count) = (actor_of(&message.event, &message.display_name), doomed.len().to_string());
                gate.store.record_audit(actor.did(Some(tenant), "memory.forget", id, &count)).await?;
                Ok(format!("Forgotten: {count}, with whatever I had made from that."))
            }
            _ => Ok(USAGE.to_owned()),
        }
    }

    /// An item whose sources are closed to them is listed without its text, so that they can still have it forgotten.
    async fn list_memory(&self, asked: &Admitted, policy: &Policy, items: &[Model], page: usize) -> Result<String> {
        let Some(shown) = items.chunks(PAGE).nth(page - 1) else {
            return Ok(if items.is_empty() { "I keep nothing about you." } else { "The list is shorter than that." }
                .to_owned());
        };
        let reader = Requester { event: &asked.message.event, address: &asked.message.address };
        let mut audience = self.slot.gate().audience(&self.slot.bot, policy, reader, Viewers::Reader);
        let barred = audience.bars(&shown.iter().flat_map(Model::sources).collect()).await?;
        let lines = shown.iter().map(|item| {
            let text = match item.sources().is_disjoint(&barred) {
                true => literal(&words_for(item).chars().take(LONGEST_SHOWN).collect::<String>()),
                false => "(from a place that you can't read)".to_owned(),
            };
            format!(
                "- `{}` {}: {text}\n",
                item.short_id(),
                if item.kind == Kind::Fact { "private".to_owned() } else { item.kind.name() }
            )
        });
        let pages = items.len().div_ceil(PAGE);
        Ok(format!("**What I keep about you**, page {page} of {pages}\n\n{}\n{USAGE}", lines.collect::<String>()))
    }
}

fn words_for(item: &Model) -> String {
    match item.kind {
        Kind::Preference | Kind::Skill => format!("{}: {}", item.name, item.text),
        Kind::Schedule => Schedule::of(item).map(|schedule| schedule.summary(item.due_at)).unwrap_or_default(),
        _ => item.text.clone(),
    }
}
