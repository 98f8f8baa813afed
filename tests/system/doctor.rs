//! `postern doctor`.

use std::{fs, os::unix::fs::PermissionsExt};

use postern_test_services::Postgres;
use serde_json::Value;

use crate::rig::{Site, until};

/// Each check that is not `ok`, as `status check: message`. The dashboard's hangs on how the tests were built.
async fn troubles(site: &Site) -> Vec<String> {
    let output = tokio::process::Command::from(site.command(&["doctor", "--json"])).output().await.unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(!format!("{output:?}").contains("hunter2"), "{report}");
    let findings = report["findings"].as_array().unwrap();
    assert!(findings.iter().all(|finding| finding["fix"].is_string() == (finding["status"] != "ok")), "{report}");
    let failed = findings.iter().any(|finding| finding["status"] == "failed");
    assert_eq!((output.status.code(), &report["ok"]), (Some(failed.into()), &Value::from(!failed)));
    let troubles = findings.iter().filter(|finding| finding["status"] != "ok" && finding["check"] != "dashboard");
    let line =
        |finding: &Value| ["status", "check", "message"].map(|field| finding[field].as_str().unwrap().to_owned());
    troubles.map(line).map(|[status, check, message]| format!("{status} {check}: {message}")).collect()
}

async fn assert_finds(site: &Site, start: &str, words: &str) {
    let found = troubles(site).await;
    assert!(found.iter().any(|line| line.starts_with(start) && line.contains(words)), "{start} {words}: {found:#?}");
}

fn files(site: &Site) -> Vec<(String, Vec<u8>)> {
    let paths = fs::read_dir(site.path("data")).unwrap().map(|entry| entry.unwrap().path().display().to_string());
    // Even a reader of SQLite's marks its place in that file.
    let read = |path: String| (path.clone(), if path.ends_with("-shm") { Vec::new() } else { fs::read(path).unwrap() });
    let mut files = Vec::from_iter(paths.map(read));
    files.sort();
    files
}

#[tokio::test]
async fn it_creates_and_changes_nothing() {
    let site = Site::local().await;
    assert_finds(&site, "failed database", "no installation").await;
    assert_eq!(fs::read_dir(site.home.path()).unwrap().count(), 0);

    drop(site.start("serve").await);
    let after_a_crash = files(&site);
    troubles(&site).await;
    assert!(files(&site) == after_a_crash);

    site.set("DATABASE_URL", format!("sqlite://{}", site.path("data/postern.db")));
    site.execute("DELETE FROM seaql_migrations WHERE version > 'm0006'").await;
    let at_rest = files(&site);
    assert_finds(&site, "warning migrations", "not applied").await;
    assert!(files(&site) == at_rest);

    site.set("DATABASE_URL", format!("sqlite://{}?mode=rwc", site.path("data/other.db")));
    assert_finds(&site, "failed database", "").await;
    assert!(files(&site) == at_rest);
}

#[tokio::test]
async fn it_follows_an_installation_from_health_into_trouble() {
    let sqlite = Site::local().await;
    sqlite.use_sqlite("postern.db");
    for site in [sqlite, Site::shared(Postgres::shared()).await] {
        let postern = site.start("serve").await;
        let tenant = site.tenant("patient", &postern).await.ready().await;
        site.set("PUBLIC_URL", &*postern.origin);
        until(async || troubles(&site).await, Vec::is_empty).await;
        let text = String::from_utf8(site.command(&["doctor"]).output().unwrap().stdout).unwrap();
        assert!(
            text.contains("2 of 2 held") && text.contains("1 of 1 compile") && text.contains("dashboard"),
            "{text}"
        );

        postern.drain().await;
        assert_finds(&site, "warning workers", "none is running").await;
        assert_finds(&site, "failed slots", "no live worker").await;
        assert_finds(&site, "failed public_url", "not ready").await;
        site.execute(
            "UPDATE slots SET parked = TRUE, state = 'token_revoked';
            UPDATE revisions SET text = 'version: 1\nsurprise: true';
            INSERT INTO workers VALUES ('w', 'w', '0.1.0', 0, 99999999999999, FALSE);
            INSERT INTO seaql_migrations VALUES ('m9999_future', 0)",
        )
        .await;
        assert_finds(&site, "warning slots", "token_revoked").await;
        assert_finds(&site, "failed policies", &format!("{} does not compile: line 2", tenant.id)).await;
        assert_finds(&site, "failed clock", "went back").await;
        assert_finds(&site, "warning migrations", "m9999_future").await;
        site.set("SECRET_KEY", "a".repeat(64));
        assert_finds(&site, "failed key", "another key").await;
    }
}

#[tokio::test]
async fn it_names_a_bad_setting_and_repeats_no_secret() {
    let site = Site::local().await;
    site.admin::<Value>(&["create-tenant", "acme"]).await;
    fs::set_permissions(site.path("data/secret.key"), fs::Permissions::from_mode(0o644)).unwrap();
    assert_finds(&site, "warning key", "open to other users").await;
    fs::remove_file(site.path("data/secret.key")).unwrap();
    assert_finds(&site, "failed key", "secret.key can't be read").await;
    for (name, value, start, words) in [
        ("SECRET_KEY", "hunter2", "failed key", "64 hex digits"),
        ("DISCORD_CLIENT_SECRET", "hunter2", "failed settings", "POSTERN_DISCORD_CLIENT_ID"),
        ("LISTEN", "0.0.0.0:8080", "warning public_url", "none is set"),
        ("REDIS_URL", "redis://:hunter2@127.0.0.1:port", "failed redis", "not of the form"),
        ("DATABASE_URL", "postgres://me:hunter2@127.0.0.1:port/x", "failed database", "well formed"),
    ] {
        site.set(name, value);
        assert_finds(&site, start, words).await;
    }

    let site = Site::shared(Postgres::shared()).await;
    assert_finds(&site, "failed migrations", "no installation").await;
    site.redis.as_ref().unwrap().kill();
    assert_finds(&site, "failed redis", "").await;
}
