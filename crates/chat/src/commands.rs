//! Commands that a platform knows of: their menus, and the private way back to whoever ran one.

use postern_policy::{Event, Id};
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};

/// Who is shown a menu. Discord has only the first, and Telegram only the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MenuScope {
    Everywhere,
    Dms,
    Groups,
    /// A group, or a person's DM.
    Chat(Id),
    Member {
        chat: Id,
        person: Id,
    },
}

/// One command of a menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct MenuItem {
    pub name: &'static str,
    pub description: &'static str,
    /// Those that are required come first. Telegram has none.
    pub options: &'static [MenuOption],
}

/// One option of a command. Its value arrives in [`Extras::arguments`](crate::Extras::arguments).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct MenuOption {
    pub name: &'static str,
    pub description: &'static str,
    pub kind: OptionKind,
    pub required: bool,
}

/// What an option takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum OptionKind {
    Text,
    /// Text, with an [`Autocomplete`] while it is typed.
    Suggested,
    OneOf(&'static [&'static str]),
    /// Arrives as `true` or `false`.
    Flag,
    /// Arrives as a typed id.
    User,
    /// Arrives as a typed id.
    Role,
}

/// What lets an adapter answer one command or autocomplete. It is a secret.
#[derive(Clone, Debug)]
pub struct Handle(pub SecretString);

impl PartialEq for Handle {
    fn eq(&self, other: &Self) -> bool {
        self.0.expose_secret() == other.0.expose_secret()
    }
}

/// Someone is typing a command's option.
#[derive(Clone, Debug)]
pub struct Autocomplete {
    /// With the command's name.
    pub event: Event,
    pub option: String,
    pub typed: String,
    pub handle: Handle,
}

/// The first answer to a native command or an autocomplete. Discord allows three seconds for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Acknowledgement {
    /// The answer follows as a [`Whisper`], which is then just as private.
    Later { private: bool },
    /// Plain text that only the sender sees, and that is the whole answer.
    Note(String),
    /// At most 25 labels with their values, each of at most 100 characters.
    Choices(Vec<(String, String)>),
}

/// How a reply reaches the one person who asked for it.
#[derive(Clone, Debug)]
pub struct Whisper {
    pub person: Id,
    /// That of their command, if it was a native one.
    pub handle: Option<Handle>,
    /// Unless it is, others may see the reply too.
    pub private: bool,
}
