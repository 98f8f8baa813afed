//! Tasks and their cards, the chat log, and MCP servers. Times are Unix milliseconds.

use sea_orm_migration::{
    prelude::*,
    schema::{big_integer, big_integer_null, big_pk_auto, boolean, text, text_null},
};

use crate::shapes::{index, owned_by, table};

/// Each may be null, since the release before writes none of them.
const NEW_COLUMNS: [(&str, &str); 5] =
    [("intents", "result"), ("lines", "message"), ("lines", "task"), ("outbox", "card"), ("outbox", "replaces")];

#[derive(DeriveMigrationName)]
pub struct Migration;

#[async_trait::async_trait]
impl MigrationTrait for Migration {
    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        for table in tables() {
            manager.create_table(table).await?;
        }
        for (table, column) in NEW_COLUMNS {
            manager.alter_table(Table::alter().table(table).add_column(text_null(column)).to_owned()).await?;
        }
        for index in indexes() {
            manager.create_index(index).await?;
        }
        Ok(())
    }
}

#[rustfmt::skip]
fn tables() -> Vec<TableCreateStatement> {
    vec![
        owned_by(table("tasks", &["id"], vec![
            text("id"), text("tenant_id"), text("bot_id"), text("bot"), big_integer("shard"), big_integer("turn"),
            text("queue"), text("conversation"), text("requester"), text("requester_name"), text("place"),
            text("title"), text("request"), boolean("asks"), text("state"), text("progress"), text("steering"),
            big_integer("tokens"), big_integer("created_at"), big_integer("updated_at"),
        ]), "bot_id", "bots"),
        owned_by(table("cards", &["id"], vec![
            text("id"), text("tenant_id"), text("bot_id"), text("task_id"), text("kind"), text("calls"),
            text("text"), text_null("conversation"), text_null("message"), text("parts"), text_null("undelivered"),
            text_null("listens_to"), text("state"), text_null("decided_by"), text_null("decided_by_name"),
            text_null("answer"), text_null("answered_in"), big_integer_null("decided_at"), big_integer("created_at"),
            big_integer("expires_at"),
        ]), "task_id", "tasks"),
        owned_by(table("chat_log", &[], vec![
            big_pk_auto("seq"), text("tenant_id"), text("bot_id"), text("chat"), text_null("channel"),
            text("conversation"), text("message"), text("sender"), text("username"), text("name"), text("tier"),
            text_null("text"), boolean("overheard"), boolean("edited"), boolean("deleted"), big_integer("at"),
        ]), "bot_id", "bots"),
        owned_by(table("mcp_servers", &["tenant_id", "name"], vec![
            text("tenant_id"), text("name"), text("url"), text_null("mcp_token"), text("tools"),
            big_integer("updated_at"),
        ]), "tenant_id", "tenants"),
    ]
}

fn indexes() -> Vec<IndexCreateStatement> {
    let unique = [index("tasks", &["bot_id", "turn"]), index("chat_log", &["bot_id", "conversation", "message"])];
    let plain = [
        index("tasks", &["tenant_id", "id"]),
        index("tasks", &["bot_id", "requester", "id"]),
        index("tasks", &["updated_at"]),
        index("cards", &["task_id"]),
        index("cards", &["tenant_id", "id"]),
        index("cards", &["bot_id", "conversation"]),
        index("cards", &["state", "expires_at"]),
        index("chat_log", &["bot_id", "chat", "seq"]),
        index("chat_log", &["bot_id", "conversation", "seq"]),
        index("chat_log", &["bot_id", "username"]),
        index("chat_log", &["at"]),
    ];
    unique.into_iter().map(|mut index| index.unique().take()).chain(plain).collect()
}
