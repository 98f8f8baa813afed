//! A Discord bot's settings and gateway sessions.

use std::collections::HashMap;

use serde_json::{Value, json};
use tokio::sync::watch;

use super::{intents, limits::Limits};
use crate::{BotSettings, Disruption, clock, queue::Queue, seed::secret};

pub const DAILY_IDENTIFIES: u32 = 1000;
pub const HEARTBEAT_MS: u32 = 41_250;
/// How long a session without a socket can be resumed.
const SESSION_GRACE_MS: i64 = 180_000;
/// How many such sessions are kept for each shard. More come about only in a crash loop.
const DETACHED_PER_SHARD: usize = 4;
const MAX_BACKLOG: usize = 20_000;

pub struct Account {
    pub message_content: bool,
    pub server_members: bool,
    pub shards: u32,
    pub max_concurrency: u32,
    pub identifies_left: u32,
    /// When `identifies_left` fills up again.
    pub identifies_reset: i64,
    pub heartbeat_ms: u32,
    /// When each concurrency bucket last identified.
    pub identified: HashMap<u32, i64>,
    pub sessions: Vec<Session>,
    pub limits: Limits,
    /// The global commands, as Discord lists them.
    pub commands: Vec<Value>,
    pub commands_created: clock::Window,
    /// The host and port by which the bot last reached the sandbox. Links to files lead there.
    pub host: String,
}

/// How a session reaches its socket: any change means new events, and a value is an order.
pub type Link = watch::Sender<Option<Disruption>>;

pub struct Session {
    pub id: String,
    pub shard: u32,
    pub shards: u32,
    pub intents: u64,
    pub seq: u64,
    backlog: Queue<String>,
    /// The socket that holds it, or was the last to.
    pub link: Link,
    detached_at: Option<i64>,
}

impl Default for Account {
    fn default() -> Self {
        Self {
            message_content: true,
            server_members: false,
            shards: 1,
            max_concurrency: 1,
            identifies_left: DAILY_IDENTIFIES,
            identifies_reset: next_reset(),
            heartbeat_ms: HEARTBEAT_MS,
            identified: HashMap::new(),
            sessions: Vec::new(),
            limits: Limits::default(),
            commands: Vec::new(),
            commands_created: clock::Window::default(),
            host: String::new(),
        }
    }
}

fn next_reset() -> i64 {
    clock::now() + 86_400_000
}

impl Disruption {
    pub(crate) fn ends_session(self) -> bool {
        matches!(self, Self::Close(4003 | 4004 | 4007 | 4009..=4014) | Self::InvalidSession { resumable: false })
    }
}

impl Account {
    pub fn configure(&mut self, settings: &BotSettings) {
        self.message_content = settings.message_content.unwrap_or(self.message_content);
        self.server_members = settings.server_members.unwrap_or(self.server_members);
        self.shards = settings.shards.unwrap_or(self.shards);
        self.max_concurrency = settings.max_concurrency.unwrap_or(self.max_concurrency);
        self.identifies_left = settings.identifies_left.unwrap_or(self.identifies_left);
        self.heartbeat_ms = settings.heartbeat_ms.unwrap_or(self.heartbeat_ms);
        let mut sessions = std::mem::take(&mut self.sessions);
        sessions.retain(|session| {
            let objection = self.objection(session.shards, session.intents);
            objection.inspect(|&code| session.order(Disruption::Close(code))).is_none()
        });
        self.sessions = sessions;
    }

    /// The close code for a session that the settings do not allow.
    pub fn objection(&self, shards: u32, asked: u64) -> Option<u16> {
        let disabled = intents::GUILD_PRESENCES
            | if self.message_content { 0 } else { intents::MESSAGE_CONTENT }
            | if self.server_members { 0 } else { intents::GUILD_MEMBERS };
        (shards < self.shards).then_some(4011).or((asked & disabled != 0).then_some(4014))
    }

    /// The application flags that show which privileged intents are enabled.
    pub fn flags(&self) -> u32 {
        u32::from(self.message_content) << 19 | u32::from(self.server_members) << 15
    }

    /// Lets time pass: old sessions expire, and the day's identifies fill up.
    pub fn age(&mut self) -> &mut Self {
        let now = clock::now();
        self.sessions.retain(|session| session.detached_at.is_none_or(|at| now < at + SESSION_GRACE_MS));
        if now >= self.identifies_reset {
            (self.identifies_left, self.identifies_reset) = (DAILY_IDENTIFIES, next_reset());
        }
        self
    }

    pub fn open(&mut self, session: Session) {
        let detached =
            self.sessions.iter().enumerate().filter(|(_, it)| !it.is_attached() && it.shard == session.shard);
        if let Some((oldest, _)) = detached.rev().nth(DETACHED_PER_SHARD - 1) {
            self.sessions.remove(oldest);
        }
        self.sessions.push(session);
    }

    pub fn is_connected(&self) -> bool {
        let live = || self.sessions.iter().filter(|session| session.is_attached());
        live().any(|any| (0..any.shards).all(|shard| live().any(|it| (it.shard, it.shards) == (shard, any.shards))))
    }

    pub fn disrupt(&mut self, disruption: Disruption) {
        for session in &mut self.sessions {
            session.order(disruption);
            session.detach();
        }
        self.sessions.retain(|_| !disruption.ends_session());
    }
}

impl Session {
    pub fn new(shard: u32, shards: u32, intents: u64, link: Link) -> Self {
        let id = secret();
        Self { id, shard, shards, intents, seq: 0, backlog: Queue::default(), link, detached_at: None }
    }

    /// Whether events of this guild come here. Those of no guild go to the first shard.
    pub fn covers(&self, guild: Option<i64>) -> bool {
        guild.map_or(0, |id| (id >> 22) % i64::from(self.shards)) == i64::from(self.shard)
    }

    pub fn dispatch(&mut self, event: &str, data: &Value, keep: usize) {
        self.seq += 1;
        let frame = json!({"t": event, "s": self.seq, "op": 0, "d": data}).to_string();
        let bytes = frame.capacity();
        self.backlog.push(frame, bytes, keep.min(MAX_BACKLOG));
        self.link.send_modify(|_| {});
    }

    /// The frames after `seq`, unless some are forgotten or `seq` lies ahead.
    pub fn frames_after(&self, seq: u64) -> Option<impl Iterator<Item = &String>> {
        let count = usize::try_from(self.seq.checked_sub(seq)?).ok()?;
        (count <= self.backlog.len()).then(|| self.backlog.newest(count))
    }

    pub fn order(&self, disruption: Disruption) {
        self.link.send_modify(|order| *order = Some(disruption));
    }

    pub fn detach(&mut self) {
        self.detached_at.get_or_insert_with(clock::now);
    }

    /// Moves the session to another socket, and cuts the one that held it.
    pub fn attach(&mut self, link: &Link) {
        if self.is_attached() {
            self.order(Disruption::Drop);
        }
        (self.link, self.detached_at) = (link.clone(), None);
    }

    pub fn is_attached(&self) -> bool {
        self.detached_at.is_none()
    }
}
