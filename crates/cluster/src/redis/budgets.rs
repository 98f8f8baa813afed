//! Calls `budgets.lua`.

use std::collections::BTreeSet;
use std::sync::LazyLock;
use std::time::Duration;

use redis::aio::MultiplexedConnection;
use redis::{RedisResult, Script, ScriptInvocation};

use crate::budget::{Budget, BudgetUse, REPORT_MEMORY, Rate, Report, UNREPORTED_SPAN, millis};

const PREFIX: &str = "postern:budget:";

/// A listing looks at about a thousand keys a round, so a larger installation shows a sample.
const SCAN_ROUNDS: usize = 50;

static SCRIPT: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("budgets.lua")));

fn call<'a>(operation: &str, keys: impl IntoIterator<Item = &'a str>) -> ScriptInvocation<'static> {
    let mut call = SCRIPT.prepare_invoke();
    call.arg(operation).arg(REPORT_MEMORY).arg(UNREPORTED_SPAN);
    for key in keys {
        call.key(format!("{PREFIX}{key}")).key(format!("postern:takes:{key}"));
    }
    call
}

/// How long to wait for all of `budgets`. With `take` and no wait, it takes one from each.
pub(super) async fn wait(redis: &mut MultiplexedConnection, budgets: &[Budget], take: bool) -> RedisResult<Duration> {
    let mut call = call(if take { "take" } else { "wait" }, budgets.iter().map(|budget| budget.key.as_str()));
    for budget in budgets {
        call.arg(match budget.rate {
            Rate::Window { limit, per } => ("window", limit, millis(per)),
            Rate::Steady { burst, every } => ("steady", burst, millis(every)),
            Rate::Reported => ("reported", 0, 0),
        });
    }
    call.invoke_async(redis).await.map(Duration::from_millis)
}

pub(super) async fn pause(redis: &mut MultiplexedConnection, key: &str, duration: Duration) -> RedisResult<()> {
    call("pause", [key]).arg(millis(duration)).invoke_async(redis).await
}

pub(super) async fn observe(redis: &mut MultiplexedConnection, key: &str, report: Report) -> RedisResult<()> {
    call("observe", [key]).arg((report.limit, report.remaining, millis(report.reset_after))).invoke_async(redis).await
}

pub(super) async fn list(redis: &mut MultiplexedConnection) -> RedisResult<Vec<BudgetUse>> {
    let (mut cursor, mut seen, mut budgets) = (0, BTreeSet::new(), Vec::new());
    for _ in 0..SCAN_ROUNDS {
        let mut scan = redis::cmd("SCAN");
        scan.arg((cursor, "MATCH", format!("{PREFIX}*"), "COUNT", 1000));
        let (next, found): (u64, Vec<String>) = scan.query_async(redis).await?;
        let keys = found.iter().filter_map(|key| key.strip_prefix(PREFIX));
        // A scan may give a key twice.
        let keys: Vec<&str> = keys.filter(|&key| seen.insert(key.to_owned())).collect();
        let rows: Vec<(i64, u64)> = call("list", keys.iter().copied()).invoke_async(redis).await?;
        budgets.extend(keys.into_iter().zip(rows).map(|(key, (left, paused_for))| BudgetUse {
            key: key.to_owned(),
            left: left.try_into().ok(),
            paused_for: Duration::from_millis(paused_for),
        }));
        cursor = next;
        if cursor == 0 {
            break;
        }
    }
    Ok(budgets)
}
