//! Tenants, their bots and policies, the fleet, and the way of a message. Times are Unix milliseconds.

use sea_orm_migration::{
    prelude::*,
    schema::{big_integer, big_integer_null, big_pk_auto, boolean, boolean_null, text, text_null},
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
        for table in of_a_bot() {
            manager.create_table(owned_by(table, "bot_id", "bots")).await?;
        }
        for index in indexes() {
            manager.create_index(index).await?;
        }
        Ok(())
    }
}

#[rustfmt::skip]
fn installation() -> Vec<TableCreateStatement> {
    vec![
        table("settings", &["name"], vec![text("name"), text("value")]),
        table("workers", &["id"], vec![
            text("id"), text("name"), text("version"), big_integer("started_at"), big_integer("heartbeat_at"),
            boolean("draining"),
        ]),
        table("tenants", &["id"], vec![
            text("id"), text("name"), big_integer("created_at"), boolean("suspended"), big_integer("revision"),
            text("sandbox_key"), text_null("alert_url"), text_null("alert_secret"),
        ]),
        table("audit", &["id"], vec![
            text("id"), text_null("tenant_id"), big_integer("at"), text("actor"), boolean("by_staff"), text("action"),
            text("subject"), text("detail"),
        ]),
    ]
}

#[rustfmt::skip]
fn of_a_tenant() -> Vec<TableCreateStatement> {
    vec![
        table("revisions", &["tenant_id", "number"], vec![
            text("tenant_id"), big_integer("number"), text("text"), text("author"), text("summary"), boolean("widens"),
            big_integer("created_at"),
        ]),
        table("providers", &["tenant_id", "name"], vec![
            text("tenant_id"), text("name"), text("kind"), text("base_url"), text_null("api_key"),
            big_integer("updated_at"),
        ]),
        table("bots", &["id"], vec![
            text("id"), text("tenant_id"), text("name"), text("platform"), text("platform_id"), text("username"),
            boolean("sandbox"), text("token"), text_null("webhook_secret"), boolean("hears_everything"),
            text("invite_url"), text("findings"), big_integer("created_at"),
        ]),
        table("list_entries", &["tenant_id", "list", "member"], vec![
            text("tenant_id"), text("list"), text("member"), big_integer_null("expires_at"),
        ]),
        table("decisions", &["id"], vec![
            text("id"), text("tenant_id"), text("bot"), big_integer("at"), big_integer("revision"), text("sender"),
            text_null("chat"), text_null("channel"), text("outcome"), text_null("reason"), text("tier"),
            text_null("agent"), text("event"), big_integer_null("inbox_seq"),
        ]),
        table("incidents", &["tenant_id", "bot", "code", "hour"], vec![
            text("tenant_id"), text("bot"), text("code"), big_integer("hour"), text("message"), big_integer("count"),
            big_integer("last_at"),
        ]),
        table("token_usage", &["tenant_id", "day", "bot", "chat"], vec![
            text("tenant_id"), big_integer("day"), text("bot"), text("chat"), big_integer("tokens"),
        ]),
        table("intents", &["id"], vec![
            text("id"), text("tenant_id"), text("chat"), text_null("open_chat"), text("action"), text("state"),
            big_integer("deadline"),
        ]),
    ]
}

#[rustfmt::skip]
fn of_a_bot() -> Vec<TableCreateStatement> {
    vec![
        table("slots", &["bot_id", "shard"], vec![
            text("bot_id"), big_integer("shard"), text("tenant_id"), big_integer("shards"), big_integer("generation"),
            text_null("holder"), big_integer("epoch"), text_null("pinned_to"), boolean("parked"), text_null("cursor"),
            text("state"), text_null("finding"), big_integer_null("latency_ms"), big_integer_null("revision"),
        ]),
        table("chats", &["bot_id", "chat"], vec![
            text("bot_id"), text("chat"), text("tenant_id"), text("name"), text("kind"), boolean("present"),
            text_null("added_by"), boolean_null("bot_is_admin"), big_integer_null("size"),
            text_null("channels"), big_integer("first_seen_at"), text_null("moved_to"),
        ]),
        table("owner_codes", &["bot_id"], vec![
            text("bot_id"), text("tenant_id"), text("code_hash"), text("made_by"), big_integer("expires_at"),
            text_null("used_by"), text_null("used_in"),
        ]),
        table("inbox", &[], vec![
            big_pk_auto("seq"), text("tenant_id"), text("bot_id"), big_integer("shard"), text("key"),
            text("conversation"), boolean("direct"), text("sender"), text("chat"), text_null("access"),
            big_integer("revision"), text("payload"), text("state"), text_null("note"), big_integer_null("turn"),
            text_null("claim"), text_null("claimed_by"), big_integer_null("claimed_until"), big_integer("received_at"),
        ]),
        table("outbox", &[], vec![
            big_pk_auto("seq"), text("tenant_id"), text("bot_id"), big_integer("shard"), text("conversation"),
            big_integer("turn"), text("chunk"), text_null("reply_to"), text("nonce"), text("state"), text_null("note"),
            big_integer_null("unsure_since"), big_integer("doubts"), text_null("claim"), text_null("claimed_by"),
            big_integer_null("claimed_until"), big_integer("created_at"),
        ]),
        table("lines", &[], vec![
            big_pk_auto("seq"), text("tenant_id"), text("bot_id"), text("conversation"), text_null("sender"),
            text("text"), big_integer("at"),
        ]),
    ]
}

fn indexes() -> Vec<IndexCreateStatement> {
    let unique = [
        index("bots", &["tenant_id", "name"]),
        index("bots", &["platform_id", "sandbox"]),
        index("inbox", &["bot_id", "key"]),
        index("intents", &["tenant_id", "open_chat"]),
    ];
    let plain = [
        index("audit", &["tenant_id", "id"]),
        index("audit", &["by_staff", "id"]),
        index("chats", &["chat"]),
        index("decisions", &["tenant_id", "id"]),
        index("decisions", &["at"]),
        index("inbox", &["state", "bot_id", "conversation", "seq"]),
        index("inbox", &["bot_id", "sender", "received_at"]),
        index("inbox", &["received_at"]),
        index("outbox", &["state", "bot_id", "conversation", "seq"]),
        index("outbox", &["bot_id", "turn"]),
        index("outbox", &["created_at"]),
        index("lines", &["bot_id", "conversation", "seq"]),
        index("lines", &["at"]),
        index("slots", &["tenant_id"]),
        index("slots", &["holder"]),
    ];
    unique.into_iter().map(|mut index| index.unique().take()).chain(plain).collect()
}
