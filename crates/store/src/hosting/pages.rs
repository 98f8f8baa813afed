//! A tenant's collections, a page at a time.

use sea_orm::{FromQueryResult, Value};

use crate::{
    Result, Store,
    accounts::{ApiToken, api_tokens},
    bots, chats,
    hubs::BoundGuild,
    lists, providers,
};

/// Part of a collection that is ordered by a name and then an id. The default is all of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Window {
    /// The name and the id of the row before the first. Each is empty where the order has none.
    pub after: (String, String),
    pub rows: Option<u32>,
}

/// Narrows a tenant's API tokens. The default is all of them.
#[derive(Clone, Copy, Debug, Default)]
pub struct TokenScope<'a> {
    pub maker: Option<&'a str>,
    pub id: Option<&'a str>,
}

impl Store {
    /// A tenant's bots, by name.
    pub async fn bots_in(&self, tenant: &str, window: &Window) -> Result<Vec<bots::Model>> {
        let select = "SELECT * FROM bots WHERE tenant_id = $1 AND name > $2 ORDER BY name";
        self.rows_in(window, select, [tenant.into(), (&window.after.0).into()]).await
    }

    /// A tenant's providers, by name.
    pub async fn providers_in(&self, tenant: &str, window: &Window) -> Result<Vec<providers::Model>> {
        let select = "SELECT * FROM providers WHERE tenant_id = $1 AND name > $2 ORDER BY name";
        self.rows_in(window, select, [tenant.into(), (&window.after.0).into()]).await
    }

    /// A tenant's lists that have entries, by name.
    pub async fn lists_in(&self, tenant: &str, window: &Window) -> Result<Vec<lists::Summary>> {
        let select = "SELECT list, COUNT(*) AS entries FROM list_entries WHERE tenant_id = $1 AND list > $2
            GROUP BY list ORDER BY list";
        self.rows_in(window, select, [tenant.into(), (&window.after.0).into()]).await
    }

    /// A tenant's API tokens, by id, which is oldest first.
    pub async fn api_tokens_in(&self, tenant: &str, scope: TokenScope<'_>, window: &Window) -> Result<Vec<ApiToken>> {
        let select = format!(
            "{} WHERE tenant_id = $1 AND api_tokens.id > $2 AND user_id = COALESCE($3, user_id)
                AND api_tokens.id = COALESCE($4, api_tokens.id) ORDER BY api_tokens.id",
            api_tokens::SELECT
        );
        let [maker, id] = [scope.maker, scope.id].map(|part| part.map(str::to_owned).into());
        self.rows_in(window, &select, [tenant.into(), (&window.after.1).into(), maker, id]).await
    }

    /// The chats that a bot is in, or just the one with this id, by name and id.
    pub async fn chats_in(&self, bot: &bots::Model, id: Option<&str>, window: &Window) -> Result<Vec<chats::Model>> {
        let select = "SELECT * FROM chats WHERE bot_id = $1 AND present AND (name, chat) > ($2, $3)
            AND chat = COALESCE($4, chat) ORDER BY name, chat";
        let (name, chat) = &window.after;
        self.rows_in(window, select, [(&bot.id).into(), name.into(), chat.into(), id.map(str::to_owned).into()]).await
    }

    /// A tenant's guilds, by name and id.
    pub async fn bound_guilds_in(&self, tenant: &str, window: &Window) -> Result<Vec<BoundGuild>> {
        let select =
            "SELECT * FROM bound_guilds WHERE tenant_id = $1 AND (name, guild) > ($2, $3) ORDER BY name, guild";
        self.rows_in(window, select, [tenant.into(), (&window.after.0).into(), (&window.after.1).into()]).await
    }

    pub(crate) async fn rows_in<T: FromQueryResult>(
        &self,
        window: &Window,
        select: &str,
        values: impl IntoIterator<Item = Value>,
    ) -> Result<Vec<T>> {
        let select = self.sql(&format!("{select} LIMIT {}", window.rows.map_or(i64::MAX, i64::from)), values);
        Ok(T::find_by_statement(select).all(&self.reader).await?)
    }
}
