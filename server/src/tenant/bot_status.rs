//! Sums up how a bot is doing, from its slots and their workers.

use postern_api::{Bot, BotSlot, Delivery, Finding};
use postern_store::{Store, bots, slots, workers::Worker};

use crate::{auth::Member, error::Result, wire};

const CONNECTED: &str = "connected";
const CONNECTING: &str = "connecting";
const SUSPENDED: &str = "suspended";

/// A slot's status. What its last holder reported stands only while that worker lives.
pub fn slot_status<'a>(slot: &'a slots::Model, workers: &[Worker], suspended: bool) -> &'a str {
    let held = workers.iter().any(|worker| worker.alive && slot.holder.as_ref() == Some(&worker.id));
    match slot.state.as_str() {
        _ if suspended => SUSPENDED,
        CONNECTED if !held => CONNECTING,
        state => state,
    }
}

/// One tenant's slots, and the workers that may hold them.
pub(super) struct Fleet {
    slots: Vec<slots::Model>,
    workers: Vec<Worker>,
    suspended: bool,
}

impl Fleet {
    pub async fn of(member: &Member, store: &Store) -> Result<Self> {
        let (slots, workers) = (store.slots(&member.tenant).await?, store.workers().await?);
        Ok(Self { slots, workers, suspended: member.suspended })
    }

    pub fn describe(&self, bot: bots::Model) -> Result<Bot> {
        let slots = || self.slots.iter().filter(|slot| slot.bot_id == bot.id);
        let status_of = |slot| slot_status(slot, &self.workers, self.suspended);
        let worst = slots().max_by_key(|slot| (slot.parked, slot.finding.is_some(), status_of(slot) != CONNECTED));
        let status = worst.map_or(CONNECTING, status_of);
        let reported = worst.and_then(|slot| slot.finding.as_deref()).map(wire::json).transpose()?;
        let described = slots().map(|slot| BotSlot {
            shard: wire::number(slot.shard),
            status: status_of(slot).to_owned(),
            revision: slot.revision.unwrap_or_default(),
            latency_ms: slot.latency_ms.map(wire::number),
        });
        let slots: Vec<_> = described.collect();
        Ok(Bot {
            platform: wire::word(&bot.platform)?,
            user_id: wire::word(bot.user_id())?,
            sandbox: bot.sandbox,
            shared: bot.is_shared(),
            delivery: if bot.uses_webhook() { Delivery::Webhook } else { Delivery::Polling },
            status: status.to_owned(),
            finding: self.obstacle(status).or(reported),
            findings: wire::json(&bot.findings)?,
            revision: slots.iter().map(|slot| slot.revision).min().unwrap_or_default(),
            slots,
            name: bot.name,
            username: bot.username,
            invite_url: bot.invite_url,
        })
    }

    /// A reason for silence that no worker is there to report.
    fn obstacle(&self, status: &str) -> Option<Finding> {
        let (code, message, fix) = match status {
            SUSPENDED => (SUSPENDED, "This tenant is suspended.", "Ask the staff of this installation."),
            CONNECTING if !self.workers.iter().any(|worker| worker.alive && !worker.draining) => {
                ("no_worker", "No worker is running to connect this bot.", "The staff must start `postern worker`.")
            }
            _ => return None,
        };
        Some(Finding { code: code.to_owned(), message: message.to_owned(), fix: fix.to_owned() })
    }
}
