//! `postern admin`, beside running processes.

use postern_api::{AuditEntry, BudgetUse, CSRF_HEADER, ChatTrace, Client, Me, Slot, TenantOverview, Worker};
use postern_test_services::Postgres;
use serde_json::{Value, json};

use crate::rig::{SECRET_KEY, Site, until};

/// Runs a command as a person does, and gives whether it succeeded and all that it printed.
async fn run(site: &Site, arguments: &[&str]) -> (bool, String) {
    let output = tokio::process::Command::from(site.command(&["admin"])).args(arguments).output().await.unwrap();
    (output.status.success(), String::from_utf8([output.stderr, output.stdout].concat()).unwrap())
}

async fn refused(site: &Site, arguments: &[&str], cause: &str) {
    let (succeeded, printed) = run(site, arguments).await;
    assert!(!succeeded && printed.contains(cause), "{arguments:?}: {printed}");
}

async fn done(site: &Site, arguments: &[&str]) {
    assert_eq!(site.admin::<Value>(arguments).await, json!({ "done": true }));
}

#[tokio::test]
async fn a_link_and_a_token_open_a_tenant_of_a_running_server() {
    let site = Site::local().await;
    let postern = site.start("serve").await;
    let made: Value = site.admin(&["create-tenant", "Acme"]).await;
    let [tenant, token] = ["tenant", "token"].map(|field| made[field].as_str().unwrap());
    assert_eq!(Client::with_token(&postern.origin, token).unwrap().me().await.unwrap().tenants[0].id, tenant);

    let listen = postern.origin.trim_start_matches("http://");
    let (_, link) = run(&site, &["sign-in-link", "--tenant", tenant, "--listen", listen]).await;
    let token = link.trim().strip_prefix(&format!("{}/sign-in#", postern.origin)).unwrap();
    let (http, api) = (reqwest::Client::new(), format!("{}/api/v1", postern.origin));
    let redeem = http.post(format!("{api}/auth/link")).header(CSRF_HEADER, "1").json(&json!({ "token": token }));
    let session = redeem.send().await.unwrap().headers()["set-cookie"].clone();
    let me: Me = http.get(format!("{api}/me")).header("cookie", session).send().await.unwrap().json().await.unwrap();
    assert_eq!((me.staff, me.tenants[0].name.as_str()), (true, "Acme"));
}

#[tokio::test]
async fn staff_are_added_listed_and_removed_and_the_audit_log_is_paged() {
    let site = Site::local().await;
    done(&site, &["add-staff", "discord:user:42"]).await;
    done(&site, &["add-staff", "tg:user:43"]).await;
    done(&site, &["remove-staff", "discord:user:42"]).await;
    assert_eq!(run(&site, &["staff"]).await.1, "ID          NAME\ntg:user:43  tg:user:43\n");

    let newest: Vec<AuditEntry> = site.admin(&["audit", "--limit", "1"]).await;
    let older: Vec<AuditEntry> = site.admin(&["audit", "--cursor", &newest[0].id]).await;
    assert_eq!(
        Vec::from_iter(newest.iter().chain(&older).map(|entry| format!("{} {}", entry.action, entry.subject))),
        ["staff.remove discord:user:42", "staff.add tg:user:43", "staff.add discord:user:42"]
    );
}

#[tokio::test]
async fn a_slip_is_named_and_a_wrong_directory_is_not_taken_for_an_empty_installation() {
    let site = Site::local().await;
    refused(&site, &["tenants"], "POSTERN_DATA_DIR").await;
    assert!(!site.home.path().join("data").exists());
    assert!(run(&site, &["create-tenant", "Acme"]).await.1.starts_with("note: starting a new installation"));

    for (arguments, cause) in [
        (&["create-tenant", " "][..], "1 to 80"),
        (&["sign-in-link", "--tenant", "Acme"], "no such tenant"),
        (&["add-staff", "@ada"], "discord:user:123"),
        (&["add-staff", "discord:guild:5"], "who can sign in"),
        (&["remove-staff", "tg:user:5"], "no such user"),
        (&["budgets"], "POSTERN_REDIS_URL"),
        (&["trace", "tg:user:5"], "no guild or group"),
        (&["drain-worker", "nobody"], "no such worker"),
        (&["move-slot", "first"], "BOT_ID-SHARD"),
        (&["restart-slot", "nobody-0"], "no such bot"),
        (&["suspend-tenant", "Acme"], "no such tenant"),
    ] {
        refused(&site, arguments, cause).await;
    }
}

#[tokio::test]
async fn staff_trace_restart_reshard_and_suspend_beside_serve() {
    let site = Site::local().await;
    let postern = site.start("serve").await;
    let tenant = site.tenant("acme", &postern).await.ready().await;
    let guild = tenant.world.chat("guild").unwrap().id;
    let traces = until(async || site.admin(&["trace", &guild]).await, |found: &Vec<ChatTrace>| !found.is_empty()).await;
    assert_eq!((&traces[0].tenant, traces[0].bot.as_str()), (&tenant.id, "discord"));

    let slot = site.slots(|_| true).await.into_iter().find(|slot| slot.bot == "discord").unwrap();
    done(&site, &["restart-slot", &slot.id]).await;
    site.slots(|now| now.id != slot.id || now.epoch > slot.epoch).await;
    done(&site, &["raise-shards", &slot.bot_id, "2"]).await;
    assert_eq!(site.slots(|_| true).await.len(), 3);
    refused(&site, &["raise-shards", &slot.bot_id, "1"], "only be raised").await;

    done(&site, &["suspend-tenant", &tenant.id]).await;
    until(async || site.admin(&["slots"]).await, |slots: &Vec<Slot>| slots.iter().all(|slot| slot.holder.is_none()))
        .await;
    assert!(site.admin::<Vec<TenantOverview>>(&["tenants"]).await[0].suspended);
    done(&site, &["resume-tenant", &tenant.id]).await;
    site.slots(|_| true).await;
    assert!(tenant.ask("ben", "general", "@demo_bot back again").await.contains("back again"));

    for view in ["workers", "slots", "tenants", "audit"] {
        let (succeeded, table) = run(&site, &[view]).await;
        assert!(succeeded && table.starts_with("ID ") && !table.contains("back again"), "{table}");
    }
}

#[tokio::test]
async fn staff_move_slots_drain_workers_and_read_budgets_in_a_fleet() {
    let site = Site::shared(Postgres::shared()).await;
    let (server, _one, _two) = (site.start("server").await, site.worker("one").await, site.worker("two").await);
    let tenant = site.tenant("acme", &server).await.ready().await;
    let (one, two) = (site.worker_id("one").await, site.worker_id("two").await);
    site.gather_slots("one").await;
    let workers: Vec<Worker> = site.admin(&["workers"]).await;
    assert_eq!(Vec::from_iter(workers.iter().map(|worker| worker.slots)), [2, 0]);

    done(&site, &["drain-worker", &one]).await;
    for slot in site.slots(|slot| slot.holder.as_ref() == Some(&two)).await {
        refused(&site, &["move-slot", &slot.id, &one], "worker").await;
        done(&site, &["move-slot", &slot.id]).await;
    }
    site.slots(|slot| slot.pinned_to.is_none()).await;

    tenant.ask("ben", "general", "@demo_bot still there?").await;
    let budgets: Vec<BudgetUse> = site.admin(&["budgets"]).await;
    assert!(budgets.iter().any(|budget| budget.key.contains("discord")), "{budgets:?}");
    assert!(budgets.iter().all(|budget| budget.key != "sweep"), "{budgets:?}");
}

#[tokio::test]
async fn after_a_rotation_the_old_key_is_not_needed() {
    let site = Site::local().await;
    site.set("SECRET_KEY", SECRET_KEY);
    let postern = site.start("serve").await;
    let mut tenant = site.tenant("acme", &postern).await.ready().await;
    postern.drain().await;

    site.set("SECRET_KEY", "ab".repeat(32));
    refused(&site, &["rotate-key"], "another secret key").await;
    let rotated: Value = site.admin(&["rotate-key", "--other-secret-keys", SECRET_KEY]).await;
    assert!(rotated["resealed"].as_u64().unwrap() >= 3, "{rotated}");

    let postern = site.start("serve").await;
    tenant.turn_to(&postern);
    assert!(tenant.ask("ben", "telegram-dm-ben", "under the new key").await.contains("under the new key"));
}
