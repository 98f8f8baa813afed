use std::cmp::Reverse;
use std::time::Duration;

/// A rate that all processes share.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Budget {
    /// Staff can read it, so it holds no secret.
    pub key: String,
    pub rate: Rate,
}

/// How a [`Budget`] refills.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rate {
    /// At most `limit` in any span of `per`.
    Window { limit: u32, per: Duration },
    /// Up to `burst` at once, then one more `every` so often.
    Steady { burst: u32, every: Duration },
    /// What [`Cluster::observe`](crate::Cluster::observe) last reported, less what was taken since, and the whole
    /// limit again at the reset. Open until something is reported.
    Reported,
}

/// What a platform says is left of a budget.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Report {
    pub limit: u32,
    pub remaining: u32,
    pub reset_after: Duration,
}

/// A budget as it stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BudgetUse {
    pub key: String,
    /// How many could be taken now, pause aside. `None` while no limit is known.
    pub left: Option<u32>,
    pub paused_for: Duration,
}

/// The most budgets that [`Cluster::budgets_in_use`](crate::Cluster::budgets_in_use) lists.
pub const MOST_LISTED: usize = 200;

/// How long a reported limit is remembered past its reset, in milliseconds.
pub(crate) const REPORT_MEMORY: u64 = 600_000;

/// How long a request may be under way before the first report, in milliseconds.
pub(crate) const UNREPORTED_SPAN: u64 = 5_000;

pub(crate) fn tightest_first(mut budgets: Vec<BudgetUse>) -> Vec<BudgetUse> {
    budgets.retain(|used| used.left.is_some() || !used.paused_for.is_zero());
    budgets.sort_by_cached_key(|used| (Reverse(used.paused_for), used.left.unwrap_or(u32::MAX), used.key.clone()));
    budgets.truncate(MOST_LISTED);
    budgets
}

/// Rounds up, and caps what a platform may claim so that no sum of times overflows.
pub(crate) fn millis(duration: Duration) -> u64 {
    const TEN_YEARS: u128 = 10 * 366 * 86_400_000;
    duration.as_nanos().div_ceil(1_000_000).min(TEN_YEARS) as u64
}

pub(crate) fn unless_waiting(wait: Duration) -> Result<(), Duration> {
    if wait.is_zero() { Ok(()) } else { Err(wait) }
}
