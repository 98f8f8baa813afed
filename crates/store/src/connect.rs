//! Opens and migrates the database.

use std::{sync::Arc, time::Duration};

use postern_migrations::Migrator;
use sea_orm::{
    ConnectOptions, ConnectionTrait, Database, DatabaseConnection, DatabaseTransaction, DbBackend, DbErr, EntityTrait,
    SqliteTransactionMode, Statement, TransactionOptions, TransactionTrait, Value,
    sqlx::sqlite::{SqliteJournalMode, SqliteSynchronous},
};
use sea_orm_migration::MigratorTrait;

use crate::{Keys, Result, StoreError, shared_commits, warm::Warm};

const POSTGRES_CONNECTIONS: u32 = 10;
/// The rest are left for transactions.
const POSTGRES_WARM: u32 = 5;
const POSTGRES_SEARCHERS: u32 = 4;
/// A table of short-lived rows, such as `tasks`, looks empty to the planner, which then reads all its dead rows for
/// each message. The penalty on a scan that has no alternative would in turn set off the compiler.
const BY_INDEX: [(&str, &str); 2] = [("enable_seqscan", "off"), ("jit", "off")];
const SQLITE_READERS: u32 = 2;
pub(crate) const LONGEST_WAIT: Duration = Duration::from_secs(10);
/// Any number would do, as long as every release uses the same.
const MIGRATION_LOCK: i64 = 0x0070_6f73_7465_726e;

/// The database. Clones share their connections.
#[derive(Clone)]
pub struct Store {
    pub(crate) reader: Warm,
    /// SQLite has one writer at a time, so writers queue for a single connection instead of for its lock.
    pub(crate) writer: DatabaseConnection,
    /// For reads that may take long, which must hold up no message.
    pub(crate) searcher: DatabaseConnection,
    /// For heartbeats, so that a busy worker does not look dead.
    pub(crate) pulse: DatabaseConnection,
    /// The way to SQLite's writer for those who can share a commit.
    pub(crate) sharers: Option<shared_commits::Queue>,
    pub(crate) keys: Arc<Keys>,
}

impl Store {
    /// Connects, migrates, and checks that `keys` open this database's secrets.
    pub async fn open(url: &str, keys: Keys) -> Result<Self> {
        let (reader, searcher, pulse, writer) = match backend_of(url)? {
            DbBackend::Sqlite => {
                let writer = Database::connect(sqlite(url, 1)).await?;
                let readers = || Database::connect(sqlite(url, SQLITE_READERS));
                (Warm::new(readers().await?, SQLITE_READERS), readers().await?, writer.clone(), writer)
            }
            _ => {
                let pool = Database::connect(postgres(url, POSTGRES_CONNECTIONS, &BY_INDEX)).await?;
                let searcher =
                    Database::connect(postgres(url, POSTGRES_SEARCHERS, &[]).connect_lazy(true).to_owned()).await?;
                // It is never tested and replaced first, so a heartbeat that hangs shows that connections have gone silent.
                let pulse =
                    Database::connect(self::pool(url, 1).test_before_acquire(false).connect_lazy(true).to_owned())
                        .await?;
                (Warm::new(pool.clone(), POSTGRES_WARM), searcher, pulse, pool)
            }
        };
        let sharers =
            (writer.get_database_backend() == DbBackend::Sqlite).then(|| shared_commits::start(writer.clone()));
        let store = Self { reader, writer, searcher, pulse, sharers, keys: Arc::new(keys) };
        store.migrate().await?;
        store.check_key().await?;
        Ok(store)
    }

    /// Whether the database answers.
    pub async fn ping(&self) -> Result<()> {
        self.total("SELECT CAST(0 AS BIGINT)", []).await.map(drop)
    }

    /// The keys that seal this database's secrets.
    pub fn keys(&self) -> &Keys {
        &self.keys
    }

    async fn migrate(&self) -> Result<()> {
        let transaction = self.begin().await?;
        lock_schema(&transaction).await?;
        Migrator::up(&transaction, None).await?;
        Ok(transaction.commit().await?)
    }

    /// Starts a write transaction. Await nothing but its own queries until it ends.
    pub(crate) async fn begin(&self) -> Result<DatabaseTransaction> {
        Ok(begin_on(&self.writer).await?)
    }

    /// A statement with `$1` placeholders, in which `{now}` is the database's clock: the one that all workers share.
    pub(crate) fn sql(&self, text: &str, values: impl IntoIterator<Item = Value>) -> Statement {
        Statement::from_sql_and_values(self.writer.get_database_backend(), with_clock(text, self.is_postgres()), values)
    }

    /// Runs one write, and says how many rows it changed.
    pub(crate) async fn change(&self, text: &str, values: impl IntoIterator<Item = Value>) -> Result<u64> {
        Ok(self.writer.execute_raw(self.sql(text, values)).await?.rows_affected())
    }

    /// Reads one row, where a query is too frequent to be built each time.
    pub(crate) async fn read_one<E: EntityTrait>(
        &self,
        text: &str,
        values: impl IntoIterator<Item = Value>,
    ) -> Result<Option<E::Model>> {
        Ok(E::find().from_raw_sql(self.sql(text, values)).one(&self.reader).await?)
    }

    /// Reads one count or sum.
    pub(crate) async fn total(&self, text: &str, values: impl IntoIterator<Item = Value>) -> Result<u64> {
        let row = self.reader.query_one_raw(self.sql(text, values)).await?;
        let total = row.map(|row| row.try_get_by_index::<Option<i64>>(0)).transpose()?.flatten();
        Ok(total.unwrap_or_default().unsigned_abs())
    }

    pub(crate) fn is_postgres(&self) -> bool {
        self.writer.get_database_backend() == DbBackend::Postgres
    }
}

/// A malformed URL is caught here, since the driver would repeat it, password and all.
pub(crate) fn backend_of(url: &str) -> Result<DbBackend> {
    match url.split_once(':') {
        Some(("sqlite", _)) => Ok(DbBackend::Sqlite),
        Some(("postgres" | "postgresql", _)) if url::Url::parse(url).is_ok() => Ok(DbBackend::Postgres),
        _ => Err(StoreError::BadUrl),
    }
}

/// Makes processes that migrate or restore together take turns. On SQLite a write transaction does that already.
pub(crate) async fn lock_schema(transaction: &DatabaseTransaction) -> Result<(), DbErr> {
    if transaction.get_database_backend() == DbBackend::Postgres {
        transaction.execute_unprepared(&format!("SELECT pg_advisory_xact_lock({MIGRATION_LOCK})")).await?;
    }
    Ok(())
}

pub(crate) async fn begin_on(writer: &DatabaseConnection) -> Result<DatabaseTransaction, DbErr> {
    let mode = (writer.get_database_backend() == DbBackend::Sqlite).then_some(SqliteTransactionMode::Immediate);
    writer.begin_with_options(TransactionOptions { sqlite_transaction_mode: mode, ..Default::default() }).await
}

/// Puts the database's clock in the place of `{now}`.
pub(crate) fn with_clock(text: &str, is_postgres: bool) -> String {
    let now = if is_postgres {
        "CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000 AS BIGINT)"
    } else {
        "CAST(unixepoch('subsec') * 1000 AS INTEGER)"
    };
    text.replace("{now}", now)
}

pub(crate) fn pool(url: &str, connections: u32) -> ConnectOptions {
    let mut options = ConnectOptions::new(url);
    options.max_connections(connections).acquire_timeout(LONGEST_WAIT).sqlx_logging(false).record_stmt_in_spans(false);
    options
}

fn sqlite(url: &str, connections: u32) -> ConnectOptions {
    let mut options = pool(url, connections);
    options.test_before_acquire(false).map_sqlx_sqlite_opts(|sqlite| {
        sqlite
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Full)
            .busy_timeout(LONGEST_WAIT)
            // Or the journal of a shared commit's savepoints would go to a file.
            .pragma("temp_store", "MEMORY")
    });
    options
}

fn postgres(url: &str, connections: u32, settings: &'static [(&str, &str)]) -> ConnectOptions {
    let mut options = pool(url, connections);
    // A worker that freezes inside a transaction must not keep its slot's row from the next holder.
    options.test_before_acquire_if_idle_for(Duration::from_secs(1)).map_sqlx_postgres_opts(move |postgres| {
        postgres.options([("idle_in_transaction_session_timeout", "3000")]).options(settings.iter().copied())
    });
    options
}
