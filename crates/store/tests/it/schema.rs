use postern_store::{Store, StoreError};
use postern_test_services::Postgres;

use crate::support::{Db, keys};

on_both_databases!(a_database_that_a_newer_release_migrated_still_opens);

async fn a_database_that_a_newer_release_migrated_still_opens(db: Db) {
    let bot = db.new_bot(1).await;
    db.raw("INSERT INTO seaql_migrations (version, applied_at) VALUES ('m9999_from_the_future', 0)").await;
    db.raw("ALTER TABLE bots ADD COLUMN colour TEXT").await;
    let older = Store::open(&db.url, keys('a', &[])).await.unwrap();
    assert_eq!(older.bot_by_id(&bot.id).await.unwrap(), Some(bot));
}

#[tokio::test]
async fn processes_that_start_together_all_migrate() {
    let directory = tempfile::tempdir().unwrap();
    for url in [format!("sqlite://{}/new.db", directory.path().display()), Postgres::shared().create_database()] {
        let open = || Store::open(&url, keys('a', &[]));
        let (one, two, three) = tokio::join!(open(), open(), open());
        assert_eq!([one, two, three].map(|opened| opened.err().map(|error| error.to_string())), [None, None, None]);
    }
}

#[tokio::test]
async fn a_bad_url_is_refused_without_being_repeated() {
    for url in ["mysql://root:hunter2@localhost/db", "postgres://root:hunter2@localhost:port/db", "hunter2"] {
        assert!(matches!(Store::open(url, keys('a', &[])).await, Err(StoreError::BadUrl)));
    }
}
