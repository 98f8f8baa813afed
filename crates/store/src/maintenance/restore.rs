//! Loads a backup into an empty database, in one transaction with the making of its tables.

use std::io::BufRead;

use postern_migrations::Migrator;
use sea_orm::{ConnectionTrait, DatabaseTransaction, DbErr, TransactionTrait, Value};
use sea_orm_migration::MigratorTrait;
use serde_json::Value as Json;

use super::{
    BackupError, Migrations, Totals,
    format::{Line, Reader},
    link::{Access, connect, is_postgres, sql},
    schema::{self, Kind, Table},
};
use crate::{Keys, batches::rows, connect::lock_schema, rotation::key_check_place, storable};

/// One insert ends at either of these. Both databases take over 32,000 values in a statement.
const VALUES_AT_ONCE: usize = 2_000;
const BYTES_AT_ONCE: usize = 1 << 20;

/// A backup that this release can read.
pub struct Backup<R> {
    reader: Reader<R>,
    steps: u32,
    key_check: String,
}

/// A backup whose key is at hand.
pub struct Unlocked<R>(Backup<R>);

impl<R: BufRead> Backup<R> {
    /// Reads the head of the file.
    pub fn open(file: R) -> Result<Self, BackupError> {
        let (header, reader) = Reader::open(file)?;
        let migrations = Migrations::of(&header.migrations);
        migrations.refuse_newer()?;
        if migrations.known == 0 {
            return Err(reader.damaged("names no migration"));
        }
        Ok(Self { reader, steps: migrations.known, key_check: header.key_check })
    }

    /// Checks that `keys` open its secrets, without which no process would start on the result.
    pub fn unlock(self, keys: &Keys) -> Result<Unlocked<R>, BackupError> {
        keys.open(&key_check_place(), &self.key_check).map_err(|_| BackupError::WrongKey)?;
        Ok(Unlocked(self))
    }

    async fn load(mut self, db: &DatabaseTransaction) -> Result<Totals, BackupError> {
        lock_schema(db).await?;
        if let Some(table) = schema::table_names(db).await?.into_iter().next() {
            return Err(BackupError::NotEmpty(table));
        }
        // The rows go into the tables that they came from, and later migrations then treat them as any others.
        Migrator::up(db, Some(self.steps)).await?;
        let (mut missing, mut totals) = (schema::tables(self.steps).await?, Totals::default());
        let mut line = self.reader.line()?;
        while let Line::Table { name, columns, counter } = line {
            let found = missing.iter().position(|table| table.name == name && table.columns == columns);
            let table = missing.remove(found.ok_or_else(|| self.reader.damaged("is no table of its schema"))?);
            line = self.load_rows(db, &table, &mut totals).await?;
            set_counter(db, &table, counter).await?;
            totals.tables += 1;
        }
        if !matches!(line, Line::End(stated) if stated == totals) || !missing.is_empty() {
            return Err(self.reader.damaged("is not the end of all that came before it"));
        }
        self.reader.finish()?;
        Migrator::up(db, None).await?;
        Ok(totals)
    }

    /// Gives the line after the table's last row.
    async fn load_rows(
        &mut self,
        db: &DatabaseTransaction,
        table: &Table,
        totals: &mut Totals,
    ) -> Result<Line, BackupError> {
        let (mut values, mut bytes) = (Vec::new(), 0);
        loop {
            let cells = match self.reader.line()? {
                Line::Row(cells) => cells,
                next => return Ok(insert(db, table, values).await.map(|()| next)?),
            };
            bytes += cells.iter().filter_map(Json::as_str).map(str::len).sum::<usize>();
            let row = typed(cells, table, is_postgres(db));
            values.extend(row.ok_or_else(|| self.reader.damaged("does not fit its table"))?);
            totals.rows += 1;
            if values.len() >= VALUES_AT_ONCE || bytes >= BYTES_AT_ONCE {
                insert(db, table, std::mem::take(&mut values)).await?;
                bytes = 0;
            }
        }
    }
}

impl<R: BufRead> Unlocked<R> {
    /// Restores all of it, or else leaves the database without a table.
    pub async fn restore(self, url: &str) -> Result<Totals, BackupError> {
        let db = connect(url, Access::Write).await?;
        let transaction = db.begin().await?;
        let loaded = self.0.load(&transaction).await;
        if loaded.is_ok() {
            transaction.commit().await?;
        } else {
            // The first failure is the one to tell of, and a transaction that is cut off rolls back too.
            transaction.rollback().await.ok();
        }
        db.close().await.ok();
        loaded
    }
}

fn typed(cells: Vec<Json>, table: &Table, is_postgres: bool) -> Option<Vec<Value>> {
    if cells.len() != table.kinds.len() {
        return None;
    }
    let value = |(cell, kind): (Json, &Kind)| match (cell, kind) {
        (Json::Null, kind) => Some(kind.null()),
        (Json::String(text), Kind::Text) => Some(if is_postgres { storable(&text) } else { text }.into()),
        (Json::Number(number), Kind::Integer) => number.as_i64().map(Value::from),
        (Json::Bool(flag), Kind::Boolean) => Some(flag.into()),
        _ => None,
    };
    cells.into_iter().zip(&table.kinds).map(value).collect()
}

async fn insert(db: &impl ConnectionTrait, table: &Table, values: Vec<Value>) -> Result<(), DbErr> {
    if values.is_empty() {
        return Ok(());
    }
    let rows = rows(values.len() / table.columns.len(), table.columns.len(), 0);
    let insert = format!("INSERT INTO \"{}\" ({}) {rows}", table.name, table.quoted_columns());
    db.execute_raw(sql(db, &insert, values)).await.map(drop)
}

/// New rows are numbered on from where the original stood, and from 1 if its rows were all below zero.
async fn set_counter(db: &impl ConnectionTrait, table: &Table, counter: Option<i64>) -> Result<(), DbErr> {
    let (Some(counted), Some(last @ 1..)) = (&table.counted, counter) else { return Ok(()) };
    let name = || Value::from(&table.name);
    if is_postgres(db) {
        let set = "SELECT setval(pg_get_serial_sequence($1, $2), $3)";
        return db.execute_raw(sql(db, set, [name(), counted.into(), last.into()])).await.map(drop);
    }
    db.execute_raw(sql(db, "DELETE FROM sqlite_sequence WHERE name = $1", [name()])).await?;
    db.execute_raw(sql(db, "INSERT INTO sqlite_sequence VALUES ($1, $2)", [name(), last.into()])).await.map(drop)
}
