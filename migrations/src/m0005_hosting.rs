//! Teams, quotas and drafts. Times are Unix milliseconds; tokens are stored as digests.

use sea_orm_migration::{
    prelude::*,
    schema::{big_integer, big_integer_null, boolean, text, text_null, text_uniq},
};

use crate::shapes::{index, owned_by, table};

#[derive(DeriveMigrationName)]
pub struct Migration;

#[async_trait::async_trait]
impl MigrationTrait for Migration {
    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        for table in installation() {
            manager.create_table(table).await?;
        }
        for table in of_a_tenant() {
            manager.create_table(owned_by(table, "tenant_id", "tenants")).await?;
        }
        manager.alter_table(Table::alter().table("api_tokens").add_column(text_null("parent")).to_owned()).await?;
        for index in [
            index("api_tokens", &["tenant_id", "id"]),
            index("chats", &["bot_id", "name", "chat"]),
            index("inbox", &["tenant_id", "received_at"]),
            index("invitations", &["tenant_id", "id"]),
            index("proposals", &["tenant_id", "id"]),
        ] {
            manager.create_index(index).await?;
        }
        Ok(())
    }
}

fn with_quotas(columns: impl IntoIterator<Item = ColumnDef>) -> Vec<ColumnDef> {
    let quotas = ["bots", "turns_per_day", "tokens_per_month", "storage_bytes"].map(big_integer_null);
    columns.into_iter().chain(quotas).collect()
}

#[rustfmt::skip]
fn installation() -> Vec<TableCreateStatement> {
    vec![
        table("terms", &["id"], with_quotas([text("id"), boolean("by_invitation")])),
        table("hosted_models", &["name"], vec![
            text("name"), text("kind"), text("base_url"), text_null("api_key"), text("models"),
            big_integer("updated_at"),
        ]),
    ]
}

#[rustfmt::skip]
fn of_a_tenant() -> Vec<TableCreateStatement> {
    vec![
        table("tenant_quotas", &["tenant_id"], with_quotas([text("tenant_id")])),
        table("prices", &["tenant_id"], vec![text("tenant_id"), text("prices")]),
        table("hourly_tokens", &["tenant_id", "hour", "bot"], vec![
            text("tenant_id"), big_integer("hour"), text("bot"), big_integer("tokens"),
        ]),
        table("daily_turns", &["tenant_id", "day"], vec![text("tenant_id"), big_integer("day"), big_integer("turns")]),
        owned_by(owned_by(table("invitations", &["id"], vec![
            text("id"), text_null("tenant_id"), text_uniq("hash"), text("role"), text("note"), text("user_id"),
            text_null("token_id"), big_integer("expires_at"),
        ]), "user_id", "users"), "token_id", "api_tokens"),
        table("proposals", &["id"], vec![
            text("id"), text("tenant_id"), text("author_id"), text("author"), text("summary"), text("draft"),
            text("state"), text_null("decided_by"), text_null("note"), big_integer_null("revision"),
            big_integer("created_at"),
        ]),
        table("deleted_tenants", &["tenant_id"], vec![text("tenant_id"), big_integer("at")]),
    ]
}
