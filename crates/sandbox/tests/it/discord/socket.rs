//! A bare gateway client.

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio_websockets::{ClientBuilder, MaybeTlsStream, Message, WebSocketStream};

use crate::rig::{Rig, soon, with};

pub const GUILDS: u64 = 1;
pub const MESSAGES: u64 = GUILDS | 1 << 9 | 1 << 12;
pub const CONTENT: u64 = MESSAGES | 1 << 15;

pub struct Socket {
    stream: WebSocketStream<MaybeTlsStream<TcpStream>>,
    pub hello: Value,
    pub ready: Value,
    /// The last sequence number seen.
    pub seq: u64,
}

impl Socket {
    pub async fn dial(url: &str) -> Self {
        let (stream, _) = ClientBuilder::new().uri(url).unwrap().connect().await.unwrap();
        Self { stream, hello: Value::Null, ready: Value::Null, seq: 0 }
    }

    async fn greeted(url: &Value) -> Self {
        let mut socket = Self::dial(&format!("{}/?v=10&encoding=json", url.as_str().unwrap())).await;
        socket.hello = socket.expect(10).await;
        socket
    }

    pub async fn open(rig: &Rig) -> Self {
        Self::greeted(&rig.get("gateway/bot").await.ok()["url"]).await
    }

    /// Identifies, with `more` in place of the usual fields.
    pub async fn identify(&mut self, rig: &Rig, more: Value) {
        let usual = json!({"token": rig.token("discord"), "intents": CONTENT, "properties": {"os": "linux"}});
        self.send(2, with(usual, more)).await;
    }

    pub async fn identifying(rig: &Rig, more: Value) -> Self {
        let mut socket = Self::open(rig).await;
        socket.identify(rig, more).await;
        socket
    }

    /// A session that has been told of its guilds.
    pub async fn session_with(rig: &Rig, more: Value) -> Self {
        let mut socket = Self::identifying(rig, more).await;
        socket.ready = socket.event("READY").await;
        for _ in 0..socket.ready["guilds"].as_array().unwrap().len() {
            socket.event("GUILD_CREATE").await;
        }
        socket
    }

    pub async fn session(rig: &Rig) -> Self {
        Self::session_with(rig, json!({})).await
    }

    /// A new socket that asks to go on with this one's session.
    pub async fn resuming(&self, rig: &Rig) -> Self {
        self.resuming_at(rig, &self.ready["resume_gateway_url"]).await
    }

    pub async fn resuming_at(&self, rig: &Rig, url: &Value) -> Self {
        let mut socket = Self { ready: self.ready.clone(), seq: self.seq, ..Self::greeted(url).await };
        let resume = json!({"token": rig.token("discord"), "session_id": self.ready["session_id"], "seq": self.seq});
        socket.send(6, resume).await;
        socket
    }

    pub async fn send(&mut self, op: u8, data: Value) {
        self.send_text(json!({"op": op, "d": data}).to_string()).await;
    }

    pub async fn send_text(&mut self, text: String) {
        self.stream.send(Message::text(text)).await.unwrap();
    }

    pub async fn send_close(&mut self, code: u16) {
        self.stream.send(Message::close(Some(code.try_into().unwrap()), "")).await.unwrap();
    }

    /// Closes, and waits until the other side has too.
    pub async fn close(&mut self, code: u16) {
        self.send_close(code).await;
        while self.next().await.is_ok() {}
    }

    /// The next frame, or the code that the socket ended with.
    pub async fn next(&mut self) -> Result<Value, Option<u16>> {
        let Some(Ok(message)) = soon(self.stream.next()).await else { return Err(None) };
        match message.as_close() {
            Some((code, _)) => Err(Some(code.into())),
            None => Ok(serde_json::from_str(message.as_text().unwrap()).unwrap()),
        }
    }

    pub async fn expect(&mut self, op: u8) -> Value {
        let mut frame = self.next().await.unwrap();
        assert_eq!(frame["op"], op, "{frame}");
        frame["d"].take()
    }

    /// The next frame's data. It must be this event, and follow the last without a gap.
    pub async fn event(&mut self, name: &str) -> Value {
        let mut frame = self.next().await.unwrap();
        self.seq += 1;
        assert_eq!((&frame["t"], &frame["s"]), (&json!(name), &json!(self.seq)), "{frame}");
        frame["d"].take()
    }

    pub async fn message(&mut self) -> Value {
        self.event("MESSAGE_CREATE").await
    }
}
