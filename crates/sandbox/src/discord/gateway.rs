//! One gateway socket.

use std::time::Duration;

use actix_web::{HttpRequest, HttpResponse, rt, web};
use actix_ws::{CloseCode, Message, MessageStream};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep_until};

use super::{
    account::{Account, HEARTBEAT_MS, Link, Session},
    handshake::{self, Identify, Resume},
    presence,
};
use crate::{
    Disruption::{self, Close},
    Event, Platform, Target,
    clock::Window,
    exchange::host,
    json::{self, from_form},
    registry::Bearer,
    server::Shared,
};

const MAX_FRAME_BYTES: usize = 4096;
const FRAMES_PER_MINUTE: usize = 120;
/// How late a heartbeat may be. It is generous, so that a starved client is not taken for a dead one.
const HEARTBEAT_GRACE: Duration = Duration::from_secs(60);

/// Where to identify (`gateway`) or to resume (`resume`).
/// Hello comes before the bot is known, so an unusual heartbeat interval travels in the URL.
pub fn url(host: &str, door: &str, heartbeat_ms: u32) -> String {
    let interval = if heartbeat_ms == HEARTBEAT_MS { String::new() } else { format!("/{heartbeat_ms}") };
    format!("ws://{host}/{door}{interval}")
}

#[derive(Deserialize)]
pub struct Entrance {
    door: String,
    heartbeat: Option<u32>,
}

pub async fn connect(
    shared: web::Data<Shared>,
    entrance: web::Path<Entrance>,
    request: HttpRequest,
    body: web::Payload,
) -> actix_web::Result<HttpResponse> {
    let query = from_form(request.query_string().as_bytes(), &[]);
    if query.get("compress").is_some() {
        return Ok(HttpResponse::BadRequest().body("the sandbox does not compress"));
    }
    let (response, sink, stream) = actix_ws::handle(&request, body)?;
    let supported = json::integer(&query, "/v") == Some(10) && matches!(json::text(&query, "/encoding"), "json" | "");
    let socket = Socket {
        shared,
        sink,
        host: host(&request),
        at_resume_url: entrance.door == "resume",
        heartbeat_ms: entrance.heartbeat.unwrap_or(HEARTBEAT_MS),
        last_heartbeat: Instant::now(),
        frames: Window::default(),
        link: Link::default(),
        bearer: None,
        sent: 0,
        zombie: false,
    };
    rt::spawn(socket.run(stream, supported));
    Ok(response)
}

struct Socket {
    shared: web::Data<Shared>,
    sink: actix_ws::Session,
    host: String,
    at_resume_url: bool,
    heartbeat_ms: u32,
    last_heartbeat: Instant,
    frames: Window,
    link: Link,
    bearer: Option<Bearer>,
    /// The sequence number of the last event sent.
    sent: u64,
    zombie: bool,
}

#[derive(Deserialize)]
struct Frame {
    op: u8,
    #[serde(default)]
    d: Value,
}

/// How a socket ended.
struct End {
    code: Option<u16>,
    by_bot: bool,
}

impl Socket {
    async fn run(mut self, mut stream: MessageStream, supported: bool) {
        let end = if supported { self.converse(&mut stream).await } else { End { code: Some(4012), by_bot: false } };
        if let Some(Bearer { world, user, .. }) = &self.bearer {
            // A client that closes normally gives its session up, even one that it was told to resume.
            self.release(end.by_bot && matches!(end.code, Some(1000 | 1001)));
            world.lock().note(Event::Closed { bot: user.name.clone(), code: end.code, by_bot: end.by_bot });
        }
        if let Some(code) = end.code {
            drop(self.sink.close(Some(CloseCode::from(code).into())).await);
        }
    }

    async fn converse(&mut self, stream: &mut MessageStream) -> End {
        let mut orders = self.link.subscribe();
        self.send(10, json!({"heartbeat_interval": self.heartbeat_ms})).await;
        loop {
            let deadline = self.last_heartbeat + Duration::from_millis(self.heartbeat_ms.into()) + HEARTBEAT_GRACE;
            let step = tokio::select! {
                biased;
                _ = orders.changed() => match self.take_order() {
                    Some(order) => Err(order),
                    None => self.flush().await,
                },
                message = stream.recv() => match message {
                    Some(Ok(Message::Close(reason))) => return End { code: reason.map(|it| it.code.into()), by_bot: true },
                    None | Some(Err(actix_ws::ProtocolError::Io(_))) => return End { code: None, by_bot: true },
                    _ if self.zombie => Ok(()),
                    Some(Ok(Message::Text(text))) => self.receive(&text).await,
                    Some(Ok(Message::Ping(bytes))) => self.sink.pong(&bytes).await.map_err(|_| Disruption::Drop),
                    Some(Ok(Message::Pong(_))) => Ok(()),
                    Some(_) => Err(Close(4002)),
                },
                () = sleep_until(deadline) => Err(if self.zombie { Disruption::Drop } else { Close(4009) }),
            };
            let Err(disruption) = step else { continue };
            self.release(disruption.ends_session());
            match disruption {
                Close(code) => return End { code: Some(code), by_bot: false },
                Disruption::Drop | Disruption::RestartUpdateIds => return End { code: None, by_bot: false },
                Disruption::Zombie => self.zombie = true,
                Disruption::Reconnect => self.send(7, Value::Null).await,
                Disruption::InvalidSession { resumable } => self.send(9, resumable.into()).await,
            }
        }
    }

    fn take_order(&self) -> Option<Disruption> {
        let mut order = None;
        self.link.send_if_modified(|pending| {
            order = pending.take();
            false
        });
        order
    }

    /// A failure to send shows on the receiving side.
    async fn send(&mut self, op: u8, data: Value) {
        drop(self.sink.text(json!({"t": null, "s": null, "op": op, "d": data}).to_string()).await);
    }

    /// Runs `action` on the session that this socket holds, or was the last to hold.
    fn with_session<T>(&self, action: impl FnOnce(&mut Account, usize) -> Option<T>) -> Option<T> {
        let Bearer { world, user, .. } = self.bearer.as_ref()?;
        let mut state = world.lock();
        let account = state.discord_account(user);
        let index = account.sessions.iter().rposition(|session| session.link.same_channel(&self.link))?;
        action(account, index)
    }

    fn release(&self, end_session: bool) {
        self.with_session(|account, index| {
            account.sessions.get_mut(index)?.detach();
            end_session.then(|| account.sessions.remove(index))
        });
    }

    fn attached<T>(&self, read: impl FnOnce(&Session) -> T) -> Option<T> {
        self.with_session(|account, index| account.sessions.get(index).filter(|it| it.is_attached()).map(read))
    }

    async fn flush(&mut self) -> Result<(), Disruption> {
        let unsent = self.attached(|session| Some(session.frames_after(self.sent)?.cloned().collect::<Vec<_>>()));
        // A client that reads too slowly for the backlog has lost its session.
        for frame in unsent.unwrap_or(Some(Vec::new())).ok_or(Close(4009))? {
            self.sent += 1;
            self.sink.text(frame).await.map_err(|_| Disruption::Drop)?;
        }
        Ok(())
    }

    async fn receive(&mut self, text: &str) -> Result<(), Disruption> {
        if self.frames.wait(FRAMES_PER_MINUTE, 60_000) > 0 {
            return Err(Close(4008));
        }
        let frame: Frame =
            serde_json::from_str(text).ok().filter(|_| text.len() <= MAX_FRAME_BYTES).ok_or(Close(4002))?;
        // A test that asks for a fast heartbeat should not run into the limit by that alone.
        if frame.op != 1 || self.heartbeat_ms == HEARTBEAT_MS {
            self.frames.count();
        }
        match (frame.op, self.attached(|_| ()).is_some()) {
            (1, _) => self.heartbeat(&frame.d).await,
            (2 | 6, true) => Err(Close(4005)),
            (2, false) => self.identify(&frame.d),
            (6, false) => self.resume(&frame.d),
            (3, true) => self.bearer.as_ref().and_then(|bearer| presence::update(bearer, &frame.d)).ok_or(Close(4002)),
            (3 | 4 | 8 | 31, attached) => attached.then_some(()).ok_or(Close(4003)),
            _ => Err(Close(4001)),
        }
    }

    async fn heartbeat(&mut self, data: &Value) -> Result<(), Disruption> {
        parse::<Option<u64>>(data)?;
        if let Some(Bearer { world, user, .. }) = &self.bearer {
            handshake::injected(&mut world.lock(), user, &[Target::Heartbeat])?;
        }
        self.last_heartbeat = Instant::now();
        self.send(11, Value::Null).await;
        Ok(())
    }

    fn authenticate(&mut self, data: &Value) -> Result<Bearer, Disruption> {
        let token = json::text(data, "/token");
        let bearer = self.shared.worlds.bearer(Platform::Discord, token.strip_prefix("Bot ").unwrap_or(token));
        self.bearer = bearer.map_err(|_| Close(4000))?.filter(|bearer| bearer.user.is_bot());
        self.bearer.clone().ok_or(Close(4004))
    }

    fn identify(&mut self, data: &Value) -> Result<(), Disruption> {
        let (identify, bearer) = (parse::<Identify>(data)?, self.authenticate(data)?);
        let state = &mut *bearer.world.lock();
        state.discord_account(&bearer.user).host.clone_from(&self.host);
        let resume_url = url(&self.host, "resume", state.discord_account(&bearer.user).heartbeat_ms);
        let outcome = match bearer.is_revoked(state) {
            true => Err(Close(4004)),
            false => identify.start(state, &bearer.user, &self.link, &resume_url),
        };
        state.note(identify.event(&bearer.user, outcome.is_ok()));
        self.sent = 0;
        outcome
    }

    fn resume(&mut self, data: &Value) -> Result<(), Disruption> {
        let (resume, bearer) = (parse::<Resume>(data)?, self.authenticate(data)?);
        let state = &mut *bearer.world.lock();
        let outcome = match bearer.is_revoked(state) {
            true => Err(Close(4004)),
            false => resume.take_over(state, &bearer.user, &self.link, self.at_resume_url),
        };
        state.note(Event::Resume { bot: bearer.user.name.clone(), from: resume.seq, accepted: outcome.is_ok() });
        self.sent = resume.seq;
        outcome
    }
}

fn parse<T: DeserializeOwned>(data: &Value) -> Result<T, Disruption> {
    T::deserialize(data).map_err(|_| Close(4002))
}
