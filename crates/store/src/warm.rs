//! Keeps busy connections out of the pool, which tests each one that comes back and so doubles a query's round trips.

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use parking_lot::{Mutex, MutexGuard};
use sea_orm::{
    ConnAcquireErr, ConnectionTrait, DatabaseConnection, DbBackend, DbErr, ExecResult, QueryResult, RuntimeErr,
    Statement, Values,
    sqlx::{self, AssertSqlSafe, Postgres, Sqlite, pool::PoolConnection},
};
use sea_query_sqlx::SqlxValues;
use tokio::{
    sync::Semaphore,
    time::{Instant, sleep_until, timeout},
};

use crate::connect::LONGEST_WAIT;

/// After this a connection goes back to the pool, to be tested or retired. So does one whose query fails or is dropped.
const KEPT_FOR: Duration = Duration::from_secs(1);

/// Runs single statements, on some of a pool's connections. Clones share them.
#[derive(Clone)]
pub(crate) struct Warm {
    pool: DatabaseConnection,
    room: Arc<Semaphore>,
    idle: Arc<Idle>,
}

/// Each with the time when it left the pool.
#[derive(Default)]
struct Idle(Mutex<Vec<(Link, Instant)>>);

enum Link {
    Sqlite(PoolConnection<Sqlite>),
    Postgres(PoolConnection<Postgres>),
}

impl Warm {
    pub(crate) fn new(pool: DatabaseConnection, connections: u32) -> Self {
        Self { pool, room: Arc::new(Semaphore::new(connections as usize)), idle: Arc::default() }
    }

    async fn acquire(&self) -> Result<(Link, Instant), sqlx::Error> {
        let link = match self.pool.get_database_backend() {
            DbBackend::Postgres => Link::Postgres(self.pool.get_postgres_connection_pool().acquire().await?),
            _ => Link::Sqlite(self.pool.get_sqlite_connection_pool().acquire().await?),
        };
        // Only the pool bounds its wait for a connection that went silent while it lay idle.
        let (idle, since) = (Arc::downgrade(&self.idle), Instant::now());
        tokio::spawn(async move {
            sleep_until(since + KEPT_FOR).await;
            idle.upgrade().inspect(|idle| drop(idle.fresh()));
        });
        Ok((link, since))
    }
}

impl Idle {
    /// Hands back those whose time is up.
    fn fresh(&self) -> MutexGuard<'_, Vec<(Link, Instant)>> {
        let mut idle = self.0.lock();
        idle.retain(|(_, since)| since.elapsed() < KEPT_FOR);
        idle
    }
}

#[async_trait]
impl ConnectionTrait for Warm {
    fn get_database_backend(&self) -> DbBackend {
        self.pool.get_database_backend()
    }

    async fn execute_raw(&self, statement: Statement) -> Result<ExecResult, DbErr> {
        self.pool.execute_raw(statement).await
    }

    async fn execute_unprepared(&self, sql: &str) -> Result<ExecResult, DbErr> {
        self.pool.execute_unprepared(sql).await
    }

    /// The statement must give at most a few rows, since all are read.
    async fn query_one_raw(&self, statement: Statement) -> Result<Option<QueryResult>, DbErr> {
        Ok(self.query_all_raw(statement).await?.into_iter().next())
    }

    async fn query_all_raw(&self, Statement { sql, values, .. }: Statement) -> Result<Vec<QueryResult>, DbErr> {
        let room = timeout(LONGEST_WAIT, self.room.acquire()).await;
        let _room = room.map_err(|_| DbErr::ConnectionAcquire(ConnAcquireErr::Timeout))?;
        let idle = self.idle.fresh().pop();
        let (mut link, since) = match idle {
            Some(idle) => idle,
            None => Box::pin(self.acquire()).await.map_err(|error| DbErr::Conn(cause(error)))?,
        };
        let (sql, values) = (AssertSqlSafe(sql), SqlxValues(values.unwrap_or(Values(Vec::new()))));
        let rows = match &mut link {
            Link::Sqlite(link) => sqlx::query_with(sql, values).fetch_all(&mut **link).await.map(results),
            Link::Postgres(link) => sqlx::query_with(sql, values).fetch_all(&mut **link).await.map(results),
        };
        let rows = rows.map_err(|error| DbErr::Query(cause(error)))?;
        self.idle.0.lock().extend((since.elapsed() < KEPT_FOR).then_some((link, since)));
        Ok(rows)
    }
}

/// Handing a connection back would need a runtime, which may have ended.
impl Drop for Idle {
    fn drop(&mut self) {
        for (link, _) in self.0.get_mut().drain(..) {
            match link {
                Link::Sqlite(link) => drop(link.detach()),
                Link::Postgres(link) => drop(link.detach()),
            }
        }
    }
}

fn results(rows: Vec<impl Into<QueryResult>>) -> Vec<QueryResult> {
    rows.into_iter().map(Into::into).collect()
}

fn cause(error: sqlx::Error) -> RuntimeErr {
    RuntimeErr::SqlxError(error.into())
}
