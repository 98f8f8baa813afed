//! Warns the owners of a token budget that is nearly spent.

use std::sync::Arc;

use postern_gate::{Result, to_json};
use postern_store::outbox::Note;
use postern_tasks::{Standing, chunks_of};

use crate::slot::Slot;

const MOST_WARNED: usize = 10;

impl Slot {
    /// Warns once for each budget and period, in the dashboard and in the owners' DMs.
    pub(crate) async fn warn_of_budgets(self: &Arc<Self>, spender: &Standing) -> Result<()> {
        let (gate, bot) = (self.gate(), &self.bot);
        for warning in gate.budget_warnings(bot, &spender.ruling()?, &spender.event).await? {
            gate.note_incident(bot, "budget_warning", &warning);
            for owner in bot.owners(spender.head.policy()?).into_iter().take(MOST_WARNED) {
                let Ok(address) = bot.address_of(owner).await else { continue };
                let note = Note { conversation: to_json(&address), chunks: chunks_of(&*bot.api, &warning) };
                gate.store.queue_note(&bot.row.tenant_id, &self.fence, &note).await?;
                self.wake(note.conversation);
            }
        }
        Ok(())
    }
}
