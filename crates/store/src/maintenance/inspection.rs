//! Reads a database of any release, and writes nothing.

use futures_util::TryStreamExt;
use sea_orm::{ConnectionTrait, DatabaseConnection, DbErr, FromQueryResult, Statement, StreamTrait};

use super::{
    Migrations,
    link::{Access, column, connect, is_postgres, sql},
    schema,
};
use crate::{
    Keys, Result,
    connect::with_clock,
    rotation::{KEY_CHECK, key_check_place},
    workers::{ALIVE, Worker, all_workers},
};

/// A database that is open for reading only. Unlike a [`Store`](crate::Store), it creates and migrates nothing.
pub struct Inspection {
    pub(super) db: DatabaseConnection,
}

/// Whether anyone attends to a slot.
#[derive(Clone, Debug, PartialEq, Eq, FromQueryResult)]
pub struct SlotState {
    pub bot_id: String,
    pub shard: i64,
    pub state: String,
    pub parked: bool,
    /// Its holder is alive.
    pub held: bool,
}

impl Inspection {
    /// Connects to a database that exists.
    pub async fn open(url: &str) -> Result<Self> {
        Ok(Self { db: connect(url, Access::Read).await? })
    }

    /// Lets SQLite remove the files that it keeps while a database is open.
    pub async fn close(self) {
        self.db.close().await.ok();
    }

    /// `PostgreSQL` or `SQLite`.
    pub fn engine(&self) -> &'static str {
        if is_postgres(&self.db) { "PostgreSQL" } else { "SQLite" }
    }

    /// How far it is migrated.
    pub async fn migrations(&self) -> Result<Migrations> {
        Ok(Migrations::of(&schema::applied(&self.db).await?))
    }

    /// Whether a process with these keys would start.
    pub async fn opens_with(&self, keys: &Keys) -> Result<bool> {
        Ok(key_check(&self.db).await?.is_none_or(|sealed| keys.open(&key_check_place(), &sealed).is_ok()))
    }

    /// The time by the database's clock.
    pub async fn clock(&self) -> Result<i64> {
        let row = self.db.query_one_raw(self.sql("SELECT {now}")).await?;
        Ok(row.ok_or(DbErr::RecordNotFound("the time".to_owned()))?.try_get_by_index(0)?)
    }

    /// Every worker that has not signed off.
    pub async fn workers(&self) -> Result<Vec<Worker>> {
        Ok(Worker::find_by_statement(self.sql(&all_workers())).all(&self.db).await?)
    }

    /// The slots of every tenant that is not suspended.
    pub async fn slots(&self) -> Result<Vec<SlotState>> {
        let select = format!(
            "SELECT bot_id, shard, state, parked, holder IS NOT NULL AND holder IN ({ALIVE}) AS held
            FROM slots JOIN tenants ON tenants.id = tenant_id WHERE NOT suspended ORDER BY bot_id, shard"
        );
        Ok(SlotState::find_by_statement(self.sql(&select)).all(&self.db).await?)
    }

    /// Gives `visit` the tenant, number and text of each policy in force, one at a time.
    pub async fn each_head_revision(&self, mut visit: impl FnMut(&str, i64, &str)) -> Result<()> {
        let select =
            "SELECT id, number, text FROM tenants JOIN revisions ON tenant_id = id AND number = revision ORDER BY id";
        let mut rows = std::pin::pin!(self.db.stream_raw(self.sql(select)).await?);
        while let Some(row) = rows.try_next().await? {
            let (tenant, number, text): (String, i64, String) = row.try_get_many_by_index()?;
            visit(&tenant, number, &text);
        }
        Ok(())
    }

    fn sql(&self, text: &str) -> Statement {
        sql(&self.db, &with_clock(text, is_postgres(&self.db)), [])
    }
}

pub(super) async fn key_check(db: &impl ConnectionTrait) -> Result<Option<String>, DbErr> {
    Ok(column(db, "SELECT value FROM settings WHERE name = $1", [KEY_CHECK.into()]).await?.pop())
}
