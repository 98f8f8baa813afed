//! Backups and restores that must not happen.

use std::{fs, path::Path};

use postern_test_services::Postgres;
use serde_json::Value;

use super::contents;
use crate::rig::{SECRET_KEY, Site};

#[tokio::test]
async fn a_bad_file_or_key_is_named_and_leaves_the_database_empty() {
    let site = Site::local().await;
    site.use_sqlite("first.db");
    site.admin::<Value>(&["create-tenant", "hunter2"]).await;
    let (good, bad) = (site.back_up("good").await, site.path("bad"));
    let (bytes, text) = (fs::read(&good).unwrap(), contents::text(&good));
    let mut wrong_checksum = bytes.clone();
    wrong_checksum[bytes.len() - 6] ^= 1;
    let without = |word: &str| String::from_iter(text.split_inclusive('\n').filter(|line| !line.contains(word)));

    for home in [format!("sqlite://{}", site.path("second.db")), Postgres::shared().create_database()] {
        site.set("DATABASE_URL", home);
        let refused = |file: &str, cause: &str| {
            let error = site.refusal(&["admin", "restore", file]);
            assert!(error.contains(cause) && !error.contains("hunter2"), "wanted {cause:?} in {error}");
        };
        refused(&site.path("nowhere"), "can't be read");
        for (bytes, cause) in [
            (&bytes[..0], "no backup"),
            (&b"SQLite format 3\0"[..], "no backup"),
            (&bytes[..20], "cut short"),
            (&bytes[..bytes.len() * 3 / 4], "cut short"),
            (&bytes[..bytes.len() - 1], "cut short"),
            (&wrong_checksum[..], "damaged"),
        ] {
            fs::write(&bad, bytes).unwrap();
            refused(&bad, cause);
        }
        for (text, cause) in [
            ("{\"table\": \"tenants\"}\n".to_owned(), "no backup"),
            (without("{\"end\""), "cut short"),
            (without("tenant.create"), "not the end"),
            (without("\"name\":\"menus\""), "not the end"),
            (text.repeat(2), "after the end"),
            (text.replace("\"hunter2\"", "[\"hunter2\"]"), "does not fit"),
            (text.replace("\"name\":\"menus\"", "\"name\":\"other\""), "no table of its schema"),
            (text.replace("\"postern_backup\":1", "\"postern_backup\":2"), "newer release"),
            (text.replace("\"migrations\":[", "\"migrations\":[\"m9999_future\","), "m9999_future"),
        ] {
            contents::write(&bad, &text);
            refused(&bad, cause);
        }
        site.set("SECRET_KEY", "a".repeat(64));
        refused(&good, "another secret key");

        // It works only if none of the above left a table. A key from before a rotation will do.
        site.set("OTHER_SECRET_KEYS", SECRET_KEY);
        site.admin::<Value>(&["restore", &good]).await;
        refused(&good, "restore into a new database");
        assert_eq!(site.admin::<Vec<Value>>(&["tenants"]).await.len(), 1);
        site.set("SECRET_KEY", SECRET_KEY);
        site.set("OTHER_SECRET_KEYS", "b".repeat(64));
    }
}

#[tokio::test]
async fn a_backup_that_fails_leaves_no_file_and_replaces_none() {
    let site = Site::local().await;
    let file = site.path("backup");
    let refusal = || site.refusal(&["admin", "backup", &file]);
    assert!(refusal().contains("no installation"));
    site.set("DATABASE_URL", Postgres::shared().create_database());
    assert!(refusal().contains("no installation"));
    assert_eq!(fs::read_dir(site.home.path()).unwrap().count(), 0);

    site.use_sqlite("first.db");
    site.admin::<Value>(&["create-tenant", "acme"]).await;
    assert!(site.refusal(&["admin", "backup", &site.path("no/such/folder")]).contains("can't be written"));
    site.execute("INSERT INTO seaql_migrations VALUES ('m9999_future', 0)").await;
    assert!(refusal().contains("newer release") && !Path::new(&file).exists());

    fs::write(&file, "precious").unwrap();
    assert!(refusal().contains("exists already"));
    assert_eq!(fs::read_to_string(&file).unwrap(), "precious");
}
