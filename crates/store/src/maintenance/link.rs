//! One plain connection to a database.

use std::path::Path;

use sea_orm::{ConnectionTrait, Database, DatabaseConnection, DbBackend, DbErr, Statement, TryGetable, Value};

use crate::{
    Result,
    connect::{LONGEST_WAIT, backend_of, pool},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Read,
    Write,
}

pub(super) async fn connect(url: &str, access: Access) -> Result<DatabaseConnection> {
    backend_of(url)?;
    let mut options = pool(url, 1);
    options.map_sqlx_sqlite_opts(move |sqlite| {
        let sqlite = sqlite.busy_timeout(LONGEST_WAIT).create_if_missing(access == Access::Write);
        if access == Access::Write {
            return sqlite;
        }
        // Opened for writing, it would fold a log that a crash left into the file. Opened for reading, it would
        // leave behind a log that it had to make.
        let has_log = has_log(sqlite.get_filename());
        sqlite.read_only(has_log).pragma("query_only", "ON")
    });
    if access == Access::Read {
        options.map_sqlx_postgres_opts(|postgres| postgres.options([("default_transaction_read_only", "on")]));
    }
    Ok(Database::connect(options).await?)
}

fn has_log(file: &Path) -> bool {
    let mut log = file.as_os_str().to_owned();
    log.push("-wal");
    Path::new(&log).exists()
}

pub(super) fn is_postgres(db: &impl ConnectionTrait) -> bool {
    db.get_database_backend() == DbBackend::Postgres
}

pub(super) fn sql(db: &impl ConnectionTrait, text: &str, values: impl IntoIterator<Item = Value>) -> Statement {
    Statement::from_sql_and_values(db.get_database_backend(), text, values)
}

/// The first column of a query's rows.
pub(super) async fn column<T: TryGetable>(
    db: &impl ConnectionTrait,
    text: &str,
    values: impl IntoIterator<Item = Value>,
) -> Result<Vec<T>, DbErr> {
    db.query_all_raw(sql(db, text, values)).await?.iter().map(|row| row.try_get_by_index(0)).collect()
}
