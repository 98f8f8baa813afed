//! The database schema, for SQLite and PostgreSQL alike.
//!
//! A released migration never changes. A new one only adds, because the release before it keeps running on the result.

mod m0001_gateway;
mod m0002_accounts;
mod m0003_tasks;
mod m0004_chat_commands;
mod m0005_hosting;
mod m0006_sources;
mod shapes;

use sea_orm_migration::{prelude::*, sea_orm::ConnectionTrait, seaql_migrations};

/// Every migration, in order.
pub struct Migrator;

#[async_trait::async_trait]
impl MigratorTrait for Migrator {
    fn migrations() -> Vec<Box<dyn MigrationTrait>> {
        vec![
            Box::new(m0001_gateway::Migration),
            Box::new(m0002_accounts::Migration),
            Box::new(m0003_tasks::Migration),
            Box::new(m0004_chat_commands::Migration),
            Box::new(m0005_hosting::Migration),
            Box::new(m0006_sources::Migration),
        ]
    }

    /// Leaves out what a newer release applied, which would otherwise stop this one from starting.
    async fn get_migration_models<C: ConnectionTrait>(db: &C) -> Result<Vec<seaql_migrations::Model>, DbErr> {
        use sea_orm_migration::sea_orm::EntityTrait;

        Self::install(db).await?;
        let known = Self::migrations();
        let mut applied = seaql_migrations::Entity::find().all(db).await?;
        applied.retain(|model| known.iter().any(|migration| migration.name() == model.version));
        Ok(applied)
    }
}
