//! What running a bot from inside a chat needs, and the installation's own bots. Times are Unix milliseconds.

use sea_orm_migration::{
    prelude::*,
    schema::{big_integer, text, text_null},
};

use crate::shapes::{index, owned_by, table};

#[derive(DeriveMigrationName)]
pub struct Migration;

#[async_trait::async_trait]
impl MigrationTrait for Migration {
    async fn up(&self, manager: &SchemaManager) -> Result<(), DbErr> {
        for table in of_a_bot() {
            manager.create_table(owned_by(table, "bot_id", "bots")).await?;
        }
        manager.create_table(owned_by(managed_bots(), "tenant_id", "tenants")).await?;
        manager.create_index(index("petitions", &["bot_id", "open_subject"]).unique().take()).await?;
        for index in [
            index("petitions", &["tenant_id", "id"]),
            index("bound_guilds", &["tenant_id"]),
            index("chat_log", &["message"]),
            index("lines", &["message"]),
        ] {
            manager.create_index(index).await?;
        }
        Ok(())
    }
}

#[rustfmt::skip]
fn of_a_bot() -> Vec<TableCreateStatement> {
    vec![
        table("petitions", &["id"], vec![
            text("id"), text("tenant_id"), text("bot_id"), text("kind"), text("subject"), text_null("open_subject"),
            text("name"), text("detail"), text("stage"), text("text"), text_null("conversation"), text_null("message"),
            text("state"), text_null("outcome"), big_integer("created_at"), big_integer("expires_at"),
        ]),
        table("menus", &["bot_id", "scope"], vec![text("bot_id"), text("scope"), text("digest")]),
        table("name_pins", &["bot_id", "revision", "name"], vec![
            text("bot_id"), big_integer("revision"), text("name"), text("ids"),
        ]),
        table("bound_guilds", &["guild"], vec![
            text("guild"), text("tenant_id"), text("bot_id"), text("name"), big_integer("bound_at"),
        ]),
        table("dm_choices", &["person"], vec![text("person"), text("tenant_id"), text("bot_id")]),
    ]
}

#[rustfmt::skip]
fn managed_bots() -> TableCreateStatement {
    table("managed_bots", &["tenant_id", "name"], vec![
        text("tenant_id"), text("name"), text("code_hash"), text("asked_by"), text_null("person"),
        text_null("platform_id"), big_integer("expires_at"),
    ])
}
