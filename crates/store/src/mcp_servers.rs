//! A tenant's MCP servers, each with the tools that it last listed and their capabilities.

use sea_orm::{QueryOrder, entity::prelude::*};
use secrecy::SecretString;
use serde::{Deserialize, Serialize};

use crate::{Actor, Result, Store, json, now, seal::place};

/// How many servers a tenant may have.
pub const MOST_SERVERS: usize = 20;

/// One server.
#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "mcp_servers")]
pub struct Model {
    #[sea_orm(primary_key, auto_increment = false)]
    pub tenant_id: String,
    #[sea_orm(primary_key, auto_increment = false)]
    pub name: String,
    pub url: String,
    mcp_token: Option<String>,
    /// Each [`Tool`], as JSON.
    tools: String,
    pub updated_at: i64,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

/// A tool as its server listed it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tool {
    pub name: String,
    pub description: String,
    pub parameters: serde_json::Value,
    /// One that the policy declares. Without it, the tool is offered to nobody.
    pub capability: Option<String>,
}

/// What to save of a server.
pub struct Settings<'a> {
    pub url: &'a str,
    pub token: Option<&'a SecretString>,
    pub tools: &'a [Tool],
}

impl Model {
    /// Whether a token is stored.
    pub fn has_token(&self) -> bool {
        self.mcp_token.is_some()
    }

    /// Its tools.
    pub fn tools(&self) -> Vec<Tool> {
        serde_json::from_str(&self.tools).unwrap_or_default()
    }
}

impl Store {
    /// Adds a server, or replaces the one that was `seen`. False if that one has changed since, or there is no room.
    pub async fn put_mcp_server(
        &self,
        (tenant, name): (&str, &str),
        seen: Option<&Model>,
        settings: Settings<'_>,
        actor: &Actor,
    ) -> Result<bool> {
        let sealed =
            settings.token.map(|token| self.keys.seal(&place(tenant, "mcp_token", name), token)).transpose()?;
        let upsert = "INSERT INTO mcp_servers (tenant_id, name, url, mcp_token, tools, updated_at)
            SELECT $1, $2, $3, $4, $5, $6 WHERE (SELECT COUNT(*) FROM mcp_servers WHERE tenant_id = $1 AND name <> $2) < $8
            ON CONFLICT (tenant_id, name) DO UPDATE SET url = $3, mcp_token = $4, tools = $5, updated_at = $6
                WHERE mcp_servers.updated_at = $7";
        let version = seen.map_or(0, |seen| seen.updated_at);
        let values = [
            tenant.into(),
            name.into(),
            settings.url.into(),
            sealed.into(),
            json(&settings.tools).into(),
            now().max(version + 1).into(),
            version.into(),
            (MOST_SERVERS as i64).into(),
        ];
        let mapped =
            settings.tools.iter().filter_map(|tool| Some(format!("{} = {}", tool.name, tool.capability.as_ref()?)));
        let entry = actor.did(Some(tenant), "mcp_server.put", name, &mapped.collect::<Vec<_>>().join(", "));
        entry.commit_with(self.begin_for(tenant).await?, self.sql(upsert, values)).await
    }

    /// Removes a server. False if there is none.
    pub async fn delete_mcp_server(&self, tenant: &str, name: &str, actor: &Actor) -> Result<bool> {
        let delete =
            self.sql("DELETE FROM mcp_servers WHERE tenant_id = $1 AND name = $2", [tenant.into(), name.into()]);
        self.audited(delete, actor.did(Some(tenant), "mcp_server.delete", name, "")).await
    }

    /// A tenant's servers, by name.
    pub async fn mcp_servers(&self, tenant: &str) -> Result<Vec<Model>> {
        Ok(Entity::find().filter(Column::TenantId.eq(tenant)).order_by_asc(Column::Name).all(&self.reader).await?)
    }

    /// One server.
    pub async fn mcp_server(&self, tenant: &str, name: &str) -> Result<Option<Model>> {
        Ok(Entity::find_by_id((tenant.to_owned(), name.to_owned())).one(&self.reader).await?)
    }

    /// A server's bearer token, unsealed.
    pub fn mcp_token(&self, server: &Model) -> Result<Option<SecretString>> {
        let place = place(&server.tenant_id, "mcp_token", &server.name);
        server.mcp_token.as_ref().map(|sealed| self.keys.open(&place, sealed)).transpose()
    }
}
