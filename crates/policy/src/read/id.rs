//! Ids, and the kinds of id that each field takes.

use super::{Reader, closest};
use crate::{
    Id, Platform,
    problem::quoted,
    yaml::{Node, odd_character},
};

/// What an id has to stand for.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Any,
    Sender,
    UserOrRole,
    Role,
    Chat,
    Channel,
    /// A chat or a channel.
    Place,
    /// Somewhere a message can be sent.
    Destination,
}

impl Kind {
    fn takes(self, id: Id) -> bool {
        match self {
            Self::Any => true,
            Self::Sender => id.is_user() || matches!(id, Id::TelegramChat(_)),
            Self::UserOrRole => id.is_user() || id.is_role(),
            Self::Role => id.is_role(),
            Self::Chat => id.is_chat(),
            Self::Channel => id.is_channel(),
            Self::Place => id.is_chat() || id.is_channel(),
            Self::Destination => Self::Sender.takes(id) || matches!(id, Id::DiscordChannel(_)),
        }
    }

    /// Its name, and how such ids begin.
    fn description(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::Any => ("an id", &["discord:user", "discord:role", "discord:channel", "tg:user", "tg:chat"]),
            Self::Sender => ("a sender", &["discord:user", "tg:user", "tg:chat"]),
            Self::UserOrRole => ("a user or role", &["discord:user", "discord:role", "tg:user"]),
            Self::Role => ("a role", &["discord:role"]),
            Self::Chat => ("a chat", &["discord:guild", "tg:chat"]),
            Self::Channel => ("a channel", &["discord:channel", "tg:topic"]),
            Self::Place => ("a chat or channel", &["discord:guild", "discord:channel", "tg:chat", "tg:topic"]),
            Self::Destination => ("a place to write to", &["discord:channel", "discord:user", "tg:chat", "tg:user"]),
        }
    }

    /// Advice that shows how to write `number` as such an id.
    fn forms(self, number: &str) -> String {
        let negative = number.starts_with('-');
        let fitting = self.description().1.iter().filter(|prefix| !negative || **prefix == "tg:chat");
        let mut forms: Vec<_> = fitting.map(|prefix| form(prefix, number)).collect();
        if forms.is_empty() {
            forms = self.description().1.iter().map(|prefix| form(prefix, "N")).collect();
        }
        format!("write {}", forms.join(" or "))
    }
}

fn form(prefix: &str, number: &str) -> String {
    let sign = if prefix == "tg:chat" && !number.starts_with('-') { "-" } else { "" };
    quoted(&format!("{prefix}:{sign}{number}"))
}

impl Reader {
    pub(super) fn id(&mut self, node: &Node, kind: Kind) -> Option<Id> {
        let text = self.token(node)?;
        self.id_in(node, text, kind)
    }

    /// An id of a place that a bot on `platform` is in.
    pub(super) fn place(&mut self, node: &Node, kind: Kind, platform: Option<Platform>) -> Option<Id> {
        let id = self.id(node, kind)?;
        if let Some(platform) = platform.filter(|platform| *platform != id.platform()) {
            let (theirs, ours) = (id.platform().as_str(), platform.as_str());
            let message = format!("`{id}` is on {theirs}, but this bot is on {ours}");
            return self.refuse(node, message, format!("move it to a {theirs} bot"));
        }
        Some(id)
    }

    /// The id that is written as `text` within `node`.
    pub(super) fn id_in(&mut self, node: &Node, text: &str, kind: Kind) -> Option<Id> {
        let parsed = text.parse().or_else(|_| text.to_ascii_lowercase().parse());
        let (message, help) = match (parsed, kind) {
            (Ok(Id::TelegramChat(0..) | Id::TelegramUser(_) | Id::DiscordUser(_)), Kind::Chat) => (
                format!("{} is a private chat", quoted(text)),
                "DMs are set under `dm`, and routed by `chat: dm`; a Telegram group's id is negative".to_owned(),
            ),
            (Ok(Id::TelegramChat(number @ 0..)), _) => (
                format!("{} is a private chat", quoted(text)),
                format!("the person is `tg:user:{number}`; a group's id is negative"),
            ),
            (Ok(id), _) if kind.takes(id) => return Some(id),
            (Ok(id), _) => (format!("`{id}` is not {}", kind.description().0), kind.forms("N")),
            (Err(_), _) => diagnose(text, kind),
        };
        self.refuse(node, message, help)
    }
}

/// Why `text` is no id, and the way out.
fn diagnose(text: &str, kind: Kind) -> (String, String) {
    const PREFIXES: [&str; 7] =
        ["discord:user", "discord:role", "discord:guild", "discord:channel", "tg:user", "tg:chat", "tg:topic"];
    let is_number = |text: &str| {
        let digits = text.strip_prefix('-').unwrap_or(text);
        !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
    };
    let (prefix, last) = text.rsplit_once(':').unwrap_or(("", text));
    let number = last.trim_matches(['<', '>', '@', '!', '&', '#', ' ']);
    let shown = quoted(text);
    let no_id = format!("{shown} is not an id");
    if let Some(help) = odd_character(text) {
        (no_id, help)
    } else if last.starts_with('@') && !is_number(number) {
        let help = format!("user names can change hands, so use the id that `/whoami` shows: {}", kind.forms("N"));
        (format!("{shown} is a username, not an id"), help)
    } else if number.contains(['.', 'e', 'E']) && number.parse::<f64>().is_ok() {
        (format!("{shown} was rounded to a decimal number"), "copy the id again, with all of its digits".to_owned())
    } else if !is_number(number) {
        (no_id, kind.forms("N"))
    } else {
        let prefix = prefix.to_ascii_lowercase().replace("telegram", "tg");
        let guess = closest(&prefix, PREFIXES.into_iter()).map(|prefix| format!("{prefix}:{number}"));
        match guess.map(|guess| guess.parse::<Id>()) {
            Some(Ok(id)) => (no_id, format!("did you mean `{id}`?")),
            Some(Err(_)) if !number.starts_with('-') => (no_id, "the number is too long; copy it again".to_owned()),
            _ => (no_id, kind.forms(number)),
        }
    }
}
