//! Backups that are restored.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::{self, Write},
    os::unix::fs::PermissionsExt,
};

use postern_store::maintenance::Inspection;
use postern_test_services::Postgres;
use sea_orm::{ConnectionTrait, Database, DbBackend, Statement};
use serde_json::{Value, json};

use super::contents;
use crate::{
    rig::{Site, until},
    stage::Stage,
};

#[tokio::test]
async fn a_running_installation_moves_to_sqlite_to_postgres_and_back() {
    let mut stage = Stage::furnished().await;
    let sqlite = |name| format!("sqlite://{}", stage.site.path(name));
    let homes = [sqlite("second.db"), Postgres::shared().create_database(), sqlite("third.db")];
    for (round, home) in homes.into_iter().enumerate() {
        // A reply that is on its way at the time of a backup is sent again after the restore.
        until(async || stage.site.admin::<Value>(&["slots"]).await, |slots| slots[0]["outbox"] == 0).await;
        let backup = stage.site.back_up(&format!("{round}.backup")).await;
        assert_eq!(fs::metadata(&backup).unwrap().permissions().mode() & 0o777, 0o600);
        drop(stage.postern.take());

        stage.site.set("DATABASE_URL", home);
        stage.site.admin::<Value>(&["restore", &backup]).await;
        let tables = contents::tables(&backup);
        assert!(tables["chat_log"].rows.iter().any(|row| row["seq"].as_i64().unwrap() < 0));
        assert_eq!(contents::tables(&stage.site.back_up(&format!("{round}.again")).await), tables);

        stage.restart().await;
        let prompt = stage.prompt("ben", &stage.dm("ben"), "and my cat?").await.0;
        assert!(prompt.contains("Biscuit"), "{prompt}");
        stage.assert_finds_what_is_kept().await;
        let heard = stage.tool("ada", stage.room, "search_history", json!({"query": "picnic"})).await;
        assert!(heard.contains("gazebo"), "{heard}");
        let word = format!("quince{round}");
        stage.tool("ada", stage.room, "remember", json!({"text": format!("{word} is ripe")})).await;
        assert!(stage.tool("ada", stage.room, "search_memory", json!({"query": word})).await.contains("is ripe"));
    }
}

#[tokio::test]
async fn a_number_whose_row_is_gone_is_not_given_again() {
    let stage = Stage::furnished().await;
    let Stage { site, postern, .. } = stage;
    drop(postern);
    site.execute("DELETE FROM inbox; DELETE FROM chat_log WHERE seq > 0").await;
    let backup = site.back_up("emptied.backup").await;
    let counters = |file: &str| ["inbox", "chat_log"].map(|table| contents::tables(file)[table].counter.unwrap());
    assert!(counters(&backup).iter().all(|last| *last > 1));
    let homes = [format!("sqlite://{}", site.path("second.db")), Postgres::shared().create_database()];
    for (round, home) in homes.into_iter().enumerate() {
        site.set("DATABASE_URL", home);
        site.admin::<Value>(&["restore", &backup]).await;
        assert_eq!(counters(&site.back_up(&format!("{round}.backup")).await), counters(&backup));
    }
}

#[tokio::test]
async fn a_backup_has_every_table_of_postgres_and_any_number_of_rows() {
    let site = Site::shared(Postgres::shared()).await;
    site.admin::<Value>(&["create-tenant", "acme"]).await;
    site.execute(
        "INSERT INTO list_entries SELECT id, 'paid', 'tg:user:' || n FROM tenants, generate_series(1, 20000) n",
    )
    .await;
    let backup = site.back_up("large.backup").await;
    let tables = contents::tables(&backup);
    assert_eq!(tables["list_entries"].rows.len(), 20_000);

    let database = Database::connect(site.setting("DATABASE_URL")).await.unwrap();
    let select =
        "SELECT tablename::text FROM pg_tables WHERE schemaname = 'public' AND tablename <> 'seaql_migrations'";
    let rows = database.query_all_raw(Statement::from_string(DbBackend::Postgres, select)).await.unwrap();
    let names = BTreeSet::from_iter(rows.iter().map(|row| row.try_get_by_index::<String>(0).unwrap()));
    assert_eq!(BTreeSet::from_iter(tables.keys().cloned()), names);

    site.use_sqlite("large.db");
    site.admin::<Value>(&["restore", &backup]).await;
    assert!(contents::tables(&site.back_up("again.backup").await) == tables);
}

/// A file on whose first write another process creates a tenant.
struct Interrupting<'a>(Option<&'a Site>, File);

impl Write for Interrupting<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(site) = self.0.take() {
            assert!(site.command(&["admin", "create-tenant", "late"]).output()?.status.success());
        }
        self.1.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.1.flush()
    }
}

#[tokio::test]
async fn a_backup_is_of_one_moment_and_holds_up_no_writer() {
    let sqlite = Site::local().await;
    sqlite.use_sqlite("busy.db");
    for site in [sqlite, Site::shared(Postgres::shared()).await] {
        site.admin::<Value>(&["create-tenant", "early"]).await;
        let (database, file) = (Inspection::open(&site.setting("DATABASE_URL")).await.unwrap(), site.path("backup"));
        database.back_up(Interrupting(Some(&site), File::create(&file).unwrap())).await.unwrap();
        assert_eq!(contents::tables(&file)["tenants"].rows.len(), 1);
        assert_eq!(site.admin::<Vec<Value>>(&["tenants"]).await.len(), 2);
    }
}

#[tokio::test]
async fn a_backup_of_an_older_schema_is_migrated_as_it_is_restored() {
    let site = Site::local().await;
    site.use_sqlite("old.db");
    site.admin::<Value>(&["create-tenant", "acme"]).await;
    site.execute("DELETE FROM seaql_migrations WHERE version > 'm0003'").await;
    let backup = site.back_up("old.backup").await;
    assert!(!contents::tables(&backup).contains_key("kept"));

    site.set("DATABASE_URL", Postgres::shared().create_database());
    site.admin::<Value>(&["restore", &backup]).await;
    let tables = contents::tables(&site.back_up("new.backup").await);
    assert_eq!((&tables["tenants"].rows[0]["name"], tables["kept"].rows.len()), (&json!("acme"), 0));
}

#[tokio::test]
async fn a_data_directory_is_restored_beside_a_copy_of_its_key() {
    let site = Site::local().await;
    site.admin::<Value>(&["create-tenant", "acme"]).await;
    let backup = site.back_up("backup").await;
    site.set("DATA_DIR", site.path("new"));
    assert!(site.refusal(&["admin", "restore", &backup]).contains("needs the secret key"));
    fs::create_dir(site.path("new")).unwrap();
    fs::copy(site.path("data/secret.key"), site.path("new/secret.key")).unwrap();
    site.admin::<Value>(&["restore", &backup]).await;
    assert_eq!(site.admin::<Value>(&["tenants"]).await[0]["name"], "acme");
}
