//! What a bot does when its policy or its chats have changed. The holder of its first slot does it.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use postern_gate::{GateError, Result};
use tokio::{sync::Mutex, time::sleep};
use tracing::Instrument;

use crate::{menus, retry::delays, slot::Slot};

const RETRIES: usize = 12;

/// Lets one tidying run, and one more wait for it.
#[derive(Default)]
pub(crate) struct Tidying {
    is_queued: AtomicBool,
    running: Mutex<()>,
}

impl Slot {
    /// Makes sure that the bot is tidied after this call.
    pub(crate) fn tidy(self: &Arc<Self>) {
        if self.fence.shard != 0 || self.tidying.is_queued.swap(true, Ordering::AcqRel) {
            return;
        }
        let slot = Arc::clone(self);
        let tidied = async move {
            let _running = slot.tidying.running.lock().await;
            slot.tidying.is_queued.store(false, Ordering::Release);
            slot.stop.run_until_cancelled(Box::pin(slot.tidy_patiently())).await;
        };
        tokio::spawn(tidied.instrument(self.span.clone()));
    }

    async fn tidy_patiently(&self) {
        for delay in delays(Duration::from_secs(60)).take(RETRIES) {
            match self.tidy_once().await {
                Err(GateError::Store(_) | GateError::Platform(postern_chat::PlatformError::Unavailable(_))) => {
                    sleep(delay).await
                }
                Err(GateError::Platform(postern_chat::PlatformError::Refused(cause))) => {
                    return self.gate().note_incident(
                        &self.bot,
                        "menu_failed",
                        &format!("the command menu could not be set: {cause}"),
                    );
                }
                _ => return,
            }
        }
    }

    async fn tidy_once(&self) -> Result<()> {
        self.gate().pin_names(&self.bot).await?;
        self.gate().close_known_chats(&self.bot).await?;
        menus::sync(self.gate(), &self.bot).await
    }
}
