//! The staff's actions on slots and bots, by the ids that the views show.

use std::{fmt, str::FromStr};

use postern_gate::Gate;
use postern_store::{Actor, bots};

use crate::error::{ApiError, Result};

/// A slot, written `BOT_ID-SHARD`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SlotId {
    pub(super) bot: String,
    pub(super) shard: i64,
}

impl FromStr for SlotId {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text.rsplit_once('-').and_then(|(bot, shard)| Some((bot.to_owned(), shard.parse().ok()?)));
        parts.map(|(bot, shard)| Self { bot, shard }).ok_or("a slot is written `BOT_ID-SHARD`")
    }
}

impl fmt::Display for SlotId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.bot, self.shard)
    }
}

/// Moves a slot to a worker, or with `None` back to where hashing puts it.
pub async fn move_slot(gate: &Gate, slot: &SlotId, worker: Option<&str>, actor: &Actor) -> Result<()> {
    Ok(gate.move_slot(&bot(gate, &slot.bot).await?, slot.shard, worker, actor).await?)
}

/// Makes a slot connect again.
pub async fn restart_slot(gate: &Gate, slot: &SlotId, actor: &Actor) -> Result<()> {
    Ok(gate.restart_slots(&bot(gate, &slot.bot).await?, Some(slot.shard), actor).await?)
}

/// Raises the number of shards of the Discord bot with this id.
pub async fn raise_shards(gate: &Gate, bot_id: &str, shards: u32, actor: &Actor) -> Result<()> {
    Ok(gate.raise_shards(&bot(gate, bot_id).await?, shards, actor).await?)
}

async fn bot(gate: &Gate, id: &str) -> Result<bots::Model> {
    gate.store.bot_by_id(id).await?.ok_or_else(|| ApiError::not_found("bot"))
}
