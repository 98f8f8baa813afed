//! Deletes a tenant, or what it holds of one chat user.

use std::collections::BTreeMap;

use sea_orm::ConnectionTrait;

use crate::{Actor, Result, Store, now, random_hex};

const OF_ITS_BOTS: &str = "bot_id IN (SELECT id FROM bots WHERE tenant_id = $1)";
const THEIR_DMS: &str = "SELECT bot_id, conversation FROM inbox WHERE tenant_id = $1 AND sender = $2 AND direct";
const THEIR_TASKS: &str = "SELECT id FROM tasks WHERE tenant_id = $1 AND requester = $2";
/// What their turns made, and the memories that are about them.
const THEIR_ITEMS: &str = "author = $2 OR (kind = 'memory' AND name LIKE $2 || '/%')";

/// In order, since the earlier ones find their rows through the later ones'. `$1` is the tenant, and `$2` the person.
fn erasures() -> [(&'static str, String); 17] {
    let delete = |table, which: &str| (table, format!("DELETE FROM {table} WHERE tenant_id = $1 AND ({which})"));
    let blank = |table, column, others: &str| {
        (table, format!("UPDATE {table} SET {column} = NULL{others} WHERE tenant_id = $1 AND {column} = $2"))
    };
    [
        delete("kept", THEIR_ITEMS),
        delete("lines", &format!("sender = $2 OR task IN ({THEIR_TASKS}) OR (bot_id, conversation) IN ({THEIR_DMS})")),
        delete("outbox", "turn IN (SELECT turn FROM inbox WHERE tenant_id = $1 AND sender = $2)"),
        delete("cards", &format!("task_id IN ({THEIR_TASKS})")),
        blank("cards", "decided_by", ", decided_by_name = NULL"),
        // An intent's id starts with its task's.
        (
            "intents",
            format!("UPDATE intents SET result = NULL WHERE tenant_id = $1 AND SUBSTR(id, 1, 32) IN ({THEIR_TASKS})"),
        ),
        delete("tasks", "requester = $2"),
        delete("inbox", "sender = $2"),
        delete("decisions", "sender = $2"),
        delete("chat_log", &format!("{OF_ITS_BOTS} AND sender = $2")),
        delete("petitions", "subject = $2"),
        delete("dm_choices", "person = $2"),
        delete("list_entries", "member = $2"),
        delete("owner_codes", "used_by = $2"),
        blank("chats", "added_by", ""),
        blank("managed_bots", "person", ""),
        // The pin stays, or whoever takes the name next would get its access.
        (
            "name_pins",
            format!(
                "UPDATE name_pins SET ids = TRIM(REPLACE(' ' || ids || ' ', ' ' || $2 || ' ', ' '))
                WHERE {OF_ITS_BOTS} AND ' ' || ids || ' ' LIKE '% ' || $2 || ' %'"
            ),
        ),
    ]
}

impl Store {
    /// Erases one chat user's data, and says how many rows that touched in each table.
    pub async fn erase_person(&self, tenant: &str, person: &str, actor: &Actor) -> Result<BTreeMap<String, u64>> {
        let (transaction, mut erased) = (self.begin().await?, BTreeMap::new());
        self.blot_answers_after(
            &transaction,
            &format!("{OF_ITS_BOTS} AND sender = $2"),
            &[tenant.into(), person.into()],
        )
        .await?;
        // What other people's turns made of their words goes too.
        for things in [
            format!(
                "SELECT tenant_id, conversation || '#' || message AS thing FROM chat_log WHERE {OF_ITS_BOTS} AND sender = $2"
            ),
            format!("SELECT tenant_id, id AS thing FROM kept WHERE tenant_id = $1 AND ({THEIR_ITEMS})"),
        ] {
            self.withdraw(&transaction, &things, &[tenant.into(), person.into()]).await?;
        }
        for (table, statement) in erasures() {
            let rows = transaction.execute_raw(self.sql(&statement, [tenant.into(), person.into()])).await?;
            *erased.entry(table.to_owned()).or_default() += rows.rows_affected();
        }
        actor.did(Some(tenant), "person.erase", person, "").commit(transaction).await?;
        erased.retain(|_, rows| *rows > 0);
        Ok(erased)
    }

    /// Deletes a tenant and all that is its own. The staff's log keeps its id.
    pub async fn delete_tenant(&self, tenant: &str) -> Result<()> {
        let transaction = self.begin_for(tenant).await?;
        for delete in [
            "DELETE FROM users WHERE id IN (SELECT user_id FROM memberships WHERE tenant_id = $1) AND NOT staff
                AND id NOT IN (SELECT user_id FROM identities)",
            "DELETE FROM audit WHERE tenant_id = $1 AND NOT by_staff",
            "DELETE FROM tenants WHERE id = $1",
        ] {
            transaction.execute_raw(self.sql(delete, [tenant.into()])).await?;
        }
        // Processes write their logs in batches, and a row of a missing tenant would fail everyone's for good.
        // So an empty one stands in until the sweep takes it, with whatever came late.
        let stand_in = "INSERT INTO tenants (id, name, created_at, suspended, revision, sandbox_key)
            VALUES ($1, '', $2, TRUE, 0, $3)";
        transaction.execute_raw(self.sql(stand_in, [tenant.into(), now().into(), random_hex().into()])).await?;
        let mark = "INSERT INTO deleted_tenants (tenant_id, at) VALUES ($1, $2)";
        transaction.execute_raw(self.sql(mark, [tenant.into(), now().into()])).await?;
        Actor::staff("the tenant's admin").did(None, "tenant.delete", tenant, "").commit(transaction).await
    }
}
