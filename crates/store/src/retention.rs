//! Deletes what has aged out, so that no table grows without bound.

use crate::{DAY, HOUR, Result, Store};

/// Small enough that a sweep never holds other writers up for long.
const ROWS_AT_ONCE: u64 = 2000;

/// Each table, its key, how long a row is kept, and the condition under which it goes; `$1` is the cut-off.
const RULES: [(&str, &str, i64, &str); 25] = [
    ("decisions", "id", 7 * DAY, "at < $1"),
    ("incidents", "tenant_id, bot, code, hour", 7 * DAY, "last_at < $1"),
    ("inbox", "seq", 30 * DAY, "received_at < $1"),
    ("outbox", "seq", 30 * DAY, "created_at < $1"),
    ("lines", "seq", 30 * DAY, "at < $1"),
    ("chat_log", "seq", 30 * DAY, "at < $1 AND seq > 0"),
    ("tasks", "id", 30 * DAY, "updated_at < $1"),
    ("kept", "seq", 0, "expires_at < $1"),
    // Longer than any line, logged message or task that names one can last.
    ("withdrawn", "tenant_id, thing", 62 * DAY, "at < $1"),
    ("intents", "id", 30 * DAY, "deadline < $1"),
    ("list_entries", "tenant_id, list, member", 30 * DAY, "expires_at < $1"),
    ("token_usage", "tenant_id, day, bot, chat", 400 * DAY, "day < $1 / 86400000"),
    ("audit", "id", 400 * DAY, "at < $1"),
    ("owner_codes", "bot_id", DAY, "expires_at < $1"),
    ("sessions", "id", 0, "expires_at < $1"),
    ("sign_in_links", "hash", 0, "expires_at < $1"),
    ("api_tokens", "id", 30 * DAY, "expires_at < $1"),
    ("petitions", "id", 30 * DAY, "expires_at < $1"),
    ("managed_bots", "tenant_id, name", DAY, "platform_id IS NULL AND expires_at < $1"),
    ("hourly_tokens", "tenant_id, hour, bot", 8 * DAY, "hour < $1 / 3600000"),
    ("daily_turns", "tenant_id, day", 8 * DAY, "day < $1 / 86400000"),
    ("invitations", "id", 0, "expires_at < $1"),
    ("proposals", "id", 90 * DAY, "created_at < $1"),
    ("tenants", "id", HOUR, "id IN (SELECT tenant_id FROM deleted_tenants WHERE at < $1)"),
    ("workers", "id", HOUR, "heartbeat_at < $1"),
];

impl Store {
    /// Deletes the rows that are too old at the time `now`, and says how many.
    pub async fn sweep(&self, now: i64) -> Result<u64> {
        let mut swept = 0;
        for (table, key, kept, too_old) in RULES {
            let delete = format!(
                "DELETE FROM {table} WHERE ({key}) IN (SELECT {key} FROM {table} WHERE {too_old} LIMIT {ROWS_AT_ONCE})"
            );
            loop {
                let deleted = self.change(&delete, [(now - kept).into()]).await?;
                swept += deleted;
                if deleted < ROWS_AT_ONCE {
                    break;
                }
            }
        }
        Ok(swept)
    }
}
