//! Bots, their chats and their routes.

use super::{Reader, id::Kind, selector::Allows, settings::Stand};
use crate::{
    Platform,
    document::{Bot, ChatEntry, EntryKey, Route, RouteChat, Settings, UnknownChats},
    yaml::Node,
};

const KEYS: &[&str] = &[
    "platform",
    "agent",
    "default",
    "dm",
    "chats",
    "routes",
    "hooks",
    "gates",
    "budget",
    "unknown_chats",
    "approvals_chat",
    "native_commands",
    "match_names",
];

/// What a bot's parts are checked against.
#[derive(Clone, Copy)]
struct Frame {
    /// Absent if it could not be read.
    platform: Option<Platform>,
    allows: Allows,
}

impl Reader {
    pub(super) fn bot(&mut self, node: &Node) -> Option<Bot> {
        let fields = self.fields_with_hints(node, "a bot", KEYS, |key| match key {
            "agent" => None,
            "token" => Some("a policy holds no secrets; connect the bot in the dashboard or through the API"),
            "channels" => Some("move it to a chat's entry under `chats`"),
            "pairing" | "decline" => Some("move it under the bot's `dm`"),
            _ => Settings::KEYS
                .contains(&key)
                .then_some("move it under the bot's `default` or `dm`, or to a chat's entry"),
        })?;
        let platform = self.required(fields, "platform", "discord").and_then(|node| self.keyword(node, "platform"));
        let match_names = fields.get("match_names").and_then(|node| self.switch(node)).unwrap_or(false);
        let allows = if match_names { Allows::Names } else { Allows::IdsOnly };
        let frame = Frame { platform, allows };
        Some(Bot {
            agent: self.field(fields, "agent", Self::agent_choice),
            gates: self.map(fields.get("gates"), "`gates`", |reader, key| reader.keyword(key, "gate"), Self::switch),
            default: self.level(fields.get("default"), Stand::Default, allows),
            dm: self.level(fields.get("dm"), Stand::Dm, allows),
            chats: self.map(
                fields.get("chats"),
                "`chats`",
                |reader, key| reader.entry_key(key, Kind::Chat, frame),
                |reader, entry| reader.chat_entry(entry, frame),
            ),
            routes: self.located_list(fields.get("routes"), |reader, route| reader.route(route, frame)),
            hooks: fields.get("hooks").and_then(|node| self.hooks(node, allows)).unwrap_or_default(),
            budget: self.budget(fields.get("budget")),
            unknown_chats: (fields.get("unknown_chats"))
                .and_then(|node| self.keyword(node, "`unknown_chats` value"))
                .unwrap_or(UnknownChats::Ask),
            approvals_chat: fields.get("approvals_chat").and_then(|node| self.place(node, Kind::Destination, platform)),
            native_commands: fields.get("native_commands").and_then(|node| self.switch(node)).unwrap_or(true),
            match_names,
            platform: platform?,
        })
    }

    fn entry_key(&mut self, node: &Node, kind: Kind, frame: Frame) -> Option<EntryKey> {
        let text = self.token(node)?;
        match text.split_once(':') {
            None if text == "*" => Some(EntryKey::Any),
            Some((prefix, name)) if prefix.eq_ignore_ascii_case("name") => {
                self.name_slug(node, name, frame.allows).map(EntryKey::Name)
            }
            _ => self.place(node, kind, frame.platform).map(EntryKey::Id),
        }
    }

    fn chat_entry(&mut self, node: &Node, frame: Frame) -> Option<ChatEntry> {
        let fields = self.level_fields(node, Stand::Chat)?;
        self.required(fields, "agent", "NAME` or `agent: none");
        Some(ChatEntry {
            settings: self.settings(fields, frame.allows),
            budget: self.budget(fields.get("budget")),
            channels: self.map(
                fields.get("channels"),
                "`channels`",
                |reader, key| reader.entry_key(key, Kind::Channel, frame),
                |reader, entry| Some(reader.level(Some(entry), Stand::Channel, frame.allows)),
            ),
        })
    }

    fn route(&mut self, node: &Node, frame: Frame) -> Option<Route> {
        let fields = self.fields(node, "a route", &["agent", "chat", "channel", "for"])?;
        let agent = self.required(fields, "agent", "NAME").and_then(|node| self.agent_choice(node));
        Some(Route {
            chat: fields.get("chat").and_then(|node| match self.token(node)?.to_ascii_lowercase().as_str() {
                "dm" => Some(RouteChat::Dm),
                "business" => Some(RouteChat::Business),
                "*" => self.refuse(node, "a route's `chat` cannot be `*`", "leave `chat` out to match every chat"),
                _ => self.place(node, Kind::Chat, frame.platform).map(RouteChat::Id),
            }),
            channel: fields.get("channel").and_then(|node| self.place(node, Kind::Channel, frame.platform)),
            senders: fields.get("for").and_then(|node| self.selectors(node, frame.allows)),
            agent: agent?,
        })
    }
}
