//! Several workers, and what staff do with them.

use postern_api::{AuditEntry, ChatTrace, Slot};
use postern_sandbox::{BotSettings, Event, Script};
use postern_test_services::Postgres;
use serde_json::Value;
use tokio::{
    io::copy_bidirectional,
    net::{TcpListener, TcpStream},
};
use tokio_util::sync::CancellationToken;

use crate::rig::{BOTS, Site, Tenant, until};

async fn both_answer(tenant: &Tenant, text: &str) {
    for bot in BOTS {
        assert!(tenant.ask("ada", &format!("{bot}-dm-ada"), text).await.contains(text));
    }
}

#[tokio::test]
async fn the_next_worker_resumes_after_a_drain_and_after_a_crash() {
    let site = Site::shared(Postgres::shared()).await;
    let (server, first) = (site.start("server").await, site.worker("first").await);
    let tenant = site.tenant("handed", &server).await.ready().await;
    let second = site.worker("second").await;
    site.gather_slots("first").await;

    tenant.world.script(Script { when: Some("slow".into()), hold: true, ..Script::default() });
    tenant.world.say("ben", "general", "@demo_bot slow").unwrap();
    tenant.world.wait_for(|entry| matches!(entry.event, Event::Typing { .. })).await.unwrap();
    first.signal("TERM");
    let heir = site.worker_id("second").await;
    site.slots(|slot| slot.holder.as_ref() == Some(&heir)).await;
    both_answer(&tenant, "during the drain").await;
    tenant.world.release();
    tenant.reply_with("general", "slow").await;
    first.ended().await;

    let _third = site.worker("third").await;
    site.gather_slots("second").await;
    drop(second);
    both_answer(&tenant, "after the crash").await;
    assert_eq!(tenant.identifies(), 1);
}

#[tokio::test]
async fn a_slot_goes_home_when_its_pin_is_lifted() {
    let site = Site::shared(Postgres::shared()).await;
    let (server, _one, _two) = (site.start("server").await, site.worker("one").await, site.worker("two").await);
    let tenant = site.tenant("pinned", &server).await.ready().await;
    let homes = site.slots(|_| true).await;
    for worker in ["one", "two"] {
        site.gather_slots(worker).await;
        for slot in &homes {
            site.admin::<Value>(&["move-slot", &slot.id]).await;
        }
        site.slots(|slot| homes.iter().any(|home| home.id == slot.id && home.holder == slot.holder)).await;
    }
    both_answer(&tenant, "home again").await;
}

#[tokio::test]
async fn a_worker_whose_database_goes_silent_ends_so_that_it_can_be_started_again() {
    let site = Site::shared(Postgres::shared()).await;
    let mut url: url::Url = site.setting("DATABASE_URL").parse().unwrap();
    let (database, relay) = (url.socket_addrs(|| None).unwrap()[0], TcpListener::bind("127.0.0.1:0").await.unwrap());
    url.set_port(Some(relay.local_addr().unwrap().port())).unwrap();
    site.set("DATABASE_URL", url);
    let silence = CancellationToken::new();
    let silenced = silence.clone();
    tokio::spawn(async move {
        while let Ok((mut near, _)) = relay.accept().await {
            let (mut far, silenced) = (TcpStream::connect(database).await.unwrap(), silenced.clone());
            tokio::spawn(async move {
                if silenced.run_until_cancelled(copy_bidirectional(&mut near, &mut far)).await.is_none() {
                    std::future::pending::<()>().await;
                }
            });
        }
    });

    let worker = site.worker("one").await;
    silence.cancel();
    until(async || worker.output(), |output| output.contains("error: the database has not answered")).await;
}

#[tokio::test]
async fn shards_come_from_discord_and_can_be_raised_while_running() {
    let site = Site::shared(Postgres::shared()).await;
    let (server, _one, _two) = (site.start("server").await, site.worker("one").await, site.worker("two").await);
    let tenant = site.tenant("sharded", &server).await;
    let needs = |shards| BotSettings { shards: Some(shards), max_concurrency: Some(16), ..BotSettings::default() };
    tenant.world.configure("discord", needs(2)).unwrap();
    let tenant = tenant.ready().await;
    let shards = async || tenant.api.bot("discord").await.unwrap().slots.len();
    assert_eq!(shards().await, 2);

    let bot = site.slots(|_| true).await.into_iter().find(|slot| slot.bot == "discord").unwrap().bot_id;
    site.admin::<Value>(&["raise-shards", &bot, "3"]).await;
    assert!(tenant.ask("ben", "general", "@demo_bot three").await.contains("three"));
    assert_eq!(shards().await, 3);

    tenant.world.configure("discord", needs(4)).unwrap();
    until(shards, |shards| *shards == 4).await;
    assert!(tenant.ask("ben", "general", "@demo_bot four").await.contains("four"));
    assert_eq!(tenant.count(|event| matches!(event, Event::Stored { .. })), 2);
}

#[tokio::test]
async fn staff_drain_restart_suspend_and_trace_and_all_of_it_is_audited() {
    let site = Site::shared(Postgres::shared()).await;
    let (server, _one, _two) = (site.start("server").await, site.worker("one").await, site.worker("two").await);
    let tenant = site.tenant("managed", &server).await.ready().await;
    site.gather_slots("one").await;

    let (one, two) = (site.worker_id("one").await, site.worker_id("two").await);
    site.admin::<Value>(&["drain-worker", &one]).await;
    let Slot { id, epoch, .. } = site.slots(|slot| slot.holder.as_ref() == Some(&two)).await.swap_remove(0);
    site.admin::<Value>(&["restart-slot", &id]).await;
    site.slots(|slot| slot.id != id || slot.epoch > epoch).await;
    both_answer(&tenant, "moved").await;

    site.admin::<Value>(&["suspend-tenant", &tenant.id]).await;
    until(async || site.admin(&["slots"]).await, |slots: &Vec<Slot>| slots.iter().all(|slot| slot.holder.is_none()))
        .await;
    tenant.status("telegram", "suspended").await;
    tenant.world.say("ada", "telegram-dm-ada", "while suspended").unwrap();
    site.admin::<Value>(&["resume-tenant", &tenant.id]).await;
    tenant.reply_with("telegram-dm-ada", "while suspended").await;

    let traced: Vec<ChatTrace> = site.admin(&["trace", &tenant.world.chat("guild").unwrap().id]).await;
    assert_eq!(traced.iter().map(|trace| &trace.tenant).collect::<Vec<_>>(), [&tenant.id]);
    let audit: Vec<AuditEntry> = site.admin(&["audit"]).await;
    for action in ["slot.move", "worker.drain", "bot.restart", "tenant.suspend", "tenant.resume", "chat.trace"] {
        assert!(audit.iter().any(|entry| entry.action == action), "{action} is not in {audit:#?}");
    }
}

#[tokio::test]
async fn logs_name_the_turn_and_metrics_name_no_tenant() {
    let site = Site::shared(Postgres::shared()).await;
    site.set("METRICS_TOKEN", "scraper");
    let (server, worker) = (site.start("server").await, site.worker("one").await);
    let tenant = site.tenant("watched", &server).await.ready().await;
    both_answer(&tenant, "confidential").await;

    let log = until(async || worker.output(), |log| log.contains("the turn has ended")).await;
    let line: Value =
        serde_json::from_str(log.lines().find(|line| line.contains("the turn has ended")).unwrap()).unwrap();
    assert_eq!(line["spans"][0]["tenant"], tenant.id);
    assert!(line["spans"][0]["bot"].is_string() && line["spans"][1]["turn"].is_number(), "{line}");
    assert!(!log.contains("confidential"));

    let scrape = || reqwest::Client::new().get(format!("{}/metrics", worker.origin));
    assert_eq!(scrape().send().await.unwrap().status(), 401);
    let metrics = scrape().bearer_auth("scraper").send().await.unwrap().text().await.unwrap();
    assert!(metrics.contains(r#"postern_slots{status="connected"} 2"#) && !metrics.contains(&tenant.id), "{metrics}");
}

#[tokio::test]
async fn a_rotated_key_opens_every_secret() {
    let site = Site::shared(Postgres::shared()).await;
    let postern = site.start("serve").await;
    let tenant = site.tenant("rotated", &postern).await.ready().await;
    postern.drain().await;

    let new_key = "ab".repeat(32);
    site.set("SECRET_KEY", &new_key);
    site.set("OTHER_SECRET_KEYS", crate::rig::SECRET_KEY);
    assert_eq!(
        site.admin::<Value>(&["rotate-key"]).await["resealed"],
        4,
        "two tokens, a model key, and the check of the key"
    );
    site.set("OTHER_SECRET_KEYS", &new_key);
    let _worker = site.worker("one").await;
    both_answer(&tenant, "unsealed").await;
}
