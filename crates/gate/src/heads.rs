//! Each tenant's head revision, compiled and held in memory.

use std::{collections::HashMap, sync::Arc};

use arc_swap::ArcSwap;
use parking_lot::Mutex;
use postern_policy::{Policy, STARTER};
use tokio::task::spawn_blocking;

use crate::{Gate, GateError, Result};

/// A compiled revision.
pub struct Revision {
    pub number: i64,
    policy: Option<Policy>,
}

impl Revision {
    pub(crate) fn new(number: i64, policy: Policy) -> Self {
        Self { number, policy: Some(policy) }
    }

    /// Its policy, unless this release can't compile it.
    pub fn policy(&self) -> Result<&Policy> {
        self.policy.as_ref().ok_or(GateError::Unreadable(self.number))
    }
}

/// The newest revision of one tenant that this process knows.
pub struct Head {
    current: ArcSwap<Revision>,
    /// Keeps many callers from compiling one revision side by side.
    loading: tokio::sync::Mutex<()>,
}

impl Head {
    /// The revision in force.
    pub fn get(&self) -> Arc<Revision> {
        self.current.load_full()
    }

    pub(crate) fn advance(&self, revision: &Arc<Revision>) {
        self.current.rcu(|current| Arc::clone(if revision.number > current.number { revision } else { current }));
    }
}

#[derive(Default)]
pub(crate) struct Heads(Mutex<HashMap<String, Arc<Head>>>);

impl Heads {
    pub(crate) fn of(&self, tenant: &str) -> Arc<Head> {
        let mut heads = self.0.lock();
        let head = heads.entry(tenant.to_owned()).or_insert_with(|| {
            let unloaded = Revision { number: -1, policy: None };
            Arc::new(Head { current: ArcSwap::from_pointee(unloaded), loading: tokio::sync::Mutex::default() })
        });
        Arc::clone(head)
    }

    /// Drops the policies that no running bot holds.
    pub(crate) fn forget_unused(&self) {
        self.0.lock().retain(|_, head| Arc::strong_count(head) > 1);
    }
}

impl Gate {
    /// A tenant's head revision as the database has it now. This process serves on it from here on.
    pub async fn head(&self, tenant: &str) -> Result<Arc<Revision>> {
        let number = self.store.tenant(tenant).await?.ok_or(GateError::NotFound("tenant"))?.revision;
        self.head_from(tenant, number).await
    }

    /// Puts the revision `number` in force in this process, unless a later one is, and gives the one in force.
    pub async fn head_from(&self, tenant: &str, number: i64) -> Result<Arc<Revision>> {
        let head = self.heads.of(tenant);
        let _loading = head.loading.lock().await;
        if head.get().number < number {
            head.advance(&self.compile(tenant, number).await?);
        }
        Ok(head.get())
    }

    /// Any revision, compiled.
    pub async fn revision(&self, tenant: &str, number: i64) -> Result<Arc<Revision>> {
        let head = self.heads.of(tenant).get();
        if number >= 0 && head.number == number { Ok(head) } else { self.compile(tenant, number).await }
    }

    /// Any revision's text. Revision 0 is what a tenant starts from.
    pub async fn revision_text(&self, tenant: &str, number: i64) -> Result<String> {
        if number == 0 {
            return Ok(STARTER.to_owned());
        }
        Ok(self.store.revision(tenant, number).await?.ok_or(GateError::NotFound("revision"))?.text)
    }

    async fn compile(&self, tenant: &str, number: i64) -> Result<Arc<Revision>> {
        let text = self.revision_text(tenant, number).await?;
        Ok(Arc::new(Revision { number, policy: spawn_blocking(move || Policy::compile(&text).ok()).await? }))
    }
}
