use std::time::Duration;

use super::account::Account;
use super::expiring::Expiring;
use crate::budget::{Budget, BudgetUse, Report, millis};

/// The budgets that one process knows.
#[derive(Default)]
pub(crate) struct Ledger {
    accounts: Expiring<Account>,
}

impl Ledger {
    pub(crate) fn wait_for(&mut self, budgets: &[Budget]) -> Duration {
        let now = self.accounts.now();
        let unused = Account::default();
        let waits = budgets.iter().map(|budget| {
            let account = self.accounts.get(&budget.key).map_or(&unused, |account| account);
            account.wait(budget.rate, now)
        });
        Duration::from_millis(waits.max().unwrap_or(0))
    }

    /// Takes one from each, whether or not it has room.
    pub(crate) fn charge(&mut self, budgets: &[Budget]) {
        for budget in budgets {
            self.update(&budget.key, |account, now| account.take(budget.rate, now));
        }
    }

    pub(crate) fn pause(&mut self, key: &str, duration: Duration) {
        self.update(key, |account, now| account.paused_until = account.paused_until.max(now + millis(duration)));
    }

    pub(crate) fn observe(&mut self, key: &str, report: Report) {
        self.update(key, |account, now| account.observe(report, now));
    }

    pub(crate) fn in_use(&self) -> impl Iterator<Item = BudgetUse> {
        let now = self.accounts.now();
        self.accounts.iter().map(move |(key, account)| BudgetUse {
            key: key.clone(),
            left: account.rate.and_then(|rate| account.left(rate, now)),
            paused_for: Duration::from_millis(account.paused_until.saturating_sub(now)),
        })
    }

    fn update(&mut self, key: &str, change: impl FnOnce(&mut Account, u64)) {
        let mut account = self.accounts.remove(key).unwrap_or_default();
        change(&mut account, self.accounts.now());
        let until = account.ends_at();
        self.accounts.insert(key, account, until);
    }
}
