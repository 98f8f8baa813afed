use futures_util::{SinkExt, StreamExt};
use postern_test_services::{Canned, Http};
use serde_json::{Value, json};
use tokio::{
    io::AsyncWriteExt,
    net::{TcpListener, TcpStream},
};
use tokio_websockets::{Message, ServerBuilder, WebSocketStream};

use crate::rig::{Feed, bot_at, soon, with};

/// A gateway that a test speaks for, frame by frame. Its REST API knows only the gateway's address.
pub struct Peer {
    socket: WebSocketStream<TcpStream>,
    sequence: u64,
}

impl Peer {
    pub async fn start(heartbeat_ms: u32) -> (Self, Feed, TcpListener) {
        Self::open(heartbeat_ms, Canned::new(404, ""), false).await
    }

    /// Gives this reply to every request after those that a new session makes. After a gap, guild 1 is still to arrive.
    pub async fn open(heartbeat_ms: u32, reply: Canned, after_gap: bool) -> (Self, Feed, TcpListener) {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let gateway = json!({"url": format!("ws://{}", listener.local_addr().unwrap())});
        let rest = Http::start([Canned::new(200, gateway), Canned::new(404, ""), reply]);
        let cursor = json!({"origin": format!("{}/", rest.url()), "bot": "42", "shard": [0, 1], "seen": 1});
        let feed = Feed::new(&*bot_at(&rest.url()), after_gap.then(|| cursor.to_string()));
        let mut peer = Self { socket: accept(&listener).await, sequence: 0 };
        peer.send(json!({"op": 10, "d": {"heartbeat_interval": heartbeat_ms}})).await;
        assert_eq!(peer.expect(2).await["token"], "42:s3cret");
        peer.dispatch("READY", json!({"session_id": "s", "guilds": [{"id": "1", "unavailable": true}]})).await;
        (peer, feed, listener)
    }

    pub async fn send(&mut self, frame: Value) {
        self.socket.send(Message::text(frame.to_string())).await.unwrap();
    }

    /// Sends the head of a text frame of this length, and none of its text.
    pub async fn announce(&mut self, length: u64) {
        self.socket.get_mut().write_all(&[&[0x81, 127], &length.to_be_bytes()[..]].concat()).await.unwrap();
    }

    pub async fn dispatch(&mut self, name: &str, data: Value) {
        self.sequence += 1;
        self.send(json!({"op": 0, "t": name, "s": self.sequence, "d": data})).await;
    }

    pub async fn say(&mut self, fields: Value) {
        let message = json!({"id": (self.sequence + 1).to_string(), "channel_id": "2", "author": {"id": "7"}});
        self.dispatch("MESSAGE_CREATE", with(message, &fields)).await;
    }

    /// Sends `/talk` from a DM, unless the fields say otherwise.
    pub async fn interact(&mut self, fields: Value) {
        let interaction = json!({
            "id": "6", "application_id": "43", "type": 2, "token": "t0k3n", "channel_id": "2", "user": {"id": "7"},
            "data": {"name": "talk"},
        });
        self.dispatch("INTERACTION_CREATE", with(interaction, &fields)).await;
    }

    pub async fn expect(&mut self, op: u8) -> Value {
        loop {
            let message = soon(self.socket.next()).await.unwrap().unwrap();
            let frame: Value = serde_json::from_str(message.as_text().unwrap()).unwrap();
            if frame["op"] == op {
                return frame["d"].clone();
            }
        }
    }
}

pub async fn accept(listener: &TcpListener) -> WebSocketStream<TcpStream> {
    ServerBuilder::new().accept(soon(listener.accept()).await.unwrap().0).await.unwrap().1
}

pub fn guild() -> Value {
    json!({"id": "1", "channels": [{"id": "2", "type": 0}]})
}
