//! Each release's database, backup and policy must open whole.

use std::{fs, process::Command};

use postern_api::{Paging, TaskFilter};
use postern_test_services::Postgres;
use serde_json::{Value, json};

use super::FIXTURES;
use crate::{
    backups::contents,
    rig::{SECRET_KEY, Site, postern},
    stage::Stage,
};

/// The folder of each release.
fn releases() -> Vec<String> {
    let paths = fs::read_dir(FIXTURES).unwrap().map(|entry| entry.unwrap().path());
    let releases = Vec::from_iter(paths.filter(|path| path.is_dir()).map(|path| path.display().to_string()));
    assert!(!releases.is_empty());
    releases
}

fn access(release: &str) -> Value {
    serde_json::from_slice(&fs::read(format!("{release}/access.json")).unwrap()).unwrap()
}

/// With `POSTERN_NEW_FIXTURE`, it keeps what it wrote in a folder of that name.
#[tokio::test]
async fn this_releases_own_data_opens() {
    let Stage { site, tenant, postern, .. } = Stage::furnished().await;
    postern.unwrap().drain().await;
    let kept = std::env::var("POSTERN_NEW_FIXTURE").ok().map(|name| format!("{FIXTURES}/{name}"));
    let release = kept.clone().unwrap_or_else(|| site.path("release"));
    fs::create_dir(&release).unwrap();
    fs::copy(site.back_up("backup").await, format!("{release}/postern.backup")).unwrap();
    let access = json!({ "secret_key": SECRET_KEY, "tenant": tenant.id, "token": tenant.token });
    fs::write(format!("{release}/access.json"), format!("{access:#}\n")).unwrap();
    if kept.is_some() {
        let dump = Command::new("sqlite3").args([&site.path("first.db"), ".dump"]).output().unwrap();
        assert!(dump.status.success());
        fs::write(format!("{release}/sqlite.sql"), dump.stdout).unwrap();
    }
    restores_into_postgres(&release).await;
}

#[tokio::test]
async fn every_releases_database_opens() {
    for release in releases() {
        let site = Site::shared(Postgres::shared()).await;
        site.use_sqlite("old.db");
        site.set("SECRET_KEY", access(&release)["secret_key"].as_str().unwrap());
        site.execute(&fs::read_to_string(format!("{release}/sqlite.sql")).unwrap()).await;
        assert_whole(site, &release).await;
    }
}

#[tokio::test]
async fn every_releases_backup_restores() {
    for release in releases() {
        restores_into_postgres(&release).await;
    }
}

#[test]
fn every_releases_policy_decides_as_it_did() {
    for release in releases() {
        let output = postern().args(["policy", "check", &format!("{release}/policy.yaml")]).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }
}

async fn restores_into_postgres(release: &str) {
    let site = Site::shared(Postgres::shared()).await;
    site.set("SECRET_KEY", access(release)["secret_key"].as_str().unwrap());
    site.admin::<Value>(&["restore", &format!("{release}/postern.backup")]).await;
    assert_whole(site, release).await;
}

async fn assert_whole(site: Site, release: &str) {
    // No worker yet, since one would delete what has aged out by now.
    let server = site.start("server").await;
    let then = contents::tables(&format!("{release}/postern.backup"));
    let now = contents::tables(&site.back_up("now.backup").await);
    for (name, table) in &then {
        for old in &table.rows {
            let is_kept = now[name].rows.iter().any(|new| old.iter().all(|(column, value)| new[column] == *value));
            assert!(is_kept, "{name} lost {old:?}");
        }
    }
    assert!(site.admin::<Value>(&["rotate-key"]).await["resealed"].as_u64().unwrap() >= 3);

    let tenant = site.adopt("acting", &access(release), &server).await;
    let (api, all) = (&tenant.api, &Paging { cursor: None, limit: Some(500) });
    for row in &then["revisions"].rows {
        let text = api.revision(row["number"].as_i64().unwrap()).await.unwrap().text;
        assert!(text == row["text"] && postern_policy::Policy::compile(&text).is_ok(), "{text}");
    }
    for row in &then["decisions"].rows {
        api.decision(row["id"].as_str().unwrap()).await.unwrap();
    }
    let tasks = api.tasks(&TaskFilter::default(), all).await.unwrap().items;
    assert!(!tasks.is_empty() && tasks.len() == then["tasks"].rows.len());
    for task in tasks {
        assert!(!api.task(&task.id).await.unwrap().steps.is_empty());
    }
    assert_eq!(api.approvals(false, all).await.unwrap().items.len(), 1);
    assert_eq!(api.list_entries("paid", all).await.unwrap().items.len(), 1);
    assert_eq!(api.contexts(all).await.unwrap().items[0].text, "Zoë is on call 🌙");

    // The saved session names the port of a sandbox that is gone.
    site.execute("UPDATE slots SET cursor = NULL").await;
    let _worker = site.worker("one").await;
    tenant.world.connected("discord").await.unwrap();
    let stage = Stage { tenant, bot: "discord", room: "general", postern: Some(server), site };
    stage.assert_finds_what_is_kept().await;
}
