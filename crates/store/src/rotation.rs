//! Checks the secret key, and moves every secret to a new one.

use sea_orm::ConnectionTrait;

use crate::{Result, Store, StoreError, seal::place};

/// Each sealed column: its table, its name, and the columns that give its tenant and its row.
const SEALED: [[&str; 4]; 7] = [
    ["bots", "token", "tenant_id", "id"],
    ["bots", "webhook_secret", "tenant_id", "id"],
    ["hosted_models", "api_key", "name", "name"],
    ["mcp_servers", "mcp_token", "tenant_id", "name"],
    ["providers", "api_key", "tenant_id", "name"],
    ["tenants", "alert_secret", "id", "id"],
    // Last, so that a rotation that was cut short still needs the old key to start.
    ["settings", "value", "name", "name"],
];
pub(crate) const KEY_CHECK: &str = "key_check";

impl Store {
    /// Seals every secret again with the current key, and says how many. It is safe beside running processes.
    pub async fn reseal(&self) -> Result<u64> {
        let mut resealed = 0;
        for [table, column, tenant, row] in SEALED {
            let select = format!("SELECT {tenant}, {row}, {column} FROM {table} WHERE {column} IS NOT NULL");
            let update =
                format!("UPDATE {table} SET {column} = $1 WHERE {tenant} = $2 AND {row} = $3 AND {column} = $4");
            for found in self.reader.query_all_raw(self.sql(&select, [])).await? {
                let (tenant, row, sealed): (String, String, String) = found.try_get_many_by_index()?;
                let place = place(&tenant, column, &row);
                let fresh = self.keys.seal(&place, &self.keys.open(&place, &sealed)?)?;
                resealed += self.change(&update, [fresh.into(), tenant.into(), row.into(), sealed.into()]).await?;
            }
        }
        Ok(resealed)
    }

    /// A process with the wrong key stops at once, rather than at each bot.
    pub(crate) async fn check_key(&self) -> Result<()> {
        let place = key_check_place();
        let sealed = self.keys.seal(&place, &KEY_CHECK.into())?;
        let insert = "INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT DO NOTHING";
        self.change(insert, [KEY_CHECK.into(), sealed.into()]).await?;
        let select = self.sql("SELECT value FROM settings WHERE name = $1", [KEY_CHECK.into()]);
        let stored: String =
            self.reader.query_one_raw(select).await?.ok_or(StoreError::WrongKey)?.try_get_by_index(0)?;
        self.keys.open(&place, &stored).map(drop)
    }
}

/// The place of the one secret that every database has, by which a key is checked.
pub(crate) fn key_check_place() -> String {
    place(KEY_CHECK, "value", KEY_CHECK)
}
