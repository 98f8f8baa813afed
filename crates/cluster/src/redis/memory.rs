use std::collections::HashSet;
use std::time::Duration;

use crate::budget::{Budget, Rate};
use crate::local::Ledger;

/// What one process keeps for the times when Redis is away or has forgotten.
#[derive(Default)]
pub(super) struct Memory {
    /// This process's own takes and reports, and every pause it has heard of. These bind at all times.
    pub(super) known: Ledger,
    /// What it took without Redis.
    alone: Ledger,
    /// Counters that missed an addition, and are yet to be deleted from Redis.
    pub(super) too_low: HashSet<String>,
}

impl Memory {
    /// Decides without Redis, on half of each fixed rate: other processes may be doing the same.
    pub(super) fn wait_alone(&mut self, budgets: &[Budget], take: bool) -> Duration {
        let shares: Vec<Budget> = budgets.iter().filter_map(half).collect();
        let wait = self.known.wait_for(budgets).max(self.alone.wait_for(&shares));
        if take && wait.is_zero() {
            self.known.charge(budgets);
            self.alone.charge(&shares);
        }
        wait
    }
}

fn half(budget: &Budget) -> Option<Budget> {
    let rate = match budget.rate {
        Rate::Window { limit, per } => Rate::Window { limit: limit.div_ceil(2), per },
        Rate::Steady { burst, every } => Rate::Steady { burst: burst.div_ceil(2), every: every.saturating_mul(2) },
        // The platform's reports already count what others take.
        Rate::Reported => return None,
    };
    Some(Budget { key: budget.key.clone(), rate })
}
