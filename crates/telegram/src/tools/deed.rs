//! An action as Telegram can do it, with its arguments checked.

use postern_chat::{
    text::utf16_len,
    tools::{Action, ActionError},
};
use postern_policy::Id;

use super::{failed, reactions};
use crate::render::{Rendered, render};

const LONGEST_TIMEOUT_MINUTES: u16 = 28 * 24 * 60;

pub(super) enum Deed {
    Read(Read),
    Change(Change),
}

#[derive(Clone)]
pub(super) enum Read {
    Messages,
    Pins,
    Member(u64),
    /// The administrators whose name starts with this, in lower case.
    Administrators(String),
    Chat,
    /// The requester's own if `None`.
    Permissions(Option<u64>),
}

pub(super) enum Change {
    Send {
        text: Rendered,
        reply_to: Option<i32>,
    },
    Edit {
        message: i32,
        text: Rendered,
    },
    Delete(i32),
    React {
        message: i32,
        emoji: &'static str,
    },
    Pin(i32),
    Unpin(i32),
    Poll {
        question: String,
        options: Vec<String>,
        multiple: bool,
    },
    Sticker(String),
    /// By the file's name.
    Document(String),
    CreateTopic(String),
    RenameTopic(String),
    DeleteTopic,
    Moderate(u64, Measure),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Measure {
    Mute { minutes: u16 },
    Unmute,
    Kick,
    Ban,
    Unban,
}

impl Deed {
    pub(super) fn of(action: &Action) -> Result<Self, ActionError> {
        let read = match action {
            Action::ReadMessages { limit: Some(0 | 101..), .. } => return Err(failed("`limit` must be 1 to 100")),
            Action::ReadMessages { .. } => Read::Messages,
            Action::ListPins {} => Read::Pins,
            Action::GetMember { user } => Read::Member(user_id(*user)?),
            Action::FindMembers { query } => {
                Read::Administrators(query.as_deref().unwrap_or_default().trim_start_matches('@').to_lowercase())
            }
            Action::ListChannels {} => Read::Chat,
            Action::GetPermissions { user } => Read::Permissions(user.map(user_id).transpose()?),
            _ => return Change::of(action).map(Self::Change),
        };
        Ok(Self::Read(read))
    }

    /// The person whom it names.
    pub(super) fn user(&self) -> Option<u64> {
        match self {
            Self::Read(Read::Member(user) | Read::Permissions(Some(user))) => Some(*user),
            Self::Change(Change::Moderate(user, _)) => Some(*user),
            _ => None,
        }
    }

    /// Whether it concerns a chat as a whole, and no one topic.
    pub(super) fn spans_chat(&self) -> bool {
        matches!(
            self,
            Self::Read(Read::Member(_) | Read::Administrators(_) | Read::Chat) | Self::Change(Change::Moderate(..))
        )
    }

    /// Whether it concerns the topics of a forum.
    pub(super) fn manages_topics(&self) -> bool {
        matches!(self, Self::Change(Change::CreateTopic(_) | Change::RenameTopic(_) | Change::DeleteTopic))
    }
}

impl Change {
    fn of(action: &Action) -> Result<Self, ActionError> {
        let moderate = |user: &Id, measure| user_id(*user).map(|user| Self::Moderate(user, measure));
        Ok(match action {
            Action::SendMessage { text, reply_to } => {
                Self::Send { text: one_message(text)?, reply_to: reply_to.as_deref().map(message_id).transpose()? }
            }
            Action::EditMessage { message, text } => {
                Self::Edit { message: message_id(message)?, text: one_message(text)? }
            }
            Action::DeleteMessage { message } => Self::Delete(message_id(message)?),
            Action::AddReaction { message, emoji } => {
                Self::React { message: message_id(message)?, emoji: reactions::find(emoji)? }
            }
            Action::PinMessage { message } => Self::Pin(message_id(message)?),
            Action::UnpinMessage { message } => Self::Unpin(message_id(message)?),
            Action::CreatePoll { options, .. } if !(2..=10).contains(&options.len()) => {
                return Err(failed("a poll has 2 to 10 `options`"));
            }
            Action::CreatePoll { question, options, multiple, .. } => Self::Poll {
                question: words("`question`", question, 300)?,
                options: options.iter().map(|option| words("each option", option, 100)).collect::<Result<_, _>>()?,
                multiple: *multiple,
            },
            Action::SendFile { name } => Self::Document(name.clone()),
            Action::SendSticker { sticker } => Self::Sticker(file_id(sticker)?),
            Action::CreateThread { name, .. } => Self::CreateTopic(words("`name`", name, 128)?),
            Action::EditChannel { name: Some(name), topic: None, slowmode_seconds: None } => {
                Self::RenameTopic(words("`name`", name, 128)?)
            }
            Action::EditChannel { .. } => {
                return Err(failed("give `name` alone: a Telegram topic can only be renamed"));
            }
            Action::DeleteChannel {} => Self::DeleteTopic,
            // Telegram takes less than 30 seconds or more than 366 days to mean for ever. These minutes lie between.
            Action::TimeoutMember { user, minutes, .. } => match *minutes {
                0 => moderate(user, Measure::Unmute)?,
                minutes @ 1..=LONGEST_TIMEOUT_MINUTES => moderate(user, Measure::Mute { minutes })?,
                _ => return Err(failed(format!("`minutes` must be at most {LONGEST_TIMEOUT_MINUTES}"))),
            },
            Action::KickMember { user, .. } => moderate(user, Measure::Kick)?,
            Action::BanMember { user, .. } => moderate(user, Measure::Ban)?,
            Action::UnbanMember { user } => moderate(user, Measure::Unban)?,
            _ => return Err(failed("Telegram has no such tool")),
        })
    }
}

fn one_message(markdown: &str) -> Result<Rendered, ActionError> {
    match render(markdown).as_slice() {
        [] => None,
        [chunk] => Rendered::of(chunk),
        _ => return Err(failed("`text` does not fit in one message of about 4000 characters")),
    }
    .ok_or_else(|| failed("`text` is empty"))
}

fn words(what: &str, text: &str, longest: usize) -> Result<String, ActionError> {
    let text = text.trim();
    let fits = (1..=longest).contains(&utf16_len(text));
    fits.then(|| text.to_owned()).ok_or_else(|| failed(format!("{what} must have 1 to {longest} characters")))
}

/// Only the id as events write it, so that no other spelling of it gets past a comparison of the text.
fn message_id(text: &str) -> Result<i32, ActionError> {
    let id = text.parse().ok().filter(|id: &i32| *id > 0 && id.to_string() == text);
    id.ok_or_else(|| failed("a Telegram message's id is a number such as `123`"))
}

fn user_id(id: Id) -> Result<u64, ActionError> {
    let Id::TelegramUser(user) = id else { return Err(failed(format!("`{id}` is not a user such as `tg:user:123`"))) };
    Ok(user)
}

/// Telegram would also take a URL here and fetch it, which would let a model send words to any server.
fn file_id(text: &str) -> Result<String, ActionError> {
    let is_id = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    is_id.then(|| text.to_owned()).ok_or_else(|| failed("`sticker` must be a Telegram file id"))
}
