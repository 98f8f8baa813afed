//! Sums up how a bot is doing, from its slots and their workers.

use postern_api::{Bot, BotSlot, Delivery, Finding};
use postern_chat::Shard;
use postern_policy::{Id, Platform};
use postern_store::{Store, bots, hubs, slots, workers::Worker};

use crate::{auth::Member, error::Result, wire};

const CONNECTED: &str = "connected";
const CONNECTING: &str = "connecting";
const SUSPENDED: &str = "suspended";

/// A slot's status. What its last holder reported stands only while that worker lives.
fn slot_status<'a>(slot: &'a slots::Model, workers: &[Worker], suspended: bool) -> &'a str {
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
    /// The shared bot's shards on which the tenant depends. Its own slot for that bot connects to nothing.
    hub_slots: Vec<slots::Model>,
    workers: Vec<Worker>,
    suspended: bool,
}

impl Fleet {
    pub async fn of(member: &Member, store: &Store, bots: &[bots::Model]) -> Result<Self> {
        let (slots, workers) = (store.slots(&member.tenant).await?, store.workers().await?);
        let shares = bots.iter().any(bots::Model::is_shared);
        let hub_slots = if shares { hub_slots(store, &member.tenant).await? } else { Vec::new() };
        Ok(Self { slots, hub_slots, workers, suspended: member.suspended })
    }

    pub fn describe(&self, bot: bots::Model) -> Result<Bot> {
        let slots = || self.slots.iter().filter(|slot| slot.bot_id == bot.id);
        let status_of = |slot| slot_status(slot, &self.workers, self.suspended);
        let shards = self.hub_slots.iter().filter(|_| bot.is_shared());
        let worst = (shards.chain(slots()))
            .max_by_key(|slot| (slot.parked, slot.finding.is_some(), status_of(slot) != CONNECTED));
        let status = worst.map_or(CONNECTING, status_of);
        let reported = match worst {
            Some(slot) if slot.bot_id != bot.id => (status != CONNECTING && status != CONNECTED).then(hub_trouble),
            _ => worst.and_then(|slot| slot.finding.as_deref()).map(wire::json).transpose()?,
        };
        let described = slots().map(|slot| BotSlot {
            shard: wire::number(slot.shard),
            status: if bot.is_shared() { status } else { status_of(slot) }.to_owned(),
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

/// The shards that hold a tenant's guilds. With no guild, that is the first, on which Discord delivers DMs.
async fn hub_slots(store: &Store, tenant: &str) -> Result<Vec<slots::Model>> {
    let Some(hub) = store.bot(hubs::TENANT, Platform::Discord.as_str()).await? else { return Ok(Vec::new()) };
    let guilds = store.bound_guilds(tenant).await?.into_iter().filter_map(|bound| match bound.guild.parse() {
        Ok(Id::DiscordGuild(id)) => Some(id),
        _ => None,
    });
    let guilds = Some(Vec::from_iter(guilds)).filter(|guilds| !guilds.is_empty()).unwrap_or_else(|| vec![0]);
    let mut slots = store.slots(hubs::TENANT).await?;
    slots.retain(|slot| {
        let shard = Shard { index: wire::number(slot.shard), total: wire::number(slot.shards) };
        slot.bot_id == hub.id && guilds.iter().any(|guild| shard.holds(*guild))
    });
    Ok(slots)
}

/// A shard's own finding is written for the staff, who alone can act on it.
fn hub_trouble() -> Finding {
    Finding {
        code: "shared_bot_down".to_owned(),
        message: "The shared bot has lost its connection to Discord for at least one of your servers.".to_owned(),
        fix: "Nothing is wrong on your side. If it lasts, tell the staff of this installation.".to_owned(),
    }
}
