//! Drives the guild lock from several gates, each with its own connections, as workers would.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use postern_chat::Adapters;
use postern_cluster::{Cluster, RedisCluster};
use postern_discord::Discord;
use postern_egress::Egress;
use postern_gate::{Gate, Parts};
use postern_sandbox::ChatKind;
use postern_store::{Keys, Store, intents::Receipt};
use postern_telegram::Telegram;
use tokio::{task::JoinSet, time::sleep};

use super::checker::{BEGUN, ENDED};
use crate::rig::{SECRET_KEY, Site, Tenant};

const GATES: usize = 3;
const LONGEST: Duration = Duration::from_secs(2);
const WORK: Duration = Duration::from_millis(150);
/// One in this many dies halfway, holding the lock.
const DIES_EVERY: u64 = 40;

/// Keeps changing one guild until the tasks are dropped. Each change writes its start and its end in the record.
pub async fn start(site: &Site, tenant: &Tenant) -> JoinSet<()> {
    let guild = tenant.world.add_chat("ledger", ChatKind::Guild).unwrap().id.parse().unwrap();
    let (mut tasks, count) = (JoinSet::new(), Arc::new(AtomicU64::new(1)));
    for _ in 0..GATES {
        let (gate, world, tenant, count) =
            (gate(site).await, tenant.world.clone(), tenant.id.clone(), Arc::clone(&count));
        tasks.spawn(async move {
            loop {
                let death = tokio::sync::Notify::new();
                let change = async {
                    let number = count.fetch_add(1, Ordering::Relaxed);
                    world.say("ada", "ledger", &format!("{BEGUN}{number}")).unwrap();
                    if number % DIES_EVERY == 0 {
                        death.notify_one();
                        std::future::pending::<()>().await;
                    }
                    sleep(WORK).await;
                    world.say("ada", "ledger", &format!("{ENDED}{number}")).unwrap();
                    Receipt::Done
                };
                tokio::select! {
                    // It fails while PostgreSQL or Redis is away.
                    _ = gate.mutate(&tenant, guild, "test", LONGEST, change) => {}
                    () = death.notified() => {}
                }
                sleep(WORK).await;
            }
        });
    }
    tasks
}

async fn gate(site: &Site) -> Arc<Gate> {
    let cluster: Arc<dyn Cluster> = Arc::new(RedisCluster::connect(&site.setting("REDIS_URL")).await.unwrap());
    let origin = || site.sandbox.origin().to_string().parse().unwrap();
    Gate::start(Parts {
        store: Store::open(&site.setting("DATABASE_URL"), Keys::new(&SECRET_KEY.into(), &[]).unwrap()).await.unwrap(),
        adapters: Adapters {
            discord: Arc::new(Discord::new(origin(), Arc::clone(&cluster)).unwrap()),
            telegram: Arc::new(Telegram::new(origin(), Arc::clone(&cluster)).unwrap()),
        },
        sandbox: None,
        egress: Egress::new(false).unwrap(),
        public_url: None,
        cluster,
    })
}
