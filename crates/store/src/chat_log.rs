//! What each bot heard and said in the groups that it serves. DMs are not logged.

use std::collections::BTreeSet;

use sea_orm::{QueryOrder, QuerySelect, QueryTrait, entity::prelude::*};

use crate::{
    Result, Store,
    batches::{batches, rows},
    bots,
    lines::LEFT_OUT,
    sources::thing_of,
    storable,
};

/// How many messages are kept for one bot and chat.
pub const KEPT: i64 = 1000;

/// One message.
#[derive(Clone, Debug, PartialEq, Eq, DeriveEntityModel)]
#[sea_orm(table_name = "chat_log")]
pub struct Model {
    /// Given as it is added; below zero if it was backfilled.
    #[sea_orm(primary_key)]
    pub seq: i64,
    pub tenant_id: String,
    pub bot_id: String,
    pub chat: String,
    /// The channel or topic; of a thread, its parent.
    pub channel: Option<String>,
    pub conversation: String,
    pub message: String,
    pub sender: String,
    /// In lower case.
    pub username: String,
    pub name: String,
    /// The sender's tier when they spoke; `bot` for this bot, `member bot` for one that is admitted, and `peer` for
    /// another of the tenant's that is not.
    pub tier: String,
    /// `None` if the rule hid it from the agent, or it was deleted.
    pub text: Option<String>,
    /// No turn took it, and the conversation was not cleared since.
    pub overheard: bool,
    pub edited: bool,
    pub deleted: bool,
    /// Of the bot's own message: what it drew on outside this conversation, as JSON.
    pub sources: Option<String>,
    pub at: i64,
}

#[derive(Clone, Copy, Debug, EnumIter, DeriveRelation)]
pub enum Relation {}

impl ActiveModelBehavior for ActiveModel {}

/// One message of one bot's, in the log and in its conversation's lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key {
    pub bot_id: String,
    pub conversation: String,
    pub message: String,
}

/// One change to the log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    Add(Box<Model>),
    /// The message's new text, and the same as a line of the conversation.
    Edit {
        key: Key,
        text: String,
        line: String,
    },
    Delete(Key),
    /// A reply that was logged before it was sent now has this id.
    Sent(Key, String),
}

impl Change {
    fn added(&self) -> Option<&Model> {
        if let Self::Add(entry) = self { Some(entry) } else { None }
    }
}

impl Store {
    /// Makes changes in order, all or none. Making them again changes nothing.
    pub async fn change_chat_log(&self, changes: &[Change]) -> Result<()> {
        const KEY: &str = "bot_id = $1 AND conversation = $2 AND message = $3";
        let transaction = self.begin().await?;
        let keyed = |write: &str, key: &Key, more: Option<&String>| {
            let values = [&key.bot_id, &key.conversation, &key.message].into_iter().chain(more);
            self.sql(&format!("{write} {KEY}"), values.map(|value| storable(value).into()))
        };
        let mut grown = BTreeSet::new();
        for run in changes.chunk_by(|one, next| one.added().is_some() && next.added().is_some()) {
            let writes = match run {
                [Change::Edit { key, text, line }] => vec![
                    keyed("UPDATE chat_log SET text = $4, edited = TRUE WHERE text <> $4 AND", key, Some(text)),
                    keyed("UPDATE lines SET text = $4 WHERE", key, Some(line)),
                ],
                [Change::Delete(key)] => {
                    let thing = "SELECT tenant_id, CAST($2 AS TEXT) AS thing FROM bots WHERE id = $1";
                    let values = [(&key.bot_id).into(), thing_of(&key.conversation, &key.message).into()];
                    self.withdraw(&transaction, thing, &values).await?;
                    let values = [&key.bot_id, &key.conversation, &key.message].map(|text| storable(text).into());
                    self.blot_answers_after(&transaction, KEY, &values).await?;
                    vec![
                        keyed("UPDATE chat_log SET text = NULL, deleted = TRUE, overheard = FALSE WHERE", key, None),
                        keyed("DELETE FROM lines WHERE", key, None),
                    ]
                }
                [Change::Sent(key, id)] => {
                    let free =
                        "NOT EXISTS (SELECT 1 FROM chat_log WHERE bot_id = $1 AND conversation = $2 AND message = $4)";
                    vec![keyed(&format!("UPDATE chat_log SET message = $4 WHERE {free} AND"), key, Some(id))]
                }
                additions => {
                    let entries: Vec<_> = additions.iter().filter_map(Change::added).collect();
                    grown.extend(entries.iter().map(|entry| (&entry.bot_id, &entry.chat)));
                    batches(&entries).map(|batch| self.adding(batch)).collect()
                }
            };
            for write in writes {
                transaction.execute_raw(write).await?;
            }
        }
        let trim = "DELETE FROM chat_log WHERE bot_id = $1 AND chat = $2 AND seq > 0 AND seq <=
            (SELECT seq FROM chat_log WHERE bot_id = $1 AND chat = $2 ORDER BY seq DESC LIMIT 1 OFFSET $3)";
        for (bot, chat) in grown {
            transaction.execute_raw(self.sql(trim, [bot.into(), chat.into(), KEPT.into()])).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Takes out what a bot has said in a conversation since it saw any of the messages that meet `condition`, since
    /// it may have repeated them.
    pub(crate) async fn blot_answers_after(
        &self,
        db: &impl ConnectionTrait,
        condition: &str,
        values: &[Value],
    ) -> Result<()> {
        let seen = format!(
            "SELECT bot_id, conversation, MIN(at) AS since FROM (SELECT bot_id, conversation, at FROM lines WHERE {condition}
                UNION ALL SELECT bot_id, conversation, at FROM chat_log WHERE text IS NOT NULL AND {condition}) AS seen
            GROUP BY bot_id, conversation"
        );
        for row in db.query_all_raw(self.sql(&seen, values.to_vec())).await? {
            let (bot, conversation, since): (String, String, i64) = row.try_get_many_by_index()?;
            let (later, values) =
                ("bot_id = $1 AND conversation = $2 AND at >= $3", [bot.into(), conversation.into(), since.into()]);
            let said = format!(
                "SELECT tenant_id, conversation || '#' || message AS thing FROM chat_log WHERE tier = 'bot' AND {later}"
            );
            self.withdraw(db, &said, &values).await?;
            for write in [
                format!("UPDATE lines SET text = '{LEFT_OUT}', sources = NULL WHERE sender IS NULL AND {later}"),
                format!("UPDATE chat_log SET text = NULL, deleted = TRUE WHERE tier = 'bot' AND {later}"),
            ] {
                db.execute_raw(self.sql(&write, values.clone())).await?;
            }
        }
        Ok(())
    }

    /// A conversation's messages below the `seq` `before`, newest first, without the deleted ones.
    pub async fn chat_log(&self, bot: &str, conversation: &str, before: Option<i64>, limit: u64) -> Result<Vec<Model>> {
        let query = Entity::find()
            .filter(Column::BotId.eq(bot))
            .filter(Column::Conversation.eq(conversation))
            .filter(Column::Deleted.eq(false))
            .apply_if(before, |query, seq| query.filter(Column::Seq.lt(seq)));
        Ok(query.order_by_desc(Column::Seq).limit(limit).all(&self.reader).await?)
    }

    /// A bot's messages that hold words of `query`, best first: those of one chat, or of all.
    pub async fn search_chat_log(&self, bot: &str, chat: Option<&str>, query: &str, limit: u64) -> Result<Vec<Model>> {
        let condition = "text IS NOT NULL AND bot_id = $2 AND ($3 = '' OR chat = $3)";
        let values = [bot.into(), chat.unwrap_or_default().into()];
        let Some(select) = self.matching(("chat_log", condition), query, values, limit) else { return Ok(Vec::new()) };
        Ok(Entity::find().from_raw_sql(select).all(&self.searcher).await?)
    }

    /// The `seq` of the first message that the log has of someone in a chat.
    pub async fn first_logged(&self, bot: &str, chat: &str, sender: &str) -> Result<Option<i64>> {
        let theirs = Entity::find().filter(Column::BotId.eq(bot)).filter(Column::Chat.eq(chat));
        let first = theirs.filter(Column::Sender.eq(sender)).order_by_asc(Column::Seq).one(&self.reader).await?;
        Ok(first.map(|message| message.seq))
    }

    /// A message of a chat, in whichever channel.
    pub async fn logged_message(&self, bot: &str, chat: &str, message: &str) -> Result<Option<Model>> {
        let in_chat = Entity::find().filter(Column::BotId.eq(bot)).filter(Column::Chat.eq(chat));
        Ok(in_chat.filter(Column::Message.eq(storable(message))).one(&self.reader).await?)
    }

    /// The decision on a message of a chat (empty for a DM), or with no `message` the latest there on one that is no command.
    pub async fn decision_on(
        &self,
        bot: &bots::Model,
        chat: &str,
        message: Option<&str>,
    ) -> Result<Option<crate::decisions::Model>> {
        let select = "SELECT * FROM decisions WHERE tenant_id = $1 AND bot = $2 AND COALESCE(chat, '') = $3
                AND event LIKE $4 AND event NOT LIKE '%\"press\":true%' AND event NOT LIKE $5
            ORDER BY id DESC LIMIT 1";
        let (wanted, unwanted) =
            message.map_or(("%".to_owned(), "%\"command\":\"%"), |id| (format!("%\"message_id\":\"{id}\"%"), ""));
        let values = [(&bot.tenant_id).into(), (&bot.name).into(), chat.into(), wanted.into(), unwanted.into()];
        Ok(crate::decisions::Entity::find().from_raw_sql(self.sql(select, values)).one(&self.searcher).await?)
    }

    /// The ids of those whom a bot has heard under a user name.
    pub async fn bearers_of(&self, bot: &bots::Model, username: &str) -> Result<Vec<String>> {
        let select = "SELECT DISTINCT sender FROM chat_log WHERE bot_id = $1 AND username = $2 ORDER BY sender";
        let select = self.sql(select, [(&bot.id).into(), storable(&username.to_lowercase()).into()]);
        self.reader.query_all_raw(select).await?.iter().map(|row| Ok(row.try_get_by_index(0)?)).collect()
    }

    /// A bot that was removed meanwhile gets no entry.
    fn adding(&self, entries: &[&Model]) -> sea_orm::Statement {
        let insert = format!(
            "INSERT INTO chat_log (tenant_id, bot_id, chat, conversation, message, sender, username, name, tier,
                channel, text, overheard, at, sources, edited, deleted)
            SELECT column1, column2, column3, column4, column5, column6, column7, column8, column9,
                column10, column11, column12, column13, column14, FALSE, FALSE
            FROM ({}) AS new WHERE EXISTS (SELECT 1 FROM bots WHERE id = column2) ORDER BY column15
            ON CONFLICT DO NOTHING",
            rows(entries.len(), 15, 0)
        );
        let values = entries.iter().zip(0_i64..).flat_map(|(entry, place)| {
            let Model { tenant_id, bot_id, chat, conversation, message, sender, username, name, tier, .. } = entry;
            let texts = [tenant_id, bot_id, chat, conversation, message, sender, &username.to_lowercase(), name, tier];
            let rest = [
                entry.channel.clone().into(),
                entry.text.as_deref().map(storable).into(),
                entry.overheard.into(),
                entry.at.into(),
                entry.sources.clone().into(),
                place.into(),
            ];
            texts.map(|text| storable(text).into()).into_iter().chain(rest)
        });
        self.sql(&insert, values)
    }
}
