//! What goes wrong with a running installation.

use std::{ops::Range, time::Duration};

use postern_api::Slot;
use postern_sandbox::{Disruption, Effect, Event, Fault, Scope, Target};
use postern_store::now;
use postern_test_services::{Postgres, Redis};
use rand::{RngExt, rngs::StdRng, seq::IndexedRandom};
use tokio::{task::block_in_place, time::sleep};

use crate::rig::{BOTS, Process, Site, Tenant, until};

#[derive(Clone, Copy, Debug)]
pub enum Mishap {
    KillWorker,
    FreezeWorker,
    RollingRestart,
    KillRedis,
    FlushRedis,
    RestartPostgres,
    CutSends,
    RateLimitStorm,
    InvalidSession,
}

pub const MISHAPS: [Mishap; 9] = [
    Mishap::KillWorker,
    Mishap::FreezeWorker,
    Mishap::RollingRestart,
    Mishap::KillRedis,
    Mishap::FlushRedis,
    Mishap::RestartPostgres,
    Mishap::CutSends,
    Mishap::RateLimitStorm,
    Mishap::InvalidSession,
];

pub struct Installation<'a> {
    pub site: &'a Site,
    pub postgres: &'a Postgres,
    pub tenants: &'a [&'a Tenant],
    pub server: Process,
    pub workers: Vec<(String, Process)>,
    pub dice: StdRng,
    /// When Redis was without its data, in Unix milliseconds.
    pub losses: Vec<Range<i64>>,
}

impl Installation<'_> {
    pub async fn add_worker(&mut self) {
        let name = format!("worker-{:x}", self.dice.random::<u32>());
        self.workers.push((name.clone(), self.site.worker(&name).await));
    }

    /// Returns once the mishap is over and every bot answers.
    pub async fn suffer(&mut self, mishap: Mishap) {
        match mishap {
            Mishap::KillWorker => {
                let (id, victim) = self.take_busy_worker().await;
                drop(victim);
                self.replaced(&id).await;
                self.add_worker().await;
            }
            Mishap::FreezeWorker => {
                let (id, victim) = self.take_busy_worker().await;
                victim.1.signal("STOP");
                self.replaced(&id).await;
                self.bots_answer().await;
                victim.1.signal("CONT");
                self.workers.push(victim);
            }
            Mishap::RollingRestart => {
                std::mem::replace(&mut self.server, self.site.start("server").await).drain().await;
                for (_, old) in std::mem::take(&mut self.workers) {
                    self.add_worker().await;
                    old.drain().await;
                }
            }
            Mishap::KillRedis => {
                let since = now();
                self.redis().kill();
                self.bots_answer().await;
                block_in_place(|| self.redis().restart());
                self.losses.push(since..now());
            }
            Mishap::FlushRedis => {
                let since = now();
                self.redis().flush();
                self.losses.push(since..now());
            }
            Mishap::RestartPostgres => {
                block_in_place(|| self.postgres.stop());
                sleep(Duration::from_millis(self.dice.random_range(500..5_000))).await;
                block_in_place(|| self.postgres.restart());
            }
            Mishap::CutSends => {
                for bot in BOTS {
                    self.inject(&Fault::new(Target::Send, Effect::Cut).bot(bot).times(1));
                }
            }
            Mishap::RateLimitStorm => {
                let limit = |retry_after, scope| Fault::new(Target::Send, Effect::RateLimit { retry_after, scope });
                let seed = self.dice.random();
                self.inject(&limit(3.0, Scope::Global).bot("discord").times(1));
                self.inject(&limit(1.0, Scope::User).chance(0.7, seed));
                sleep(Duration::from_secs(5)).await;
                self.tenants.iter().for_each(|tenant| tenant.world.clear_faults());
            }
            Mishap::InvalidSession => {
                for tenant in self.tenants {
                    tenant.world.disrupt("discord", Disruption::InvalidSession { resumable: false }).unwrap();
                }
            }
        }
        self.site.slots(|_| true).await;
        self.bots_answer().await;
    }

    fn redis(&self) -> &Redis {
        self.site.redis.as_ref().unwrap()
    }

    fn inject(&self, fault: &Fault) {
        self.tenants.iter().for_each(|tenant| tenant.world.inject(fault.clone()).unwrap());
    }

    /// A worker that holds a slot, and its id.
    async fn take_busy_worker(&mut self) -> (String, (String, Process)) {
        let slots = self.site.slots(|_| true).await;
        let holder = slots.choose(&mut self.dice).unwrap().holder.clone().unwrap();
        let workers: Vec<postern_api::Worker> = self.site.admin(&["workers"]).await;
        let name = &workers.iter().find(|worker| worker.id == holder).unwrap().name;
        (holder, self.workers.remove(self.workers.iter().position(|(running, _)| running == name).unwrap()))
    }

    async fn replaced(&self, worker: &str) {
        self.site.slots(|slot: &Slot| slot.holder.as_deref() != Some(worker)).await;
    }

    async fn bots_answer(&self) {
        let sent = || {
            let by =
                |tenant: &Tenant, name| tenant.count(|event| matches!(event, Event::Stored { bot, .. } if bot == name));
            self.tenants.iter().flat_map(|tenant| BOTS.map(|bot| by(tenant, bot))).collect::<Vec<_>>()
        };
        let before = sent();
        until(async || sent(), |now| now.iter().zip(&before).all(|(now, before)| *now >= before + 2)).await;
    }
}
