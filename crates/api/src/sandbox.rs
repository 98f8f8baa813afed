//! A tenant's demo world, with made-up people and a scripted model.

use postern_policy::{Id, Platform};
use serde::{Deserialize, Serialize};

/// The people and places of a demo world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Sandbox {
    pub people: Vec<SandboxPerson>,
    /// The DM of a person with a bot is the place `{platform}-dm-{person}`, listed or not.
    pub places: Vec<SandboxPlace>,
}

/// A made-up person, with an account on each platform.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct SandboxPerson {
    pub name: String,
    pub label: String,
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    pub discord_id: Id,
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    pub telegram_id: Id,
    /// The names of their Discord roles.
    pub roles: Vec<String>,
}

/// Somewhere to talk.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct SandboxPlace {
    pub name: String,
    pub label: String,
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    pub platform: Platform,
    /// `dm`, `channel`, `thread`, `group` or `topic`.
    pub kind: String,
    #[cfg_attr(feature = "openapi", schema(value_type = Option<String>))]
    pub chat: Option<Id>,
    #[cfg_attr(feature = "openapi", schema(value_type = Option<String>))]
    pub channel: Option<Id>,
    /// The names of those who can write there.
    pub people: Vec<String>,
}

/// The scripted model, saved as a provider.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct SandboxModel {
    /// What an agent names: `provider/model`.
    pub model: String,
}

/// A sandbox bot to connect.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct SandboxBot {
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    pub platform: Platform,
}

/// A message from a made-up person. `@demo_bot` in its text mentions the bot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Utterance {
    pub person: String,
    pub place: String,
    pub text: String,
    /// The id of the message that it answers.
    pub reply_to: Option<String>,
}

/// What was said in a place, oldest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Transcript {
    pub messages: Vec<TranscriptLine>,
    /// The user names of the bots that are typing.
    pub typing: Vec<String>,
}

/// One message of a [`Transcript`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct TranscriptLine {
    pub id: String,
    /// The name of the person or bot that wrote it.
    pub from: String,
    pub label: String,
    pub bot: bool,
    /// In Unix milliseconds.
    pub at: i64,
    pub reply_to: Option<String>,
    /// What a reader sees.
    pub spans: Vec<Span>,
    /// The labels of its buttons.
    #[serde(default)]
    pub buttons: Vec<String>,
    #[serde(default)]
    pub edited: bool,
    /// Each emoji once; a custom one by its name.
    #[serde(default)]
    pub reactions: Vec<String>,
    #[serde(default)]
    pub pinned: bool,
    /// The names of its files.
    #[serde(default)]
    pub attachments: Vec<String>,
    /// The names of its stickers.
    #[serde(default)]
    pub stickers: Vec<String>,
    /// The question of its poll.
    pub poll: Option<String>,
}

/// A run of plain text in one style.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Span {
    pub text: String,
    /// Any of `bold`, `italic`, `underline`, `strikethrough`, `spoiler`, `code`, `pre`, `blockquote` and `mention`.
    pub styles: Vec<String>,
    pub url: Option<String>,
}

/// A made-up person's press on a button of a bot's message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct ButtonPress {
    pub person: String,
    pub place: String,
    /// The message's id.
    pub message: String,
    pub label: String,
}

/// What a made-up person types into the Discord form that they were last shown.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct FormSubmission {
    pub person: String,
    pub text: String,
}

/// What a bot showed to the one who pressed, and to nobody else. Both are null if it did not answer in five seconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct PressAnswer {
    pub note: Option<String>,
    /// The title of a form to fill in.
    pub form: Option<String>,
}
