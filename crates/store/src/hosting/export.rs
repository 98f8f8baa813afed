//! Reads out all of a tenant's data, a part at a time.

use sea_orm::{ConnectionTrait, DbBackend, Value};

use crate::{Result, Store};

const ROWS_AT_ONCE: u32 = 500;
/// For tables whose rows may hold a whole policy.
const LARGE_ROWS_AT_ONCE: u32 = 8;

/// Each table, what orders its rows, and its columns. Secrets, their digests, and URLs, which may hold one, are absent.
const TABLES: [(&str, &str, &str); 26] = [
    ("tenants", "id", "id name created_at suspended revision"),
    ("memberships", "user_id", "user_id role"),
    ("invitations", "id", "id role note user_id expires_at"),
    ("api_tokens", "id", "id user_id name role created_at expires_at"),
    ("revisions", "number", "number text author summary widens created_at"),
    ("proposals", "id", "id author summary draft state decided_by note revision created_at"),
    ("providers", "name", "name kind updated_at"),
    ("mcp_servers", "name", "name tools updated_at"),
    ("prices", "tenant_id", "prices"),
    ("bots", "id", "id name platform platform_id username sandbox created_at"),
    ("bound_guilds", "guild", "guild bot_id name bound_at"),
    ("dm_choices", "person", "person bot_id"),
    ("chats", "bot_id || chat", "bot_id chat name kind present added_by size channels first_seen_at moved_to"),
    ("list_entries", "list || '/' || member", "list member expires_at"),
    ("decisions", "id", "id bot at revision sender chat channel outcome reason tier agent event"),
    ("inbox", "seq", "seq bot_id conversation sender chat payload state note turn received_at"),
    ("outbox", "seq", "seq bot_id conversation turn chunk state note created_at"),
    ("lines", "seq", "seq bot_id conversation sender text at"),
    ("chat_log", "seq", "seq bot_id chat channel message sender username name tier text edited deleted at"),
    ("tasks", "id", "id bot requester requester_name place title request state progress steering tokens created_at"),
    ("cards", "id", "id task_id kind calls text state decided_by decided_by_name answer decided_at created_at"),
    ("kept", "seq", "id kind shelf name text author sources updated_at due_at expires_at"),
    ("petitions", "id", "id bot_id kind subject name state outcome created_at expires_at"),
    ("incidents", "hour || '/' || bot || '/' || code", "bot code message count last_at"),
    ("token_usage", "day || '/' || bot || '/' || chat", "day bot chat tokens"),
    ("audit", "id", "id at actor action subject detail"),
];

/// How far an export has come.
#[derive(Default)]
pub struct ExportCursor {
    table: usize,
    after: Option<Value>,
}

impl Store {
    /// The next lines of a tenant's export, each `{"table": …, "row": {…}}`. `None` at the end.
    pub async fn export_part(&self, tenant: &str, cursor: &mut ExportCursor) -> Result<Option<String>> {
        while let Some(&(table, key, columns)) = TABLES.get(cursor.table) {
            let select = self.export_query(table, key, columns, cursor.after.is_some());
            let values = [tenant.into()].into_iter().chain(cursor.after.take());
            let mut lines = String::new();
            for row in self.searcher.query_all_raw(self.sql(&select, values)).await? {
                let object: String = row.try_get_by_index(1)?;
                lines.extend([r#"{"table":""#, table, r#"","row":"#, &object, "}\n"]);
                cursor.after = Some(match key {
                    "seq" | "number" => row.try_get_by_index::<i64>(0)?.into(),
                    _ => row.try_get_by_index::<String>(0)?.into(),
                });
            }
            if !lines.is_empty() {
                return Ok(Some(lines));
            }
            cursor.table += 1;
        }
        Ok(None)
    }

    fn export_query(&self, table: &str, key: &str, columns: &str, goes_on: bool) -> String {
        let is_postgres = self.searcher.get_database_backend() == DbBackend::Postgres;
        let object = if is_postgres { "json_build_object" } else { "json_object" };
        let fields = columns.split(' ').map(|column| match (table, column) {
            // Which of the staff it was is in their own log.
            ("audit", "actor") => "'actor', CASE WHEN by_staff THEN 'Staff' ELSE actor END".to_owned(),
            ("memberships", "user_id") => {
                "'user_id', user_id, 'name', (SELECT name FROM users WHERE id = user_id)".to_owned()
            }
            _ => format!("'{column}', \"{column}\""),
        });
        let fields = fields.collect::<Vec<_>>().join(", ");
        let owner = if table == "tenants" { "id" } else { "tenant_id" };
        let after = if goes_on { format!("AND {key} > $2") } else { String::new() };
        let limit = if matches!(table, "revisions" | "proposals" | "kept") { LARGE_ROWS_AT_ONCE } else { ROWS_AT_ONCE };
        format!(
            "SELECT {key}, CAST({object}({fields}) AS TEXT) FROM {table} WHERE {owner} = $1 {after} ORDER BY 1 LIMIT {limit}"
        )
    }
}
