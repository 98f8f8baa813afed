//! Every test here runs on SQLite and on PostgreSQL.
#![cfg(test)]

/// Runs each named `async fn(Db)` once on each database.
macro_rules! on_both_databases {
    ($($test:ident),+ $(,)?) => {
        mod sqlite {
            $(#[tokio::test] async fn $test() { super::$test(crate::support::Db::sqlite().await).await })+
        }
        mod postgres {
            $(#[tokio::test] async fn $test() { super::$test(crate::support::Db::postgres().await).await })+
        }
    };
}

mod accounts;
mod hosting;
mod kept;
mod pages;
mod queues;
mod schema;
mod secrets;
mod slots;
mod support;
mod tasks;
mod teams;
mod tenants;
