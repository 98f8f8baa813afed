//! Warns the owners of a token budget that is nearly spent.

use postern_gate::Result;
use postern_tasks::Standing;

use crate::slot::Slot;

const MOST_WARNED: usize = 10;

impl Slot {
    /// Warns once for each budget and period, in the dashboard and in the owners' DMs.
    pub(crate) async fn warn_of_budgets(&self, spender: &Standing) -> Result<()> {
        let (gate, bot) = (self.gate(), &self.bot);
        for warning in gate.budget_warnings(bot, &spender.ruling()?, &spender.event).await? {
            gate.note_incident(bot, "budget_warning", &warning);
            for owner in bot.owners(spender.head.policy()?).into_iter().take(MOST_WARNED) {
                let Ok(address) = bot.address_of(owner).await else { continue };
                gate.say(bot, &address, &warning).await?;
            }
        }
        Ok(())
    }
}
