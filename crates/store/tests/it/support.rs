use std::{ops::Deref, time::Duration};

use postern_store::{
    Actor, Claimant, Fence, Keys, Store, bots, decisions,
    inbox::{Arrival, Source, Taken},
    new_id, now,
};
use postern_test_services::Postgres;
use sea_orm::{ConnectionTrait, Database, Statement};

pub const MINUTE: Duration = Duration::from_secs(60);

pub struct Db {
    store: Store,
    pub url: String,
    _directory: tempfile::TempDir,
}

impl Deref for Db {
    type Target = Store;

    fn deref(&self) -> &Store {
        &self.store
    }
}

pub fn keys(current: char, others: &[char]) -> Keys {
    let key = |digit: &char| digit.to_string().repeat(64).into();
    Keys::new(&key(&current), &others.iter().map(key).collect::<Vec<_>>()).unwrap()
}

pub fn actor() -> Actor {
    Actor::named("a test")
}

pub fn checked(id: u32, token: &str) -> bots::Checked {
    bots::Checked {
        platform: "telegram".into(),
        platform_id: format!("tg:user:{id}"),
        username: "demo_bot".into(),
        sandbox: false,
        token: token.into(),
        webhook: false,
        hears_everything: true,
        invite_url: String::new(),
        findings: "[]".into(),
        shards: 1,
    }
}

pub fn arrival(bot: &bots::Model, key: &str, sender: &str) -> Arrival {
    let decision = decisions::Model {
        id: new_id(),
        tenant_id: bot.tenant_id.clone(),
        bot: bot.name.clone(),
        at: now(),
        revision: 1,
        sender: sender.into(),
        chat: None,
        channel: None,
        outcome: "answer".into(),
        reason: None,
        tier: "member".into(),
        agent: Some("helper".into()),
        event: "{}".into(),
        inbox_seq: None,
    };
    Arrival { key: key.into(), conversation: "dm".into(), access: Some("helper".into()), payload: key.into(), decision }
}

impl Db {
    pub async fn sqlite() -> Self {
        let directory = tempfile::tempdir().unwrap();
        Self::open(format!("sqlite://{}/test.db", directory.path().display()), directory).await
    }

    pub async fn postgres() -> Self {
        Self::open(Postgres::shared().create_database(), tempfile::tempdir().unwrap()).await
    }

    async fn open(url: String, directory: tempfile::TempDir) -> Self {
        Self { store: Store::open(&url, keys('a', &[])).await.unwrap(), url, _directory: directory }
    }

    /// Runs SQL behind the store's back, and gives the first column of what it returns.
    pub async fn raw(&self, sql: &str) -> Vec<String> {
        let db = Database::connect(&self.url).await.unwrap();
        let rows = db.query_all_raw(Statement::from_string(db.get_database_backend(), sql)).await.unwrap();
        db.close().await.unwrap();
        rows.iter().map(|row| row.try_get_by_index(0).unwrap()).collect()
    }

    pub async fn new_bot(&self, id: u32) -> bots::Model {
        let tenant = self.create_tenant("Acme", &actor()).await.unwrap();
        self.put_bot(&tenant.id, "nova", checked(id, "token"), &actor()).await.unwrap()
    }

    /// A worker that stays alive however slowly the test runs.
    pub async fn start_worker(&self, worker: &str) {
        self.heartbeat(worker, worker, false).await.unwrap();
        self.raw(&format!("UPDATE workers SET heartbeat_at = heartbeat_at + 3600000 WHERE id = '{worker}'")).await;
    }

    pub async fn silence_worker(&self, worker: &str) {
        self.raw(&format!("UPDATE workers SET heartbeat_at = {} WHERE id = '{worker}'", now() - 4000)).await;
    }

    /// Starts a worker, which tries to take the only slot.
    pub async fn take(&self, worker: &str) -> Option<Claimant> {
        self.start_worker(worker).await;
        let slot = self.take_slot(&self.wanted_slots().await.unwrap()[0], worker).await.unwrap()?;
        let fence = Fence { bot_id: slot.bot_id, shard: slot.shard, epoch: slot.epoch };
        Some(Claimant { fence, worker: worker.into(), token: new_id() })
    }

    pub async fn bring(
        &self,
        holder: &Claimant,
        cursor: &str,
        arrivals: &[Arrival],
    ) -> postern_store::Result<Vec<Taken>> {
        self.take_in(Source::Slot { fence: &holder.fence, cursor: Some(cursor) }, arrivals).await
    }
}
