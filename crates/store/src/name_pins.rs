//! The ids that a policy's names stand for, for one bot and revision. The first pin of a name holds.

use std::collections::BTreeMap;

use sea_orm::ConnectionTrait;

use crate::{Result, Store};

impl Store {
    /// Adds pins for names that have none, drops those of earlier revisions, and gives all that now hold.
    pub async fn pin_names(
        &self,
        bot: &str,
        revision: i64,
        pins: &[(String, String)],
    ) -> Result<BTreeMap<String, String>> {
        let transaction = self.begin().await?;
        let outdated = "DELETE FROM name_pins WHERE bot_id = $1 AND revision < $2";
        transaction.execute_raw(self.sql(outdated, [bot.into(), revision.into()])).await?;
        let insert = "INSERT INTO name_pins (bot_id, revision, name, ids) SELECT id, $2, $3, $4 FROM bots WHERE id = $1
            ON CONFLICT DO NOTHING";
        for (name, ids) in pins {
            transaction.execute_raw(self.sql(insert, [bot.into(), revision.into(), name.into(), ids.into()])).await?;
        }
        transaction.commit().await?;
        self.name_pins(bot, revision).await
    }

    /// Each pinned name with its ids.
    pub async fn name_pins(&self, bot: &str, revision: i64) -> Result<BTreeMap<String, String>> {
        let select = "SELECT name, ids FROM name_pins WHERE bot_id = $1 AND revision = $2";
        let rows = self.reader.query_all_raw(self.sql(select, [bot.into(), revision.into()])).await?;
        rows.iter().map(|row| Ok(row.try_get_many_by_index()?)).collect()
    }
}
