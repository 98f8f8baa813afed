//! Passing on what an open socket brings.

use std::{convert::Infallible, sync::Arc, time::Duration};

use postern_chat::{Shard, State, Status, kit::now_ms};
use serenity::constants::Opcode;
use tokio::time::{Instant, sleep, sleep_until};

use super::{Item, Supervisor, content_intent, status_item};
use crate::{
    account::Account,
    findings,
    gateway::{
        cursor::Session,
        dispatch::{Dispatch, Ready},
        identify::Identify,
        socket::{End, Incoming},
    },
    wire::Gateway,
};

/// Heartbeats can be acknowledged on a socket that never gets its session.
const SESSION_TIMEOUT: Duration = Duration::from_secs(20);
const CONTENT_CHECK: Duration = Duration::from_secs(120);

impl Supervisor {
    pub(super) async fn listen(&mut self) -> End {
        let wants_content = !self.reads_content;
        let upgrade = content_granted(self.bot.clone(), self.shard, self.session.is_some());
        tokio::select! {
            Err(end) = self.pass_on() => end,
            // A session keeps the intents that it began with.
            () = upgrade, if wants_content => End::InvalidSession { resumable: false },
        }
    }

    async fn pass_on(&mut self) -> Result<Infallible, End> {
        let mut deadline = Instant::now() + SESSION_TIMEOUT;
        loop {
            let socket = self.socket.as_mut().ok_or(End::Dropped)?;
            let incoming = tokio::select! {
                biased;
                Ok(()) = self.presence.changed(), if self.live_since.is_some() => {
                    let presence = self.presence.borrow_and_update().clone();
                    if let Some(presence) = presence {
                        socket.send(Opcode::PresenceUpdate, presence).await?;
                    }
                    continue;
                }
                incoming = socket.next() => incoming?,
                () = sleep_until(deadline), if self.live_since.is_none() => return Err(End::Silent),
            };
            let (name, sequence, data) = match incoming {
                Incoming::Dispatch { name, sequence, data } => (name, sequence, data),
                Incoming::Latency(latency) => {
                    if self.live_since.is_some() {
                        let latency_ms = latency.as_millis().try_into().ok();
                        self.items.try_send(status_item(Status { latency_ms, ..self.connected() })).ok();
                    }
                    continue;
                }
            };

            if name == "READY" {
                let ready: Ready = serde_json::from_str(data.get()).map_err(|_| End::Dropped)?;
                let session = Session {
                    id: ready.session_id,
                    sequence: sequence.unwrap_or(0),
                    resume_url: ready.resume_gateway_url.unwrap_or_else(|| socket.url.clone()),
                    reads_content: self.reads_content,
                };
                let guilds = ready.guilds.iter().map(|guild| guild.id).collect();
                self.queue(Item::Started { session: Box::new(session.clone()), guilds, at: now_ms() }).await?;
                self.session = Some(session);
            } else {
                let dispatch = Dispatch::parse(&name, data.get());
                drop(data);
                self.queue(Item::Dispatch { sequence, dispatch }).await?;
                if let (Some(session), Some(sequence)) = (&mut self.session, sequence) {
                    session.sequence = sequence;
                }
            }
            if matches!(name.as_str(), "READY" | "RESUMED") {
                (self.live_since, self.failures, self.failed_resumes) = (Some(Instant::now()), 0, 0);
                // A new session has no status, and the old socket may have lost the latest.
                self.presence.mark_changed();
                self.queue(status_item(self.connected())).await?;
            }
            deadline = Instant::now() + SESSION_TIMEOUT;
        }
    }

    /// While the queue is full, events wait at Discord's end and heartbeats go on.
    async fn queue(&mut self, item: Item) -> Result<(), End> {
        let socket = self.socket.as_mut().ok_or(End::Dropped)?;
        socket.beat_during(self.items.send(item)).await?.map_err(|_| End::Dropped)
    }

    fn connected(&self) -> Status {
        Status { finding: (!self.reads_content).then(findings::no_message_content), ..Status::new(State::Connected) }
    }
}

/// Waits until the application has the Message Content intent, and a session that uses it can be started.
async fn content_granted(bot: Arc<Account>, shard: Shard, check_at_once: bool) {
    if !check_at_once {
        sleep(CONTENT_CHECK).await;
    }
    while !Box::pin(can_upgrade(&bot, shard)).await {
        sleep(CONTENT_CHECK).await;
    }
}

async fn can_upgrade(bot: &Account, shard: Shard) -> bool {
    content_intent(bot).await == Some(true)
        && match bot.rest.get::<Gateway>("gateway/bot").await {
            Ok(gateway) => Identify::prepare(bot, shard, gateway.session_start_limit, true).await.is_ok(),
            Err(_) => false,
        }
}
