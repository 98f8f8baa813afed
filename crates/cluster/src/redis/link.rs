//! Keeps the connections to Redis. Callers never connect, so none waits on a server that is known to be away.

use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use parking_lot::Mutex;
use redis::aio::{MultiplexedConnection, PubSub, PubSubSink};
use redis::{AsyncConnectionConfig, Client, RedisError, RedisResult};
use serde::{Deserialize, Serialize};
use tokio::sync::broadcast;
use tokio::time::{sleep, timeout};

use super::budgets;
use super::memory::Memory;
use crate::notice::BACKLOG;
use crate::{ClusterError, Notice};

const PATIENCE: Duration = Duration::from_secs(2);
const HEARTBEAT: Duration = Duration::from_millis(500);
const RECONNECT: Duration = Duration::from_millis(250);

/// What processes tell each other.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Message {
    Notice(Notice),
    Pause { key: String, duration: Duration },
}

pub(super) struct Link {
    pub(super) memory: Mutex<Memory>,
    pub(super) notices: broadcast::Sender<Notice>,
    client: Client,
    connection: Mutex<Result<MultiplexedConnection, ClusterError>>,
    /// Marks this process's messages, which it has already acted on.
    id: u64,
}

impl Link {
    pub(super) fn new(client: Client) -> Self {
        Self {
            memory: Mutex::default(),
            notices: broadcast::Sender::new(BACKLOG),
            client,
            connection: Mutex::new(Err(ClusterError("not connected yet".to_owned()))),
            id: rand::random(),
        }
    }

    /// Uses the connection if there is one. Any failure gives it up.
    pub(super) async fn run<T, F: Future<Output = RedisResult<T>>>(
        &self,
        command: impl FnOnce(MultiplexedConnection) -> F,
    ) -> Result<T, ClusterError> {
        let connection = self.connection.lock().clone()?;
        command(connection).await.map_err(|error| self.lose(&error))
    }

    pub(super) async fn tell(&self, redis: &mut MultiplexedConnection, message: Message) -> RedisResult<()> {
        let payload = serde_json::to_string(&(self.id, message)).map_err(io::Error::from)?;
        redis::cmd("PUBLISH").arg(self.channel()).arg(payload).query_async(redis).await
    }

    /// Tells the other processes too, so that the pause outlives Redis's data.
    pub(super) async fn pause(
        &self,
        redis: &mut MultiplexedConnection,
        key: &str,
        duration: Duration,
    ) -> RedisResult<()> {
        budgets::pause(redis, key, duration).await?;
        self.tell(redis, Message::Pause { key: key.to_owned(), duration }).await
    }

    pub(super) async fn dial(&self) -> RedisResult<MultiplexedConnection> {
        let config =
            AsyncConnectionConfig::new().set_connection_timeout(Some(PATIENCE)).set_response_timeout(Some(PATIENCE));
        self.client.get_multiplexed_async_connection_with_config(&config).await
    }

    /// Connects, and gives Redis what it missed before anyone relies on it.
    pub(super) async fn open(&self) -> RedisResult<PubSub> {
        let mut redis = self.dial().await?;
        let mut pubsub = in_time(self.client.get_async_pubsub()).await?;
        in_time(pubsub.subscribe(self.channel())).await?;
        self.check_in(&mut redis).await?;
        *self.connection.lock() = Ok(redis.clone());
        // Read only now: a pause that begins later finds the connection itself.
        let paused: Vec<_> = self.memory.lock().known.in_use().filter(|used| !used.paused_for.is_zero()).collect();
        for used in paused {
            self.pause(&mut redis, &used.key, used.paused_for).await?;
        }
        tracing::info!("connected to Redis");
        Ok(pubsub)
    }

    /// Listens and reconnects for ever, starting from the first attempt's result.
    pub(super) async fn keep(self: Arc<Self>, mut opened: RedisResult<PubSub>) {
        loop {
            let Err(error) = match opened {
                Ok(pubsub) => self.listen(pubsub).await,
                Err(error) => Err(error),
            };
            self.lose(&error);
            sleep(RECONNECT).await;
            opened = self.open().await;
        }
    }

    async fn listen(&self, pubsub: PubSub) -> RedisResult<Infallible> {
        let (sink, messages) = pubsub.split();
        tokio::select! {
            failure = self.watch(sink) => failure,
            () = messages.for_each(|message| async move { self.hear(message.get_payload_bytes()) }) => Err(closed()),
        }
    }

    /// Finds out about a connection that went silent without closing.
    async fn watch(&self, mut subscription: PubSubSink) -> RedisResult<Infallible> {
        loop {
            sleep(HEARTBEAT).await;
            let mut redis = self.connection.lock().clone().map_err(|_| closed())?;
            self.check_in(&mut redis).await?;
            in_time(subscription.ping::<()>()).await?;
        }
    }

    /// Writes, since a replica or a full server still answers a ping, and deletes the counters that are too low.
    async fn check_in(&self, redis: &mut MultiplexedConnection) -> RedisResult<()> {
        let too_low = std::mem::take(&mut self.memory.lock().too_low);
        let mut commands = redis::pipe();
        commands.set_ex("postern:writable", 1, 60);
        for key in &too_low {
            commands.del(super::counter_key(key));
        }
        commands.exec_async(redis).await.inspect_err(|_| self.memory.lock().too_low.extend(too_low))
    }

    fn hear(&self, payload: &[u8]) {
        match serde_json::from_slice::<(u64, Message)>(payload) {
            Ok((sender, _)) if sender == self.id => {}
            Ok((_, Message::Notice(notice))) => drop(self.notices.send(notice)),
            Ok((_, Message::Pause { key, duration })) => self.memory.lock().known.pause(&key, duration),
            Err(error) => tracing::debug!(%error, "ignored a message that another release may have sent"),
        }
    }

    fn lose(&self, cause: &RedisError) -> ClusterError {
        let error = ClusterError(cause.to_string());
        if std::mem::replace(&mut *self.connection.lock(), Err(error.clone())).is_ok() {
            tracing::warn!(%cause, "lost Redis: budgets are halved and locks wait until it is back");
        }
        error
    }

    /// Unlike keys, channels are shared by all of a server's databases.
    fn channel(&self) -> String {
        format!("postern:messages:{}", self.client.get_connection_info().redis_settings().db())
    }
}

async fn in_time<T>(command: impl Future<Output = RedisResult<T>>) -> RedisResult<T> {
    timeout(PATIENCE, command).await.map_err(io::Error::from)?
}

fn closed() -> RedisError {
    io::Error::new(io::ErrorKind::ConnectionAborted, "the connection closed").into()
}
