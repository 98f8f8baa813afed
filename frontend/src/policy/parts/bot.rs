use super::{AGENT, PLAIN, SELECTORS, line, menu};
use crate::policy::form::{Collection, Kind, Source, Spec, text};

pub const SETTINGS: &[Spec] = &[
    Spec::new("agent", "Agent for owners", AGENT).usually("\"none\"").hint("Answers the owners' own direct messages."),
    Spec::new(
        "unknown_chats",
        "In a chat that it does not serve",
        menu(&[("ask", "Ask an owner"), ("ignore", "Stay silent"), ("leave", "Leave the chat")]),
    ),
    Spec::new("approvals_chat", "Approvals go to", Kind::One(Source::CHATS.or(Source::CHANNELS).or(Source::PEOPLE)))
        .blank("An owner's direct messages"),
    Spec::new("native_commands", "Native commands", Kind::Switch).hint("Show its commands in the platform's own menu."),
    Spec::new("match_names", "Match by name", Kind::Switch)
        .hint("Allow name:… in place of an id. Someone else can take a name."),
];

const fn gate(key: &'static str, label: &'static str) -> Spec {
    Spec::new(key, label, Kind::Switch).usually("true")
}

pub const GATES: &[Spec] = &[
    gate("gates.messages", "Messages"),
    gate("gates.search", "Search"),
    gate("gates.reactions", "Reactions"),
    gate("gates.pins", "Pins"),
    gate("gates.threads", "Threads"),
    gate("gates.polls", "Polls"),
    gate("gates.events", "Events"),
    gate("gates.stickers", "Stickers"),
    gate("gates.emoji_uploads", "Emoji uploads"),
    gate("gates.sticker_uploads", "Sticker uploads"),
    gate("gates.member_info", "Look up members"),
    gate("gates.role_info", "Look up roles"),
    gate("gates.channel_info", "Look up channels"),
    gate("gates.permissions", "Look up permissions"),
    gate("gates.voice_status", "Voice status"),
    gate("gates.channels", "Manage channels"),
    gate("gates.roles", "Manage roles").usually("false"),
    gate("gates.moderation", "Moderation").usually("false"),
    gate("gates.presence", "Presence").usually("false"),
];

const ROUTE_CHATS: Source =
    Source::words(&[("dm", "Direct messages"), ("business", "Business chats")]).or(Source::CHATS);

pub static ROUTES: Collection = Collection {
    key: "routes",
    title: "Routes",
    about: "Send some people or places to another agent. A route admits nobody by itself.",
    add: "Add a route",
    none: "No routes: each place's own agent answers.",
    fields: &[
        Spec::new("value.agent", "Agent", AGENT).required(),
        Spec::new("value.for", "For", SELECTORS).blank("Anyone who is admitted"),
        Spec::new("value.chat", "Chat", Kind::One(ROUTE_CHATS)).blank("Every chat"),
        Spec::new("value.channel", "Channel", Kind::One(Source::CHANNELS)).blank("Every channel"),
    ],
    ordered: true,
    describe: |names, item| {
        let who = item.value.get("for").map_or_else(|| "Anyone".to_owned(), |selectors| names.list(selectors));
        let chat = match text(&item.value, "/chat") {
            "" => "In every chat".to_owned(),
            "dm" => "In direct messages".to_owned(),
            "business" => "In business chats".to_owned(),
            chat => format!("In {}", names.of(chat)),
        };
        (format!("{who} → {}", text(&item.value, "/agent")), line(&[chat, names.of(text(&item.value, "/channel"))]))
    },
    ..PLAIN
};
