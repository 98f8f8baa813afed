//! Shorthand for tables and indexes. Released migrations depend on what these make, so they never change either.

use sea_orm_migration::prelude::*;

/// A table of `columns`, whose primary key is `key`. With an empty `key`, one of the columns declares it.
pub fn table(name: &'static str, key: &[&'static str], columns: Vec<ColumnDef>) -> TableCreateStatement {
    let mut table = Table::create();
    table.table(name);
    for column in columns {
        table.col(column);
    }
    if !key.is_empty() {
        let mut index = Index::create();
        for column in key {
            index.col(*column);
        }
        table.primary_key(&mut index);
    }
    table
}

/// Makes `column` refer to `parent`'s `id`, and go when that row goes.
pub fn owned_by(mut table: TableCreateStatement, column: &'static str, parent: &'static str) -> TableCreateStatement {
    table.foreign_key(ForeignKey::create().from_col(column).to(parent, "id").on_delete(ForeignKeyAction::Cascade));
    table
}

/// An index named after its table and columns.
pub fn index(table: &'static str, columns: &[&'static str]) -> IndexCreateStatement {
    let mut index = Index::create();
    index.name(format!("{table}_{}", columns.join("_"))).table(table);
    for column in columns {
        index.col(*column);
    }
    index
}
