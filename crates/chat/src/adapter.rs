//! What a platform implements.

use std::sync::Arc;

use async_trait::async_trait;
use postern_policy::{Id, LookUp, Platform};
use secrecy::SecretString;
use serde::{Deserialize, Serialize};

use crate::{Address, Batch, Chunk, Finding, Message, Outgoing, PlatformError, SendError, Status, Update};

/// One platform at one origin.
#[async_trait]
pub trait Adapter: Send + Sync {
    /// Checks a token, and looks for settings that would leave the bot deaf.
    async fn inspect(&self, token: &SecretString) -> Result<Inspection, PlatformError>;

    /// A handle on one bot. It does no I/O until it is used.
    fn bot(&self, identity: Identity, token: SecretString) -> Arc<dyn Bot>;
}

/// Both platforms: the real ones, or the sandbox's.
#[derive(Clone)]
pub struct Adapters {
    pub discord: Arc<dyn Adapter>,
    pub telegram: Arc<dyn Adapter>,
}

impl Adapters {
    /// The adapter for `platform`.
    pub fn get(&self, platform: Platform) -> &dyn Adapter {
        match platform {
            Platform::Discord => &*self.discord,
            Platform::Telegram => &*self.telegram,
        }
    }
}

/// Who a bot is on its platform.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    pub id: Id,
    pub username: String,
}

/// What a token turned out to be.
#[derive(Clone, Debug)]
pub struct Inspection {
    pub identity: Identity,
    /// How many connections the platform recommends.
    pub shards: u32,
    /// Whether the bot receives group messages that are not addressed to it.
    pub hears_everything: bool,
    /// A link that adds the bot to a chat.
    pub invite_url: String,
    pub findings: Vec<Finding>,
}

/// One of a bot's connections. A Telegram bot has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub index: u32,
    pub total: u32,
}

/// How updates reach a bot.
#[derive(Clone, Debug)]
pub enum Delivery {
    /// Over a socket or by long polling.
    Pull,
    /// The platform posts them to the server. The connection only keeps the webhook set, and reports on it.
    Push(Webhook),
}

/// Where the platform posts updates, and the secret that it sends with them.
#[derive(Clone, Debug)]
pub struct Webhook {
    pub url: String,
    pub secret: SecretString,
}

/// One bot's side of a platform. Every request keeps to the budgets shared through the cluster.
#[async_trait]
pub trait Bot: Send + Sync {
    /// Starts receiving, from the `cursor` of an earlier [`Batch`] if there is one.
    fn connect(&self, shard: Shard, delivery: Delivery, cursor: Option<String>) -> Box<dyn Connection>;

    /// Reads the body of a webhook call.
    fn read_webhook(&self, body: &str) -> Vec<Update>;

    /// Removes the bot's webhook, whoever set it, and keeps the updates that wait.
    async fn remove_webhook(&self) -> Result<(), PlatformError>;

    /// Renders a model's Markdown as messages that fit, with room left to mark each as a possible repeat.
    fn render(&self, markdown: &str) -> Vec<Chunk>;

    /// Waits until one message may go to `address`, and takes the budget for it.
    async fn reserve(&self, address: &Address);

    /// Makes one attempt, at once, on the budget that [`Bot::reserve`] took. It never pings a group of people.
    async fn send(&self, outgoing: &Outgoing) -> Result<(), SendError>;

    /// Shows that the bot is typing for at least four seconds, if the budget allows it right now.
    async fn show_typing(&self, address: &Address);

    /// Opens a thread on `message`, or finds the one that it has. `None` where the place has no threads.
    async fn open_thread(&self, message: &Message, title: &str) -> Result<Option<Address>, PlatformError>;

    /// Answers a `member-of` or `can-view` look-up about `sender`.
    async fn look_up(&self, look_up: &LookUp, sender: Id) -> Result<bool, PlatformError>;

    /// The sender's standing in `chat`, such as `creator`, `administrator` or `member`.
    async fn sender_status(&self, chat: Id, sender: Id) -> Result<String, PlatformError>;

    /// The roles that the sender has in `chat` now: none if they left, or if the platform has no roles.
    async fn roles(&self, chat: Id, sender: Id) -> Result<Vec<Id>, PlatformError>;

    /// Fetches what others wrote at `address` since a time in Unix milliseconds, oldest first.
    async fn missed(&self, address: &Address, since: i64) -> Result<Vec<Message>, PlatformError>;
}

/// What a connection has to say.
#[derive(Clone, Debug)]
pub enum Signal {
    Batch(Batch),
    /// The status or the latency changed.
    Status(Status),
    /// The platform will not replay what happened since this time, in Unix milliseconds.
    /// It comes before any cursor of the new session, and once the new session knows its chats.
    Gap {
        since: i64,
        channels: Vec<(Id, Address)>,
    },
    /// The platform wants this many shards, and refuses fewer.
    Reshard(u32),
}

/// A stream of updates that reconnects by itself, with back-off. Dropping it leaves the session resumable.
#[async_trait]
pub trait Connection: Send {
    /// Waits for the next signal. Calling it confirms the last batch to the platform, so store that first.
    /// After a status that [is fatal](crate::State::is_fatal) it never returns. It is cancelled only before `close` or a drop.
    async fn next(&mut self) -> Signal;

    /// Lets go promptly, so that another worker can resume. It confirms nothing.
    async fn close(self: Box<Self>);
}
