//! Keeps the slots that run here in line with those that the database says belong here.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, OnceLock},
    time::Duration,
};

use postern_cluster::Notice;
use postern_gate::Result;
use postern_store::slots::{self, Wanted};
use tokio::{
    sync::broadcast::error::RecvError,
    task::{self, JoinSet},
    time::{Instant, MissedTickBehavior, interval},
};
use tokio_util::sync::CancellationToken;

use crate::{Worker, placement, slot::Slot};

const LOOK_AT_WORKERS_EVERY: Duration = Duration::from_millis(400);
/// The longest that a lost notice delays anything.
const LOOK_AT_SLOTS_EVERY: Duration = Duration::from_secs(2);

type SlotKey = (String, i64);

struct Running {
    row: slots::Model,
    task: task::Id,
    stop: CancellationToken,
    /// Set once the slot's bot and policy are loaded.
    slot: Arc<OnceLock<Arc<Slot>>>,
}

struct Supervisor {
    worker: Arc<Worker>,
    running: HashMap<SlotKey, Running>,
    slot_tasks: JoinSet<()>,
    /// Each gives a tenant whose head does not compile, if it found one.
    refreshes: JoinSet<Result<Option<String>>>,
    /// The workers among which slots were last shared.
    serving: Vec<String>,
    slots_due: Instant,
    /// The last reading of all slots found each of them [in its place](Self::is_in_place).
    were_in_place: bool,
}

/// Returns once the worker is shutting down and has released every slot.
pub(crate) async fn run(worker: Arc<Worker>) {
    let mut notices = worker.gate.cluster.subscribe();
    worker.gate.cluster.publish(Notice::Fleet).await;
    let mut ticks = interval(LOOK_AT_WORKERS_EVERY);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let (running, slot_tasks, refreshes, serving, were_in_place) = Default::default();
    let mut this = Supervisor {
        worker: Arc::clone(&worker),
        running,
        slot_tasks,
        refreshes,
        serving,
        slots_due: Instant::now(),
        were_in_place,
    };
    loop {
        let checked = tokio::select! {
            biased;
            () = worker.shutdown.cancelled() => break,
            Some(ended) = this.slot_tasks.join_next_with_id() => {
                let task = ended.map_or_else(|panic| panic.id(), |(task, ())| task);
                this.running.retain(|_, running| running.task != task);
                this.slots_due = Instant::now();
                ticks.reset_after(Duration::from_millis(20));
                Ok(())
            }
            Some(refreshed) = this.refreshes.join_next() => {
                refreshed.map_err(Into::into).flatten().map(|unreadable| this.stop_tenant(unreadable.as_deref()))
            }
            _ = ticks.tick() => this.check().await,
            notice = notices.recv() => match notice {
                Ok(Notice::Published { tenant, revision }) => {
                    this.refresh(tenant, revision);
                    Ok(())
                }
                Ok(Notice::Work { bot }) if this.running.keys().any(|(held, _)| *held == bot) => this.wake_backlog().await,
                // It follows each new revision that comes into force here, and news of chats.
                Ok(Notice::Bots { tenant }) => {
                    let slots = this.running.values().filter(|running| running.row.tenant_id == tenant);
                    slots.filter_map(|running| running.slot.get()).for_each(Slot::tidy);
                    Ok(())
                }
                Ok(Notice::Interrupt { task }) => {
                    worker.agents.interrupts.send(&task);
                    Ok(())
                }
                Ok(Notice::Withdrawn { tenant }) => {
                    worker.agents.interrupts.send_to_all(&tenant);
                    Ok(())
                }
                // Notices come in bursts, and one look serves them all.
                Ok(Notice::Fleet) | Err(RecvError::Lagged(_)) => {
                    if this.slots_due > Instant::now() {
                        this.slots_due = Instant::now();
                        ticks.reset_after(Duration::from_millis(5));
                    }
                    Ok(())
                }
                Ok(_) | Err(RecvError::Closed) => Ok(()),
            },
        };
        if let Err(error) = checked {
            tracing::debug!(%error, "the fleet could not be checked");
        }
    }
    this.hand_over().await;
}

impl Supervisor {
    async fn check(&mut self) -> Result<()> {
        let me = &self.worker.id;
        let mut workers = self.worker.gate.store.workers().await?;
        workers.retain(|worker| worker.alive || worker.id == *me);
        let mut serving: Vec<_> =
            workers.iter().filter(|worker| !worker.draining).map(|worker| worker.id.clone()).collect();
        // With nobody to hand over to, a worker that staff drained goes on serving.
        if serving.is_empty() {
            serving.push(me.clone());
        }
        if serving == self.serving && Instant::now() < self.slots_due {
            return Ok(());
        }
        // While nothing changes, the database's summary spares reading every slot.
        let (store, runs) =
            (&self.worker.gate.store, self.running.values().map(|running| &running.row).collect::<Vec<_>>());
        if serving == self.serving && self.were_in_place && store.slots_are_settled(me, &runs).await? {
            self.slots_due = Instant::now() + LOOK_AT_SLOTS_EVERY;
            self.worker.gate.metrics.slots_unheld.set(0);
            self.worker.gate.metrics.revision_lag.set(0);
            return self.wake_backlog().await;
        }
        let wanted = store.wanted_slots().await?;
        let alive = workers.into_iter().map(|worker| worker.id).collect();
        self.serving = serving;
        self.were_in_place = wanted.iter().all(|slot| self.is_in_place(slot));
        self.slots_due = Instant::now() + LOOK_AT_SLOTS_EVERY;
        self.stop_strays(&wanted);
        self.take_own(&wanted, &alive).await?;
        self.refresh_lagging(&wanted);
        self.wake_backlog().await
    }

    /// What the database's summary can't tell: that a slot is here just if it belongs here, and not by a pin, which
    /// may be lifted unseen.
    fn is_in_place(&self, slot: &Wanted) -> bool {
        match slot.holder.as_ref() == Some(&self.worker.id) {
            true => self.belongs_here(slot) && slot.pinned_to.is_none(),
            false => !self.belongs_here(slot),
        }
    }

    fn belongs_here(&self, slot: &Wanted) -> bool {
        placement::home(slot, &self.serving) == Some(&self.worker.id)
    }

    fn stop_strays(&self, wanted: &[Wanted]) {
        let wanted: HashMap<_, _> = wanted.iter().map(|slot| ((slot.bot_id.as_str(), slot.shard), slot)).collect();
        for Running { row, stop, .. } in self.running.values() {
            let stays = wanted.get(&(row.bot_id.as_str(), row.shard)).is_some_and(|slot| {
                slot.epoch == row.epoch && slot.generation == row.generation && self.belongs_here(slot)
            });
            if !stays {
                stop.cancel();
            }
        }
    }

    async fn take_own(&mut self, wanted: &[Wanted], alive: &HashSet<String>) -> Result<()> {
        let worker = Arc::clone(&self.worker);
        let mut unheld = 0;
        for slot in wanted {
            if self.running.contains_key(&(slot.bot_id.clone(), slot.shard)) {
                continue;
            }
            let held_here = slot.holder.as_ref() == Some(&worker.id);
            let held_by_the_living = slot.holder.as_ref().is_some_and(|holder| alive.contains(holder));
            unheld += i64::from(!held_by_the_living);
            if !self.belongs_here(slot) {
                if held_here {
                    worker.gate.store.release_slot(&slot.bot_id, slot.shard, &worker.id).await?;
                }
                continue;
            }
            let free = slot.holder.is_none() || held_here || (!held_by_the_living && worker.pulse.is_steady());
            let taken = if free { worker.gate.store.take_slot(slot, &worker.id).await? } else { None };
            match taken {
                Some(row) => {
                    unheld -= i64::from(!held_by_the_living);
                    self.start(row);
                }
                // Its holder is about to let go, or to be found dead.
                None => self.slots_due = self.slots_due.min(Instant::now() + LOOK_AT_WORKERS_EVERY / 2),
            }
        }
        worker.gate.metrics.slots_unheld.set(unheld);
        Ok(())
    }

    fn start(&mut self, row: slots::Model) {
        self.worker.gate.metrics.slots_taken.inc();
        let (stop, slot) = (CancellationToken::new(), Arc::new(OnceLock::new()));
        let held = Slot::hold(Arc::clone(&self.worker), row.clone(), stop.clone(), Arc::clone(&slot));
        let task = self.slot_tasks.spawn(held).id();
        self.running.insert((row.bot_id.clone(), row.shard), Running { row, task, stop, slot });
    }

    fn refresh_lagging(&mut self, wanted: &[Wanted]) {
        let held = wanted.iter().filter(|slot| slot.holder.as_ref() == Some(&self.worker.id));
        let lags: Vec<_> = held.map(|slot| (slot, slot.head - slot.revision.unwrap_or_default())).collect();
        self.worker.gate.metrics.revision_lag.set(lags.iter().map(|(_, lag)| *lag).max().unwrap_or_default());
        let lagging: HashMap<_, _> =
            lags.iter().filter(|(_, lag)| *lag > 0).map(|(slot, _)| (&slot.tenant_id, slot.head)).collect();
        for (tenant, head) in lagging {
            self.refresh(tenant.clone(), head);
        }
    }

    /// Compiles off this task, so that one tenant's large policy delays nobody else's.
    fn refresh(&mut self, tenant: String, revision: i64) {
        if !self.running.values().any(|running| running.row.tenant_id == tenant) {
            return;
        }
        let worker = Arc::clone(&self.worker);
        self.refreshes.spawn(async move {
            let head = worker.gate.head_from(&tenant, revision).await?;
            if head.policy().is_err() {
                return Ok(Some(tenant));
            }
            worker.gate.store.report_revision(&tenant, &worker.id, head.number).await?;
            worker.gate.cluster.publish(Notice::Bots { tenant }).await;
            Ok(None)
        });
    }

    /// Whoever takes such a slot next parks it, or serves it if their release can.
    fn stop_tenant(&self, tenant: Option<&str>) {
        let slots = self.running.values().filter(|running| Some(running.row.tenant_id.as_str()) == tenant);
        slots.for_each(|running| running.stop.cancel());
    }

    /// Finds the work that others queued: the last holder, a worker that is draining, or a webhook.
    async fn wake_backlog(&self) -> Result<()> {
        let backlog = self.worker.gate.store.backlog(&self.worker.id).await?;
        self.worker.gate.metrics.backlog.set(backlog.len().try_into().unwrap_or(i64::MAX));
        for waiting in backlog {
            if let Some(slot) =
                self.running.get(&(waiting.bot_id, waiting.shard)).and_then(|running| running.slot.get())
            {
                slot.wake(waiting.conversation);
            }
        }
        Ok(())
    }

    async fn hand_over(mut self) {
        let Worker { gate, id, name, .. } = &*self.worker;
        // Said first, so that the others count a released slot as theirs.
        if let Err(error) = gate.store.heartbeat(id, name, true).await {
            tracing::warn!(%error, "the fleet could not be told of the drain");
        }
        self.running.values().for_each(|running| running.stop.cancel());
        while self.slot_tasks.join_next().await.is_some() {}
    }
}
