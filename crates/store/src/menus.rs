//! The command menus that each bot has set, so that none is set twice.

use std::collections::BTreeMap;

use sea_orm::ConnectionTrait;

use crate::{Result, Store};

impl Store {
    /// The digest of each of a bot's menus, by scope.
    pub async fn menus(&self, bot: &str) -> Result<BTreeMap<String, String>> {
        let rows =
            self.reader.query_all_raw(self.sql("SELECT scope, digest FROM menus WHERE bot_id = $1", [bot.into()]));
        rows.await?.iter().map(|row| Ok(row.try_get_many_by_index()?)).collect()
    }

    /// Records a menu's digest, or with `None` that the scope has no menu.
    pub async fn record_menu(&self, bot: &str, scope: &str, digest: Option<&str>) -> Result<()> {
        let upsert = "INSERT INTO menus (bot_id, scope, digest) SELECT id, $2, $3 FROM bots WHERE id = $1
            ON CONFLICT (bot_id, scope) DO UPDATE SET digest = $3";
        let written = match digest {
            Some(digest) => self.change(upsert, [bot.into(), scope.into(), digest.into()]).await,
            None => self.change("DELETE FROM menus WHERE bot_id = $1 AND scope = $2", [bot.into(), scope.into()]).await,
        };
        written.map(drop)
    }
}
