//! Commands typed at the start of a message.

const COMMANDS: [&str; 11] =
    ["help", "talk", "new", "clear", "stop", "steer", "tasks", "memory", "whoami", "access", "why"];

/// A message of the form `/name rest` or `/name@bot rest`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slash<'a> {
    name: &'a str,
    addressee: Option<&'a str>,
    /// What follows the command.
    pub rest: &'a str,
}

impl<'a> Slash<'a> {
    /// Reads the start of `text`.
    pub fn parse(text: &'a str) -> Option<Self> {
        let text = text.strip_prefix('/')?;
        let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let (name, addressee) = word.split_once('@').map_or((word, None), |(name, bot)| (name, Some(bot)));
        Some(Self { name, addressee, rest: rest.trim() })
    }

    /// The policy's name for this command, if it is one of Postern's and is not meant for another bot.
    pub fn command_for(&self, username: &str) -> Option<&'static str> {
        if self.addressee.is_some_and(|addressee| !addressee.eq_ignore_ascii_case(username)) {
            return None;
        }
        let name = if self.name.eq_ignore_ascii_case("start") { "help" } else { self.name };
        COMMANDS.into_iter().find(|command| command.eq_ignore_ascii_case(name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Option<(&str, &str)> {
        Slash::parse(text).and_then(|slash| Some((slash.command_for("demo_bot")?, slash.rest)))
    }

    #[test]
    fn reads_known_commands_for_this_bot() {
        assert_eq!(read("/help"), Some(("help", "")));
        assert_eq!(read("/start abc123"), Some(("help", "abc123")));
        assert_eq!(read("/Steer@Demo_Bot\n go left "), Some(("steer", "go left")));
    }

    #[test]
    fn leaves_everything_else_as_text() {
        for text in ["/help@other_bot", "/helpful", "/ask@demo_bot hi", "say /help", "/new/file.txt", "/", ""] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
