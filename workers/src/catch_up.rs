//! Fetches what a platform will not replay. The inbox drops whatever it has already seen.

use std::{collections::HashSet, sync::Arc, time::Duration};

use postern_chat::{Address, Bot, Message, PlatformError, Update};
use postern_gate::Result;
use postern_policy::{Chat, Id};
use postern_store::now;
use tokio::time::sleep;

use crate::{
    retry::{delays, persist},
    slot::Slot,
};

const MOST_DMS: u32 = 200;
const RETRIES: usize = 6;

/// If the slot stops halfway, the old cursor is still the saved one, so the next holder meets the same gap.
pub(crate) async fn run(slot: &Arc<Slot>, since: i64, channels: Vec<(Id, Address)>) -> Result<()> {
    let (gate, bot) = (slot.gate(), &slot.bot);
    let head = bot.head.get();
    let policy = head.policy()?;
    // An entry that is keyed by name can't be told from the id alone.
    let by_name = policy.document().bots.get(&bot.row.name).is_some_and(|entry| entry.match_names);
    let mut addresses = Vec::new();
    for (chat, address) in channels {
        // Which of the shared bot's channels are served is for each guild's tenant to say.
        let is_bound = bot.is_hub() && gate.store.bound_guild(&chat.to_string()).await?.is_some();
        if is_bound || by_name || policy.serves(&bot.row.name, &Chat::new(chat), None, None) {
            addresses.push(address);
        }
    }
    // Discord sends every DM to the first shard.
    if slot.fence.shard == 0 {
        let dms = persist(Some(&slot.stop), || gate.store.known_dms(&slot.fence, MOST_DMS)).await?;
        addresses
            .extend(dms.iter().filter_map(|address| serde_json::from_str(address).ok()).collect::<HashSet<Address>>());
    }
    let seconds = (now() - since) / 1000;
    let gap = format!("the session could not be resumed, so {seconds} s of served channels and known DMs were fetched");
    gate.note_incident(bot, "gap", &gap);

    for address in &addresses {
        match slot.stop.run_until_cancelled(fetch(&*bot.api, address, since)).await {
            None => break,
            Some(Ok(messages)) => {
                let updates: Vec<_> = messages.into_iter().map(|message| Update::Message(Box::new(message))).collect();
                slot.take_in(&updates, None, false).await?;
            }
            Some(Err(error)) => {
                gate.note_incident(
                    bot,
                    "catch_up_failed",
                    &format!("channel {} may have missed messages: {error}", address.place),
                );
            }
        }
    }
    Ok(())
}

async fn fetch(bot: &dyn Bot, address: &Address, since: i64) -> Result<Vec<Message>, PlatformError> {
    for delay in delays(Duration::from_secs(5)).take(RETRIES) {
        match bot.missed(address, since).await {
            Err(PlatformError::Unavailable(_)) => sleep(delay).await,
            fetched => return fetched,
        }
    }
    bot.missed(address, since).await
}
