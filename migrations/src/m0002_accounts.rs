//! People, their sessions and their API tokens. Times are Unix milliseconds; tokens are stored as digests.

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
        let users = vec![text("id"), text("name"), boolean("staff"), big_integer("created_at")];
        manager.create_table(table("users", &["id"], users)).await?;
        for table in of_a_user() {
            manager.create_table(owned_by(table, "user_id", "users")).await?;
        }
        for table in ["identities", "sessions", "sign_in_links", "memberships", "api_tokens"] {
            manager.create_index(index(table, &["user_id"])).await?;
        }
        manager.create_index(index("api_tokens", &["tenant_id"])).await
    }
}

#[rustfmt::skip]
fn of_a_user() -> Vec<TableCreateStatement> {
    vec![
        table("identities", &["id"], vec![text("id"), text("user_id")]),
        table("sessions", &["id"], vec![
            text("id"), text("user_id"), text("refresh_hash"), text_null("previous_hash"), big_integer("rotated_at"),
            big_integer("expires_at"),
        ]),
        table("sign_in_links", &["hash"], vec![text("hash"), text("user_id"), big_integer("expires_at")]),
        owned_by(table("memberships", &["tenant_id", "user_id"], vec![
            text("tenant_id"), text("user_id"), text("role"),
        ]), "tenant_id", "tenants"),
        owned_by(table("api_tokens", &["id"], vec![
            text("id"), text("tenant_id"), text("user_id"), text("name"), text("role"), text_uniq("hash"),
            big_integer("created_at"), big_integer_null("expires_at"),
        ]), "tenant_id", "tenants"),
    ]
}
