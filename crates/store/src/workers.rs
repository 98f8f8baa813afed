//! Workers and their heartbeats, on the database's clock.

use std::time::Duration;

use sea_orm::{ConnectionTrait, FromQueryResult};

use crate::{Actor, Result, Store};

/// How long a worker may go without a heartbeat before others take its slots.
pub const LEASE: Duration = Duration::from_secs(3);
/// The ids of the workers whose last heartbeat is within [`LEASE`].
pub(crate) const ALIVE: &str = "SELECT id FROM workers WHERE heartbeat_at > {now} - 3000";

/// One run of a worker process.
#[derive(Clone, Debug, PartialEq, Eq, FromQueryResult)]
pub struct Worker {
    pub id: String,
    pub name: String,
    pub version: String,
    pub started_at: i64,
    /// Milliseconds since its last heartbeat.
    pub silent_for: i64,
    pub alive: bool,
    /// It takes no slots, and gives up those that it has.
    pub draining: bool,
}

impl Store {
    /// Says that a worker lives. Once it is draining, it stays so.
    pub async fn heartbeat(&self, id: &str, name: &str, draining: bool) -> Result<()> {
        let upsert = "INSERT INTO workers (id, name, version, started_at, heartbeat_at, draining)
            VALUES ($1, $2, $3, {now}, {now}, $4)
            ON CONFLICT (id) DO UPDATE SET heartbeat_at = {now}, draining = workers.draining OR $4";
        let values = [id.into(), name.into(), env!("CARGO_PKG_VERSION").into(), draining.into()];
        self.pulse.execute_raw(self.sql(upsert, values)).await?;
        Ok(())
    }

    /// Every worker that has not signed off, oldest first.
    pub async fn workers(&self) -> Result<Vec<Worker>> {
        Ok(Worker::find_by_statement(self.sql(&all_workers(), [])).all(&self.reader).await?)
    }

    /// Tells a worker to hand its slots over. False if there is none.
    pub async fn drain_worker(&self, id: &str, actor: &Actor) -> Result<bool> {
        let update = self.sql("UPDATE workers SET draining = TRUE WHERE id = $1", [id.into()]);
        self.audited(update, actor.did(None, "worker.drain", id, "")).await
    }

    /// Signs a worker off, which frees all that it had claimed.
    pub async fn remove_worker(&self, id: &str) -> Result<()> {
        self.change("DELETE FROM workers WHERE id = $1", [id.into()]).await.map(drop)
    }
}

/// The query for every [`Worker`].
pub(crate) fn all_workers() -> String {
    format!(
        "SELECT id, name, version, started_at, {{now}} - heartbeat_at AS silent_for, id IN ({ALIVE}) AS alive, draining
            FROM workers ORDER BY id"
    )
}
