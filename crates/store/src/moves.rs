//! What follows a Telegram group to its new id.

use sea_orm::{ConnectionTrait, EntityTrait};

use crate::{Result, Store, bots, cards, petitions, tasks};

impl Store {
    /// Records a group's new id, and moves its conversation, log, tasks and open cards there.
    /// `from` and `to` are each a chat and its conversation. Doing it again changes nothing.
    pub async fn record_move(&self, bot: &bots::Model, from: [&str; 2], to: [&str; 2]) -> Result<()> {
        let transaction = self.begin().await?;
        let moving = |update: &str, from: &str, to: &str| self.sql(update, [(&bot.id).into(), from.into(), to.into()]);
        let (chat, conversation) = ("WHERE bot_id = $1 AND chat = $2", "WHERE bot_id = $1 AND conversation = $2");
        // The new chat numbers its messages afresh, so the old ids name nothing there.
        for update in [
            moving(&format!("UPDATE chats SET moved_to = $3, present = FALSE {chat}"), from[0], to[0]),
            moving(&format!("UPDATE chat_log SET chat = $3, message = 'old:' || message {chat}"), from[0], to[0]),
            moving(&format!("UPDATE chat_log SET conversation = $3 {conversation}"), from[1], to[1]),
            moving(&format!("UPDATE lines SET conversation = $3, message = NULL {conversation}"), from[1], to[1]),
            moving(&format!("UPDATE tasks SET conversation = $3 {conversation}"), from[1], to[1]),
        ] {
            transaction.execute_raw(update).await?;
        }
        // Sources name a chat as a JSON string.
        let quoted = [from[0], to[0]].map(|chat| format!("\"{chat}\""));
        for (table, column, whose) in [
            ("kept", "sources", "tenant_id = (SELECT tenant_id FROM bots WHERE id = $1)"),
            ("lines", "sources", "bot_id = $1"),
            ("chat_log", "sources", "bot_id = $1"),
            ("tasks", "progress", "bot_id = $1"),
        ] {
            let rename = format!(
                "UPDATE {table} SET {column} = REPLACE({column}, $2, $3) WHERE {whose} AND {column} LIKE '%' || $2 || '%'"
            );
            transaction.execute_raw(moving(&rename, &quoted[0], &quoted[1])).await?;
        }
        let shelves = "UPDATE kept SET shelf = $3 WHERE tenant_id = (SELECT tenant_id FROM bots WHERE id = $1)
            AND shelf = $2 AND kind IN ('skill', 'binding', 'widget') AND name NOT IN
                (SELECT name FROM kept AS moved WHERE moved.tenant_id = kept.tenant_id AND moved.shelf = $3)";
        let bound = [from[1], to[1]].map(|conversation| format!("{}/{conversation}", bot.id));
        for update in [moving(shelves, from[0], to[0]), moving(shelves, &bound[0], &bound[1])] {
            transaction.execute_raw(update).await?;
        }
        let open = format!(
            "UPDATE cards SET conversation = $3, message = NULL {conversation} AND state = 'pending' RETURNING *"
        );
        for card in cards::Entity::find().from_raw_sql(moving(&open, from[1], to[1])).all(&transaction).await? {
            if let Some(task) = tasks::Entity::find_by_id(&card.task_id).one(&transaction).await? {
                self.show_again(&transaction, &task, &card).await?;
            }
        }
        let open = format!(
            "UPDATE petitions SET conversation = $3, message = NULL {conversation} AND state = 'pending' RETURNING *"
        );
        for petition in petitions::Entity::find().from_raw_sql(moving(&open, from[1], to[1])).all(&transaction).await? {
            self.show_petition(&transaction, &petition).await?;
        }
        Ok(transaction.commit().await?)
    }
}
