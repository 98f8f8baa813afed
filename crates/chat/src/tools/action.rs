//! What an agent can do on a platform. The doc comments are what its model reads.

use chrono::{DateTime, Utc};
use postern_policy::Id;
use schemars::JsonSchema;
use serde::Deserialize;

/// A tool and its arguments, less the place that it acts in.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(tag = "tool", content = "arguments", rename_all = "snake_case", deny_unknown_fields)]
pub enum Action {
    /// Read a channel's messages, newest first.
    ReadMessages {
        /// Only those older than the message with this id.
        before: Option<String>,
        /// 1 to 100; 20 if left out.
        limit: Option<u8>,
    },
    /// Search a server's messages for words.
    SearchMessages { query: String, author: Option<Id> },
    /// Post a message in Markdown. Not needed for your answer, which is posted anyway.
    SendMessage {
        text: String,
        /// The id of a message to reply to.
        reply_to: Option<String>,
    },
    /// Post one of this task's files as an attachment.
    SendFile { name: String },
    /// Replace the text of a message that you posted.
    EditMessage { message: String, text: String },
    /// Delete a message.
    DeleteMessage { message: String },
    /// List the reactions on a message, and who gave them.
    ListReactions { message: String },
    /// List a server's own emojis by name, in the forms that `add_reaction` takes.
    ListEmojis {
        /// 1 to 100; 100 if left out.
        limit: Option<u8>,
    },
    /// List a server's stickers.
    ListStickers {},
    /// React to a message.
    AddReaction {
        message: String,
        /// A Unicode emoji, or on Discord `name:id` or `<:name:id>`.
        emoji: String,
    },
    /// List pinned messages. Telegram gives only the latest.
    ListPins {},
    /// Pin a message.
    PinMessage { message: String },
    /// Unpin a message.
    UnpinMessage { message: String },
    /// List a server's active threads.
    ListThreads {},
    /// Open a Discord thread or a Telegram topic.
    CreateThread {
        name: String,
        /// On Discord, the id of the message that it starts from.
        message: Option<String>,
    },
    /// Read a poll's answers and votes.
    ReadPoll { message: String },
    /// Post a poll.
    CreatePoll {
        question: String,
        /// 2 to 10 answers.
        options: Vec<String>,
        /// Whether one may pick several.
        #[serde(default)]
        multiple: bool,
        /// On Discord, how long it runs; 24 if left out.
        hours: Option<u16>,
    },
    /// List a server's scheduled events.
    ListEvents {},
    /// Schedule an event, either in a voice channel or at a location.
    CreateEvent {
        name: String,
        description: Option<String>,
        #[schemars(with = "String", description = "Such as `2027-03-01T18:00:00Z`.")]
        starts_at: DateTime<Utc>,
        #[schemars(with = "Option<String>", description = "Needed with `location`.")]
        ends_at: Option<DateTime<Utc>>,
        voice_channel: Option<Id>,
        location: Option<String>,
        /// The cover: a URL, or the name of a file attached to the request.
        image: Option<String>,
    },
    /// Post a sticker.
    SendSticker {
        /// Its id on Discord, its file id on Telegram.
        sticker: String,
    },
    /// Add an emoji to a server.
    UploadEmoji {
        name: String,
        /// A URL, or the name of a file attached to the request.
        image: String,
    },
    /// Add a sticker to a server.
    UploadSticker {
        name: String,
        description: Option<String>,
        /// An emoji or words that suggest it.
        tags: String,
        /// A URL, or the name of a file attached to the request.
        image: String,
    },
    /// Show one member: names, roles or standing.
    GetMember { user: Id },
    /// Find members by the start of their name. Telegram gives only its administrators and a count.
    FindMembers { query: Option<String> },
    /// List a server's roles, highest first.
    ListRoles {},
    /// List a server's channels, or describe a Telegram chat.
    ListChannels {},
    /// Show what someone may do in a channel.
    GetPermissions {
        /// The requester if left out.
        user: Option<Id>,
    },
    /// Show which voice channel someone is in.
    GetVoiceState { user: Id },
    /// Create a channel.
    CreateChannel {
        name: String,
        #[serde(default)]
        kind: ChannelKind,
        topic: Option<String>,
        category: Option<Id>,
    },
    /// Change a Discord channel, or rename a Telegram topic.
    EditChannel { name: Option<String>, topic: Option<String>, slowmode_seconds: Option<u16> },
    /// Move a channel to a category or a position.
    MoveChannel { category: Option<Id>, position: Option<u16> },
    /// Delete a Discord channel or a Telegram topic, with all its messages.
    DeleteChannel {},
    /// Create a role.
    CreateRole {
        name: String,
        /// Such as `#3366ff`.
        color: Option<String>,
        /// Names such as `MANAGE_MESSAGES`; none if left out.
        permissions: Option<Vec<String>>,
    },
    /// Change a role.
    EditRole {
        role: Id,
        name: Option<String>,
        /// Such as `#3366ff`.
        color: Option<String>,
        /// All that it is to have, by names such as `MANAGE_MESSAGES`.
        permissions: Option<Vec<String>>,
    },
    /// Give a member roles and take roles away. If one of them is refused, none is changed.
    AssignRoles {
        user: Id,
        #[serde(default)]
        add: Vec<Id>,
        #[serde(default)]
        remove: Vec<Id>,
    },
    /// Delete a role.
    DeleteRole { role: Id },
    /// Keep a member from writing for a while.
    TimeoutMember {
        user: Id,
        /// At most 40320, which is 28 days; 0 ends a timeout.
        minutes: u16,
        reason: Option<String>,
    },
    /// Remove a member, who may come back.
    KickMember { user: Id, reason: Option<String> },
    /// Remove a member for good.
    BanMember { user: Id, reason: Option<String> },
    /// Lift a ban.
    UnbanMember { user: Id },
    /// Set the bot's own status.
    SetPresence { status: Presence, text: Option<String> },
}

/// A kind of channel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ChannelKind {
    #[default]
    Text,
    Voice,
    Category,
}

/// A bot's status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Presence {
    Online,
    Idle,
    Dnd,
    Invisible,
}

impl Action {
    /// The message that it acts on.
    pub fn message(&self) -> Option<&str> {
        match self {
            Self::EditMessage { message, .. }
            | Self::DeleteMessage { message }
            | Self::ListReactions { message }
            | Self::AddReaction { message, .. }
            | Self::PinMessage { message }
            | Self::UnpinMessage { message }
            | Self::ReadPoll { message } => Some(message),
            Self::SendMessage { reply_to: message, .. } | Self::CreateThread { message, .. } => message.as_deref(),
            _ => None,
        }
    }

    /// The URL or attachment that it uploads.
    pub fn image(&self) -> Option<&str> {
        match self {
            Self::UploadEmoji { image, .. } | Self::UploadSticker { image, .. } => Some(image),
            Self::CreateEvent { image, .. } => image.as_deref(),
            _ => None,
        }
    }
}
