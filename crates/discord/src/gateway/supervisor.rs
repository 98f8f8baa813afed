//! Keeps one shard connected: socket after socket, resuming where it can.

mod listen;
mod recover;

use std::{sync::Arc, time::Duration};

use postern_chat::{PlatformError, Shard, Signal, Status, kit::FAILURES_UNTIL_DEGRADED};
use secrecy::ExposeSecret;
use serde_json::{Value, json};
use serenity::{constants::Opcode, model::id::GuildId};
use tokio::{
    sync::{mpsc, watch},
    time::{Instant, sleep},
};
use tokio_util::sync::CancellationToken;

use super::{
    cursor::Session,
    dispatch::Dispatch,
    identify::Identify,
    socket::{End, Socket},
};
use crate::{
    account::Account,
    findings,
    wire::{Application, Gateway},
};

/// How soon, and how late, to ask again whether there are identifies to spare.
const SPENT_CHECK: (Duration, Duration) = (Duration::from_secs(5), Duration::from_secs(60));

/// What the socket's task passes on.
pub(super) enum Item {
    Signal(Box<Signal>),
    Started { session: Box<Session>, guilds: Vec<GuildId>, at: i64 },
    Dispatch { sequence: Option<u64>, dispatch: Dispatch },
}

pub(super) struct Supervisor {
    bot: Arc<Account>,
    shard: Shard,
    items: mpsc::Sender<Item>,
    /// Its sequence is that of the last event queued.
    session: Option<Session>,
    socket: Option<Socket>,
    presence: watch::Receiver<Option<Value>>,
    /// When Discord confirmed the session on this socket.
    live_since: Option<Instant>,
    /// Attempts since the last that Discord confirmed, and those of them that were resumes on an open socket.
    failures: u32,
    failed_resumes: u32,
    /// Sockets in a row that Discord confirmed, and that then ended at once.
    short_lives: u32,
    /// Whether the session, or the attempt at one, has the Message Content intent.
    reads_content: bool,
    content_refused: bool,
}

impl Supervisor {
    pub(super) fn new(bot: Arc<Account>, shard: Shard, session: Option<Session>, items: mpsc::Sender<Item>) -> Self {
        Self {
            reads_content: session.as_ref().is_some_and(|session| session.reads_content),
            presence: bot.presence.subscribe(),
            bot,
            shard,
            items,
            session,
            socket: None,
            live_since: None,
            failures: 0,
            failed_resumes: 0,
            short_lives: 0,
            content_refused: false,
        }
    }

    pub(super) async fn run(mut self, stop: CancellationToken) {
        let revoked = self.bot.rest.revoked.clone();
        let last_word = tokio::select! {
            biased;
            () = stop.cancelled() => None,
            () = revoked.cancelled() => Some(Signal::Status(findings::token_revoked())),
            signal = self.keep_connected() => Some(signal),
        };
        self.close().await;
        if let Some(signal) = last_word {
            self.items.send(Item::Signal(Box::new(signal))).await.ok();
        }
    }

    /// Returns only once connecting again is useless.
    async fn keep_connected(&mut self) -> Signal {
        loop {
            // Boxed, so that a connected shard does not carry the memory for connecting.
            let end = match Box::pin(self.open()).await {
                Ok(()) => self.listen().await,
                Err(end) => end,
            };
            self.close().await;
            match Box::pin(self.recover(end)).await {
                Ok(pause) => sleep(pause).await,
                Err(signal) => return *signal,
            }
        }
    }

    /// Opens a socket, and asks for the old session or a new one.
    async fn open(&mut self) -> Result<(), End> {
        let bot = self.bot.clone();
        let tls = &bot.rest.shared.tls;
        let Some(session) = self.session.clone() else {
            let (url, identify) = self.await_identify().await?;
            self.reads_content = identify.reads_content;
            let socket = self.socket.insert(Socket::open(&url, tls).await?);
            let payload = socket.beat_during(identify.spend(&bot)).await?;
            return socket.send(Opcode::Identify, payload).await;
        };
        let socket = match Socket::open(&session.resume_url, tls).await {
            // Only the session's own host may be away.
            Err(End::Unreachable(_)) if self.failures >= FAILURES_UNTIL_DEGRADED => {
                Socket::open(&self.gateway().await?.url, tls).await?
            }
            opened => opened?,
        };
        let socket = self.socket.insert(socket);
        socket.sequence = Some(session.sequence);
        let payload =
            json!({"token": bot.rest.token.expose_secret(), "session_id": session.id, "seq": session.sequence});
        socket.send(Opcode::Resume, payload).await
    }

    async fn await_identify(&self) -> Result<(String, Identify), End> {
        let (mut reported, mut has_turn) = (false, false);
        loop {
            let gateway = self.gateway().await?;
            let reads_content = content_intent(&self.bot).await.unwrap_or(!self.content_refused);
            match Identify::prepare(&self.bot, self.shard, gateway.session_start_limit, reads_content).await {
                // The shards ahead in the queue have spent some, so Discord's count is read again.
                Ok(identify) if !has_turn && identify.take_turn(&self.bot).await => has_turn = true,
                Ok(identify) => return Ok((gateway.url, identify)),
                Err(wait) => {
                    has_turn = false;
                    if !std::mem::replace(&mut reported, true) {
                        self.report(findings::identifies_spent()).await;
                    }
                    sleep(wait.clamp(SPENT_CHECK.0, SPENT_CHECK.1)).await;
                }
            }
        }
    }

    async fn gateway(&self) -> Result<Gateway, End> {
        let gateway = self.bot.rest.get("gateway/bot").await;
        gateway.map_err(|failure| End::Unreachable(PlatformError::from(failure).to_string()))
    }

    async fn report(&self, status: Status) {
        self.items.send(status_item(status)).await.ok();
    }

    async fn close(&mut self) {
        if let Some(socket) = self.socket.take() {
            socket.close().await;
        }
    }
}

fn status_item(status: Status) -> Item {
    Item::Signal(Box::new(Signal::Status(status)))
}

/// Whether the application has the Message Content intent; `None` if Discord does not say.
async fn content_intent(bot: &Account) -> Option<bool> {
    bot.rest.get::<Application>("applications/@me").await.ok()?.reads_content()
}
