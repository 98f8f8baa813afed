//! A site's database, reached behind Postern's back.

use sea_orm::{ConnectionTrait, Database};

use super::{SECRET_KEY, Site};

impl Site {
    /// Runs SQL on the database that `DATABASE_URL` names.
    pub async fn execute(&self, sql: &str) {
        let database = Database::connect(self.setting("DATABASE_URL")).await.unwrap();
        database.execute_unprepared(sql).await.unwrap();
        database.close().await.unwrap();
    }

    /// Has processes use the SQLite file of this name from now on, and [`SECRET_KEY`].
    pub fn use_sqlite(&self, name: &str) {
        self.set("DATABASE_URL", format!("sqlite://{}?mode=rwc", self.path(name)));
        self.set("SECRET_KEY", SECRET_KEY);
    }
}
