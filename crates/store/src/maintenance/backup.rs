//! Writes out a whole database, as of one moment.

use std::io::Write;

use futures_util::TryStreamExt;
use sea_orm::{ConnectionTrait, DbErr, QueryResult, StreamTrait, TransactionTrait};
use serde_json::Value;

use super::{
    BackupError, Inspection, Migrations, Totals,
    format::{Header, Line, VERSION, Writer},
    inspection::key_check,
    link::{column, is_postgres, sql},
    schema::{self, Kind, Table},
};
use crate::now;

impl Inspection {
    /// Writes a backup, which restores into either kind of database. Others may go on writing meanwhile.
    pub async fn back_up(&self, file: impl Write) -> Result<Totals, BackupError> {
        let snapshot = self.db.begin().await?;
        // Any transaction of SQLite's sees one moment.
        if is_postgres(&snapshot) {
            snapshot.execute_unprepared("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ").await?;
        }
        let migrations = schema::applied(&snapshot).await?;
        let standing = Migrations::of(&migrations);
        standing.refuse_newer()?;
        let key_check = if standing.known == 0 { None } else { key_check(&snapshot).await? };
        let key_check = key_check.ok_or(BackupError::NoInstallation)?;

        let (mut writer, mut totals) = (Writer::new(file), Totals::default());
        let release = env!("CARGO_PKG_VERSION").to_owned();
        writer.write(&Header { postern_backup: VERSION, release, made_at: now(), migrations, key_check })?;
        for table in schema::tables(standing.known).await? {
            let counter = counter(&snapshot, &table).await?;
            writer.write(&Line::Table { name: table.name.clone(), columns: table.columns.clone(), counter })?;
            totals.tables += 1;
            let select = format!("SELECT {} FROM \"{}\"", table.quoted_columns(), table.name);
            let mut rows = std::pin::pin!(snapshot.stream_raw(sql(&snapshot, &select, [])).await?);
            while let Some(row) = rows.try_next().await? {
                writer.write(&Line::Row(cells(&row, &table)?))?;
                totals.rows += 1;
            }
        }
        snapshot.rollback().await?;
        writer.write(&Line::End(totals))?;
        writer.finish()?;
        Ok(totals)
    }
}

async fn counter(db: &impl ConnectionTrait, table: &Table) -> Result<Option<i64>, DbErr> {
    let Some(counted) = &table.counted else { return Ok(None) };
    let last: Vec<Option<i64>> = if is_postgres(db) {
        let select = "SELECT pg_sequence_last_value(CAST(pg_get_serial_sequence($1, $2) AS regclass))";
        column(db, select, [(&table.name).into(), counted.into()]).await?
    } else {
        column(db, "SELECT seq FROM sqlite_sequence WHERE name = $1", [(&table.name).into()]).await?
    };
    Ok(last.into_iter().flatten().find(|last| *last > 0))
}

fn cells(row: &QueryResult, table: &Table) -> Result<Vec<Value>, DbErr> {
    let cell = |(index, kind): (usize, &Kind)| match kind {
        Kind::Text => row.try_get_by_index::<Option<String>>(index).map(Value::from),
        Kind::Integer => row.try_get_by_index::<Option<i64>>(index).map(Value::from),
        Kind::Boolean => row.try_get_by_index::<Option<bool>>(index).map(Value::from),
    };
    table.kinds.iter().enumerate().map(cell).collect()
}
