use serde_json::Value;

use super::{PLAIN, after, line, menu};
use crate::policy::Names;
use crate::policy::form::{Collection, Kind, Source, Spec, text};

const BOT: Spec = Spec::new("value.event.bot", "Bot", Kind::Menu(Source::BOTS)).required();
const PERSON: Spec = Spec::new("value.event.sender.id", "Person", Kind::One(Source::PEOPLE)).required();
const CHAT: Spec = Spec::new("value.event.chat.id", "Chat", Kind::One(Source::CHATS)).blank("A direct message");
const CHANNEL: Spec = Spec::new("value.event.channel.id", "Channel", Kind::One(Source::CHANNELS)).blank("Any");
const TEXT: Spec = Spec::new("value.event.text", "Message", Kind::Text);
const MENTION: Spec = Spec::new("value.event.mentions_bot", "It mentions the bot", Kind::Switch);
const TOOL: Spec = Spec::new("value.event.call.capability", "Tool", Kind::One(Source::CAPABILITIES)).blank("None");
const ROLES: Spec = Spec::new("value.event.sender.roles", "Their roles", Kind::Many(Source::ROLES)).blank("None");
const FACTS: Spec =
    Spec::new("value.event.facts", "They are also among", Kind::Flags(Source::LOOK_UPS)).blank("No list or other chat");
const COMMAND: Spec = Spec::new("value.event.command", "Command", Kind::Text).blank("None").hint("Without the slash.");

/// A test's event, which is also what the simulator asks about.
pub const EVENT: &[Spec] = &[BOT, PERSON, CHAT, CHANNEL, TEXT, MENTION, TOOL];
pub const MORE_OF_AN_EVENT: &[Spec] = &[ROLES, FACTS, COMMAND];

const OUTCOME: Kind = menu(&[
    ("answer", "It is answered"),
    ("command", "The command runs"),
    ("ignore", "The bot stays silent"),
    ("pair", "A pairing code is offered"),
    ("decline", "It is declined"),
    ("refuse", "The command is refused"),
    ("limited", "A limit stops it"),
]);
const REASON: Kind = menu(&[
    ("stranger", "The sender is a stranger"),
    ("blocked", "The sender is blocked"),
    ("not_served", "The chat is not served"),
    ("channel_not_listed", "The channel is not listed"),
    ("disabled", "The place is closed"),
    ("not_engaged", "The bot was not addressed"),
    ("command_closed", "The command is closed"),
]);
const TIER: Kind = menu(&[("owner", "Owner"), ("member", "Member"), ("stranger", "Stranger"), ("blocked", "Blocked")]);
const VERDICT: Kind =
    menu(&[("deny", "Denied"), ("review", "An owner decides"), ("ask", "They are asked"), ("allow", "Allowed")]);

pub static TESTS: Collection = Collection {
    key: "tests",
    title: "Tests",
    about: "What must stay true. A change that breaks a test can't be published.",
    add: "Add a test",
    none: "No tests yet. The simulator keeps any of its answers as one.",
    fields: &[
        Spec::new("value.name", "Name", Kind::Text).required(),
        BOT,
        PERSON,
        CHAT,
        CHANNEL,
        TEXT,
        MENTION,
        TOOL,
        ROLES,
        FACTS,
        COMMAND,
        Spec::new("value.expect.outcome", "Expected outcome", OUTCOME).blank("Any"),
        Spec::new("value.expect.reason", "Expected reason", REASON).blank("Any"),
        Spec::new("value.expect.tier", "Expected standing", TIER).blank("Any"),
        Spec::new("value.expect.agent", "Expected agent", Kind::Menu(Source::AGENTS)).blank("Any"),
        Spec::new("value.expect.call", "Expected verdict on the tool", VERDICT).blank("Any"),
    ],
    describe: |names, item| {
        let expected = item.value.get("expect").and_then(Value::as_object).into_iter().flatten();
        let expected: Vec<_> =
            expected.map(|(key, word)| format!("{key} {}", word.as_str().unwrap_or("none"))).collect();
        let about = line(&[who_and_where(names, &item.value), after("expects", &expected.join(", "))]);
        (text(&item.value, "/name").to_owned(), about)
    },
    ..PLAIN
};

/// A test's sender and place: "Ben in #general".
pub fn who_and_where(names: Names, test: &Value) -> String {
    let place = ["/event/channel/id", "/event/chat/id"].into_iter().map(|at| text(test, at)).find(|id| !id.is_empty());
    let place = place.map_or_else(|| "a direct message".to_owned(), |id| names.of(id));
    format!("{} in {place}", names.of(text(test, "/event/sender/id")))
}
