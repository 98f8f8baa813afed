//! One socket, from its opening to its end.
//!
//! The gateway libraries reconnect out of sight, and beat only while events are taken from them. So this speaks the
//! few opcodes itself.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use postern_chat::kit::LARGEST_ANSWER;
use serde::{Deserialize, Serialize};
use serde_json::{json, value::RawValue};
use serenity::constants::{GATEWAY_VERSION, Opcode};
use tokio::{
    net::TcpStream,
    time::{Instant, sleep_until, timeout},
};
use tokio_websockets::{ClientBuilder, Connector, Error, Limits, MaybeTlsStream, Message, WebSocketStream};
use url::Url;

const OPEN_TIMEOUT: Duration = Duration::from_secs(15);
const WRITE_TIMEOUT: Duration = Duration::from_secs(10);
const CLOSE_TIMEOUT: Duration = Duration::from_millis(250);
/// Any code but 1000 and 1001 leaves the session resumable.
const RESUMABLE_CLOSE: u16 = 4000;
const SHORTEST_HEARTBEAT: Duration = Duration::from_millis(20);

/// Why a socket is of no more use.
pub(super) enum End {
    /// It never opened.
    Unreachable(String),
    Closed(u16),
    Dropped,
    Silent,
    /// A frame was past the limit. A resume would bring it again.
    Oversized,
    /// Discord asks for a new socket.
    Reconnect,
    InvalidSession {
        resumable: bool,
    },
}

/// What a socket brings, besides what it deals with itself.
pub(super) enum Incoming {
    Dispatch {
        name: String,
        sequence: Option<u64>,
        data: Box<RawValue>,
    },
    /// A heartbeat's round trip.
    Latency(Duration),
}

#[derive(Deserialize)]
struct Frame {
    op: Opcode,
    s: Option<u64>,
    t: Option<String>,
    d: Option<Box<RawValue>>,
}

#[derive(Deserialize)]
struct Hello {
    heartbeat_interval: u32,
}

pub(super) struct Socket {
    stream: WebSocketStream<MaybeTlsStream<TcpStream>>,
    pub url: String,
    /// The last sequence number read, which heartbeats carry.
    pub sequence: Option<u64>,
    interval: Duration,
    next_beat: Instant,
    /// When the heartbeat that is still to be acknowledged was sent.
    unacknowledged: Option<Instant>,
    /// Whether anything came since the last heartbeat. An acknowledgement can wait behind a backlog of events.
    is_alive: bool,
}

impl Socket {
    /// Connects, and waits for Discord's hello.
    pub(super) async fn open(url: &str, tls: &Connector) -> Result<Self, End> {
        let unreachable = |error: &dyn std::error::Error| End::Unreachable(error.to_string());
        let mut url = Url::parse(url).map_err(|error| unreachable(&error))?;
        url.set_query(Some(&format!("v={GATEWAY_VERSION}&encoding=json")));
        let client = ClientBuilder::new().uri(url.as_str()).map_err(|error| unreachable(&error))?.connector(tls);
        let client = client.limits(Limits::default().max_payload_len(Some(LARGEST_ANSWER)));
        let connected = timeout(OPEN_TIMEOUT, client.connect()).await.map_err(|error| unreachable(&error))?;
        let (mut stream, _) = connected.map_err(|error| unreachable(&error))?;

        let frame = timeout(OPEN_TIMEOUT, read(&mut stream)).await.map_err(|_| End::Silent)??;
        let hello = frame.d.and_then(|data| serde_json::from_str::<Hello>(data.get()).ok()).ok_or(End::Dropped)?;
        let interval = Duration::from_millis(hello.heartbeat_interval.into()).max(SHORTEST_HEARTBEAT);
        let next_beat = Instant::now() + interval.mul_f64(rand::random());
        Ok(Self { stream, url: url.into(), sequence: None, interval, next_beat, unacknowledged: None, is_alive: true })
    }

    pub(super) async fn send(&mut self, op: Opcode, data: impl Serialize) -> Result<(), End> {
        let frame = Message::text(json!({"op": op, "d": data}).to_string());
        timeout(WRITE_TIMEOUT, self.stream.send(frame)).await.map_err(|_| End::Silent)?.map_err(|_| End::Dropped)
    }

    /// Waits for what comes next, beating meanwhile.
    pub(super) async fn next(&mut self) -> Result<Incoming, End> {
        loop {
            if Instant::now() >= self.next_beat && self.is_alive {
                self.beat().await?;
            }
            // Reading comes first: after a stall, the acknowledgement may be there already.
            let frame = tokio::select! {
                biased;
                frame = read(&mut self.stream) => frame?,
                () = sleep_until(self.next_beat) => if self.is_alive { continue } else { return Err(End::Silent) },
            };
            self.is_alive = true;
            match (frame.op, frame.t) {
                (Opcode::Dispatch, Some(name)) => {
                    self.sequence = frame.s.or(self.sequence);
                    return Ok(Incoming::Dispatch { name, sequence: frame.s, data: frame.d.unwrap_or_default() });
                }
                (Opcode::HeartbeatAck, _) if let Some(sent) = self.unacknowledged.take() => {
                    return Ok(Incoming::Latency(sent.elapsed()));
                }
                (Opcode::Heartbeat, _) => self.beat().await?,
                (Opcode::Reconnect, _) => return Err(End::Reconnect),
                (Opcode::InvalidSession, _) => {
                    return Err(End::InvalidSession { resumable: frame.d.is_some_and(|data| data.get() == "true") });
                }
                _ => {}
            }
        }
    }

    /// Beats, and reads nothing, until `task` is done.
    pub(super) async fn beat_during<T>(&mut self, task: impl Future<Output = T>) -> Result<T, End> {
        tokio::pin!(task);
        loop {
            tokio::select! {
                biased;
                done = &mut task => return Ok(done),
                () = sleep_until(self.next_beat) => self.beat().await?,
            }
        }
    }

    /// Closes it so that the session can be resumed.
    pub(super) async fn close(mut self) {
        let goodbye = async {
            if self.stream.send(Message::close(RESUMABLE_CLOSE.try_into().ok(), "")).await.is_ok() {
                while read(&mut self.stream).await.is_ok() {}
            }
        };
        timeout(CLOSE_TIMEOUT, goodbye).await.ok();
    }

    async fn beat(&mut self) -> Result<(), End> {
        self.unacknowledged = Some(Instant::now());
        self.next_beat = Instant::now() + self.interval;
        self.is_alive = false;
        self.send(Opcode::Heartbeat, self.sequence).await
    }
}

async fn read(stream: &mut WebSocketStream<MaybeTlsStream<TcpStream>>) -> Result<Frame, End> {
    while let Some(message) = stream.next().await {
        let message = message.map_err(|error| match error {
            Error::PayloadTooLong { .. } => End::Oversized,
            _ => End::Dropped,
        })?;
        if let Some((code, _)) = message.as_close() {
            return Err(End::Closed(code.into()));
        }
        if let Some(frame) = message.as_text().and_then(|text| serde_json::from_str(text).ok()) {
            return Ok(frame);
        }
    }
    Err(End::Dropped)
}
