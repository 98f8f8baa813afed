//! Which tables there are. It is learnt from the migrations, so a new table or column needs no word here.

use postern_migrations::Migrator;
use sea_orm::{ConnectionTrait, DbErr, Value};
use sea_orm_migration::MigratorTrait;

use super::{
    BackupError,
    link::{Access, column, connect, is_postgres, sql},
};

const LEDGER: &str = "seaql_migrations";

/// How a database's migrations stand to this release's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Migrations {
    /// How many of this release's are applied.
    pub known: u32,
    /// How many are not.
    pub pending: u32,
    /// Those that a newer release applied.
    pub newer: Vec<String>,
}

impl Migrations {
    pub(super) fn of(applied: &[String]) -> Self {
        let ours = Vec::from_iter(Migrator::migrations().iter().map(|migration| migration.name().to_owned()));
        let count = |wanted| ours.iter().map(|name| u32::from(applied.contains(name) == wanted)).sum();
        let newer = applied.iter().filter(|name| !ours.contains(name)).cloned().collect();
        Self { known: count(true), pending: count(false), newer }
    }

    /// Rows in tables that this release does not know would be lost.
    pub(super) fn refuse_newer(&self) -> Result<(), BackupError> {
        self.newer.first().map_or(Ok(()), |name| Err(BackupError::Newer(format!("the migration {name:?}"))))
    }
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Text,
    Integer,
    Boolean,
}

impl Kind {
    /// PostgreSQL wants to know the type of a null too.
    pub(super) fn null(self) -> Value {
        match self {
            Self::Text => None::<String>.into(),
            Self::Integer => None::<i64>.into(),
            Self::Boolean => None::<bool>.into(),
        }
    }
}

pub(super) struct Table {
    pub name: String,
    pub columns: Vec<String>,
    pub kinds: Vec<Kind>,
    /// The column that the database numbers by itself.
    pub counted: Option<String>,
    parents: Vec<String>,
}

impl Table {
    pub(super) fn quoted_columns(&self) -> String {
        Vec::from_iter(self.columns.iter().map(|column| format!("\"{column}\""))).join(", ")
    }
}

/// The names of a database's tables, without those of SQLite's full-text indexes, which triggers fill.
pub(super) async fn table_names(db: &impl ConnectionTrait) -> Result<Vec<String>, DbErr> {
    let select = if is_postgres(db) {
        "SELECT CAST(tablename AS TEXT) FROM pg_tables WHERE schemaname = current_schema() ORDER BY 1"
    } else {
        "SELECT name FROM pragma_table_list WHERE type = 'table' AND substr(name, 1, 7) <> 'sqlite_' ORDER BY 1"
    };
    column(db, select, []).await
}

/// The names of the migrations that a database has had.
pub(super) async fn applied(db: &impl ConnectionTrait) -> Result<Vec<String>, DbErr> {
    if !table_names(db).await?.iter().any(|name| name == LEDGER) {
        return Ok(Vec::new());
    }
    column(db, &format!("SELECT version FROM {LEDGER} ORDER BY 1"), []).await
}

/// The tables that the first `steps` migrations make, each after those that it refers to.
pub(super) async fn tables(steps: u32) -> Result<Vec<Table>, BackupError> {
    let model = connect("sqlite::memory:", Access::Write).await?;
    Migrator::up(&model, Some(steps)).await?;
    let (mut waiting, mut ordered) = (Vec::new(), Vec::<Table>::new());
    for name in table_names(&model).await?.into_iter().filter(|name| name != LEDGER) {
        waiting.push(describe(&model, name).await?);
    }
    while !waiting.is_empty() {
        let is_placed = |parent: &String| ordered.iter().any(|table| table.name == *parent);
        let next = waiting.iter().position(|table| table.parents.iter().all(is_placed));
        let next = next.ok_or_else(|| BackupError::Unsupported("tables that refer to each other".to_owned()))?;
        ordered.push(waiting.remove(next));
    }
    Ok(ordered)
}

async fn describe(model: &impl ConnectionTrait, name: String) -> Result<Table, BackupError> {
    let parents = column(model, r#"SELECT "table" FROM pragma_foreign_key_list($1)"#, [(&name).into()]).await?;
    let select =
        "SELECT name, lower(type), pk > 0 AND (SELECT sql LIKE '%AUTOINCREMENT%' FROM sqlite_schema WHERE name = $1)
        FROM pragma_table_info($1) ORDER BY cid";
    let rows = model.query_all_raw(sql(model, select, [(&name).into()])).await?;
    let mut table = Table { name, columns: Vec::new(), kinds: Vec::new(), counted: None, parents };
    for row in rows {
        let (column, kind, is_counted): (String, String, bool) = row.try_get_many_by_index()?;
        table.kinds.push(match kind.as_str() {
            "text" => Kind::Text,
            "integer" | "bigint" => Kind::Integer,
            "boolean" => Kind::Boolean,
            _ => return Err(BackupError::Unsupported(format!("{}.{column}, of the type {kind}", table.name))),
        });
        if is_counted {
            table.counted = Some(column.clone());
        }
        table.columns.push(column);
    }
    Ok(table)
}
