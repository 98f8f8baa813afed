//! What a platform implements.

use std::sync::Arc;

use async_trait::async_trait;
use postern_policy::{Id, LookUp, Platform};
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    Acknowledgement, Address, Attachment, Batch, Button, ChatInfo, Chunk, Finding, Handle, MenuItem, MenuScope,
    Message, Outgoing, PlatformError, Press, PressReply, Preview, SendError, Status, Update, Whisper,
    tools::{Act, ActionError, Plan, Requester, Run},
};

/// What an adapter answers for something that its platform lacks.
const LACKING: &str = "this platform has no such thing";

/// One platform at one origin.
#[async_trait]
pub trait Adapter: Send + Sync {
    /// Checks a token, and looks for settings that would leave the bot deaf.
    async fn inspect(&self, token: &SecretString) -> Result<Inspection, PlatformError>;

    /// A link that adds a bot to a chat with just the permissions that chatting and these capabilities need.
    /// `None` where a link asks for no permissions.
    fn install_link(&self, _invite_url: &str, _capabilities: &[&str], _opens_threads: bool) -> Option<String> {
        None
    }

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

impl Shard {
    /// Whether a Discord guild's events come over it. The 22 bits below a snowflake's time don't count.
    pub fn holds(self, guild: u64) -> bool {
        (guild >> 22).checked_rem(self.total.into()) == Some(self.index.into())
    }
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

    /// The newest messages that others wrote in a channel, oldest first, each with its time in `event.at`.
    async fn past(&self, _channel: Id, _most: usize) -> Result<Vec<Message>, PlatformError> {
        Err(PlatformError::Refused(LACKING.to_owned()))
    }

    /// Sends as [`Bot::send`] does, with buttons, and gives the message's id if the platform named it.
    async fn post(&self, outgoing: &Outgoing, _buttons: &[Button]) -> Result<Option<String>, SendError> {
        self.send(outgoing).await.map(|()| None)
    }

    /// Gives one of the bot's messages this text and just these buttons: one attempt, on the budget that
    /// [`Bot::reserve`] took. It pings nobody, and an edit that changes nothing succeeds.
    async fn edit(&self, _outgoing: &Outgoing, _message: &str, _buttons: &[Button]) -> Result<(), SendError> {
        Err(SendError::Refused(LACKING.to_owned()))
    }

    /// Shows an unfinished answer, only if that leaves budget for the finished one right now. It gives the id of
    /// the message that holds it; a draft is no message.
    async fn preview(&self, _preview: &Preview) -> Option<String> {
        None
    }

    /// The address of a person's DM, a Discord channel or a Telegram group.
    async fn address_of(&self, _place: Id) -> Result<Address, PlatformError> {
        Err(PlatformError::Refused(LACKING.to_owned()))
    }

    /// Answers a press, once and at once: Discord allows three seconds.
    async fn answer_press(&self, _press: &Press, _reply: &PressReply) -> Result<(), PlatformError> {
        Err(PlatformError::Refused(LACKING.to_owned()))
    }

    /// Gives a native command or an autocomplete its first answer. One that has it already is no error;
    /// one that came too late is [`PlatformError::Refused`].
    async fn acknowledge(&self, _handle: &Handle, _answer: &Acknowledgement) -> Result<(), PlatformError> {
        Err(PlatformError::Refused(LACKING.to_owned()))
    }

    /// Makes one attempt to reply to one person, and waits for its own budget. It goes through their command while
    /// that lasts, or as an ephemeral message. Failing that, a private reply goes to their DM, and any other to
    /// its address. It gives a name for the message, by which a later whisper `replaces` it.
    async fn whisper(
        &self,
        _outgoing: &Outgoing,
        _to: &Whisper,
        _replaces: Option<&str>,
        _buttons: &[Button],
    ) -> Result<Option<String>, SendError> {
        Err(SendError::Refused(LACKING.to_owned()))
    }

    /// Sets the menu of one scope, unless the platform shows that it has just this one. An empty menu removes it.
    async fn set_menu(&self, _scope: MenuScope, _items: &[MenuItem]) -> Result<(), PlatformError> {
        Err(PlatformError::Refused(LACKING.to_owned()))
    }

    /// Fills in a chat's size and who added the bot, where they are missing and the platform tells.
    async fn complete(&self, _chat: &mut ChatInfo) {}

    /// Leaves a guild or group. One that the bot has left already is no error.
    async fn leave(&self, _chat: Id) -> Result<(), PlatformError> {
        Err(PlatformError::Refused(LACKING.to_owned()))
    }

    /// The ids and user names of a guild's members whose name starts with `start`. Telegram can't be asked.
    async fn members_named(&self, _chat: Id, _start: &str) -> Result<Vec<(Id, String)>, PlatformError> {
        Ok(Vec::new())
    }

    /// The ids and names of a guild's roles, without the one that everyone has. Telegram has no roles.
    async fn role_names(&self, _guild: Id) -> Result<Vec<(Id, String)>, PlatformError> {
        Ok(Vec::new())
    }

    /// Who has connected the bot to this business chat, asked afresh. `None` if it may not reply there now.
    async fn business_owner(&self, _address: &Address) -> Result<Option<Id>, PlatformError> {
        Ok(None)
    }

    /// The token of a bot that this one manages.
    async fn managed_token(&self, _bot: Id) -> Result<SecretString, PlatformError> {
        Err(PlatformError::Refused(LACKING.to_owned()))
    }

    /// Downloads an attachment from the platform's own hosts, unless it has more than `largest` bytes.
    async fn download(&self, _attachment: &Attachment, _largest: usize) -> Result<Vec<u8>, PlatformError> {
        Err(PlatformError::Refused(LACKING.to_owned()))
    }

    /// The small picture of a person, guild or group, if it has one. One of more than `largest` bytes is refused.
    async fn avatar(&self, _of: Id, _largest: usize) -> Result<Option<Vec<u8>>, PlatformError> {
        Ok(None)
    }

    /// Checks an action's arguments, and that the requester could do it by hand: their own permissions and rank,
    /// fetched afresh. It changes nothing. `read_messages` is planned on every platform, for the chat log's sake.
    async fn plan(&self, _act: &Act, _requester: Requester<'_>) -> Result<Plan, ActionError> {
        Err(ActionError::Failed(LACKING.to_owned()))
    }

    /// Runs an action that was just planned. A change is tried once; a list holds only what the requester can see.
    /// An action that posts gives the new message's id as `message`.
    async fn perform(&self, _act: &Act, _requester: Requester<'_>, _run: &Run) -> Result<Value, ActionError> {
        Err(ActionError::Failed(LACKING.to_owned()))
    }

    /// Looks on the platform whether a run with an unknown outcome took effect. `None` if it can't tell.
    async fn verify(&self, _act: &Act, _requester: Requester<'_>, _run: &Run) -> Option<bool> {
        None
    }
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
