//! What agents keep, where it came from, and full-text search. Times are Unix milliseconds.

use sea_orm_migration::{
    prelude::*,
    schema::{big_integer, big_integer_null, big_pk_auto, boolean, text, text_null, text_uniq},
    sea_orm::DbBackend,
};

use crate::shapes::{index, owned_by, table};

/// Each table that is searched, and which of its rows are. `{row}` stands before a column.
const SEARCHED: [(&str, &str); 2] =
    [("chat_log", "{row}text IS NOT NULL"), ("kept", "{row}kind IN ('memory', 'fact', 'passage')")];

#[derive(DeriveMigrationName)]
pub struct Migration;

#[async_trait::async_trait]
impl MigrationTrait for Migration {
    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        for table in tables() {
            manager.create_table(table).await?;
        }
        for (table, column) in [
            ("lines", text_null("sources")),
            ("chat_log", text_null("sources")),
            ("tasks", text("collaborators").default("").take()),
            ("tasks", boolean("co_steered").default(false).take()),
        ] {
            manager.alter_table(Table::alter().table(table).add_column(column).to_owned()).await?;
        }
        for index in [
            index("kept", &["tenant_id", "kind", "shelf", "name"]).unique().take(),
            index("kept", &["tenant_id", "author"]),
            index("kept", &["bot_id"]),
            index("kept", &["task_id"]),
            index("kept", &["due_at"]),
            index("kept", &["expires_at"]),
            index("kept_from", &["thing"]),
            index("withdrawn", &["at"]),
        ] {
            manager.create_index(index).await?;
        }
        let is_postgres = manager.get_database_backend() == DbBackend::Postgres;
        for (table, rows) in SEARCHED {
            let statements = if is_postgres { text_index(table, rows) } else { text_table(table, rows) };
            manager.get_connection().execute_unprepared(&statements).await?;
        }
        Ok(())
    }
}

#[rustfmt::skip]
fn tables() -> Vec<TableCreateStatement> {
    let kept = table("kept", &[], vec![
        big_pk_auto("seq"), text_uniq("id"), text("tenant_id"), text_null("bot_id"), text_null("task_id"),
        text("kind"), text("shelf"), text("name"), text("text"), text("author"), text("sources"),
        big_integer("updated_at"), big_integer_null("due_at"), big_integer_null("expires_at"),
    ]);
    vec![
        owned_by(owned_by(owned_by(kept, "tenant_id", "tenants"), "bot_id", "bots"), "task_id", "tasks"),
        owned_by(table("kept_from", &["kept_id", "thing"], vec![text("kept_id"), text("thing")]), "kept_id", "kept"),
        owned_by(table("withdrawn", &["tenant_id", "thing"], vec![
            text("tenant_id"), text("thing"), big_integer("at"),
        ]), "tenant_id", "tenants"),
    ]
}

/// PostgreSQL would take an address or a path for one word, where SQLite takes its parts.
fn text_index(table: &str, rows: &str) -> String {
    let rows = rows.replace("{row}", "");
    format!(
        "CREATE INDEX {table}_words ON {table}
        USING GIN (to_tsvector('simple', translate(text, './@-:<>', '       '))) WHERE {rows}"
    )
}

/// Triggers keep it in step, so that the release before does too.
fn text_table(table: &str, rows: &str) -> String {
    let [all, old, new] = ["", "old.", "new."].map(|row| rows.replace("{row}", row));
    let add = format!("INSERT INTO {table}_words (rowid, text) SELECT new.seq, new.text WHERE {new};");
    let remove = format!(
        "INSERT INTO {table}_words ({table}_words, rowid, text) SELECT 'delete', old.seq, old.text WHERE {old};"
    );
    format!(
        "CREATE VIRTUAL TABLE {table}_words USING fts5 (text, content = '{table}', content_rowid = 'seq');
        INSERT INTO {table}_words (rowid, text) SELECT seq, text FROM {table} WHERE {all};
        CREATE TRIGGER {table}_added AFTER INSERT ON {table} BEGIN {add} END;
        CREATE TRIGGER {table}_removed AFTER DELETE ON {table} BEGIN {remove} END;
        CREATE TRIGGER {table}_changed AFTER UPDATE OF text ON {table} BEGIN {remove} {add} END;"
    )
}
