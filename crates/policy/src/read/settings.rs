//! The levels of the ladder.

use std::collections::BTreeMap;

use super::{Reader, fields::Fields, located, selector::Allows};
use crate::{
    document::{AgentChoice, Budget, Command, Context, Limit, Located, Settings},
    yaml::Node,
};

/// The kinds of level, which differ in the fields that they take.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stand {
    Default,
    Dm,
    Chat,
    Channel,
    Hook,
}

impl Stand {
    fn description(self) -> &'static str {
        match self {
            Self::Default => "a `default`",
            Self::Dm => "`dm`",
            Self::Chat => "a chat's entry",
            Self::Channel => "a channel's entry",
            Self::Hook => "a hook's `set`",
        }
    }

    /// Where `key` belongs, if that is not here.
    fn elsewhere(self, key: &str) -> Option<&'static str> {
        match key {
            "agent" if self == Self::Default => Some("name the agent in each chat's entry and under `dm`"),
            "pairing" | "decline" if self != Self::Dm => Some("it only applies to DMs; move it under `dm`"),
            "title" | "contexts" if !matches!(self, Self::Chat | Self::Hook) => Some("move it to a chat's entry"),
            "channels" if self != Self::Chat => Some("move it to a chat's entry"),
            "budget" if self != Self::Chat => Some("move it to the top of the policy, a bot or a chat's entry"),
            "dm" | "default" => Some("move it to the top of the policy, or directly under a bot"),
            "gates" | "routes" | "hooks" | "chats" | "match_names" => Some("move it directly under a bot"),
            "turns_per_hour" => Some("write `limit: { turns_per_hour: … }`"),
            _ => None,
        }
    }
}

impl Reader {
    /// Reads a level. Absent, it sets nothing.
    pub(super) fn level(&mut self, node: Option<&Node>, stand: Stand, allows: Allows) -> Settings {
        let fields = node.and_then(|node| self.level_fields(node, stand));
        fields.map(|fields| self.settings(fields, allows)).unwrap_or_default()
    }

    pub(super) fn level_fields<'n>(&mut self, node: &'n Node, stand: Stand) -> Option<Fields<'n>> {
        let keys = Settings::KEYS.iter().copied().chain(["budget", "channels"]);
        let keys: Vec<_> = keys.filter(|key| stand.elsewhere(key).is_none()).collect();
        self.fields_with_hints(node, stand.description(), &keys, |key| stand.elsewhere(key))
    }

    pub(super) fn settings(&mut self, fields: Fields<'_>, allows: Allows) -> Settings {
        Settings {
            enabled: self.field(fields, "enabled", Self::switch),
            agent: self.field(fields, "agent", Self::agent_choice),
            members: self.field(fields, "members", |reader, node| reader.selectors(node, allows)),
            engage: self.field(fields, "engage", |reader, node| reader.keyword(node, "`engage` value")),
            mention_patterns: self.field(fields, "mention_patterns", Self::patterns),
            ignore_other_mentions: self.field(fields, "ignore_other_mentions", Self::switch),
            hear_bots: self.field(fields, "hear_bots", |reader, node| reader.keyword(node, "`hear_bots` value")),
            auto_thread: self.field(fields, "auto_thread", Self::switch),
            commands: self.field(fields, "commands", |reader, node| Some(reader.commands(Some(node)))),
            capabilities: self
                .field(fields, "capabilities", |reader, node| Some(reader.capability_patterns(Some(node)))),
            review_up_to: self.field(fields, "review_up_to", |reader, node| reader.keyword(node, "level")),
            limit: self.field(fields, "limit", Self::limit),
            context: self.field(fields, "context", Self::context),
            browser: self.field(fields, "browser", |reader, node| reader.keyword(node, "`browser` value")),
            prompt: self.field(fields, "prompt", Self::text),
            pairing: self.field(fields, "pairing", Self::switch),
            decline: self.field(fields, "decline", Self::text),
            title: self.field(fields, "title", Self::text),
            contexts: self.field(fields, "contexts", |reader, node| Some(reader.contexts(node))),
        }
    }

    pub(super) fn field<T>(
        &mut self,
        fields: Fields<'_>,
        key: &str,
        read: impl FnOnce(&mut Self, &Node) -> Option<T>,
    ) -> Option<Located<T>> {
        let node = fields.get(key)?;
        read(self, node).map(|value| located(node, value))
    }

    pub(super) fn agent_choice(&mut self, node: &Node) -> Option<AgentChoice> {
        match self.token(node)? {
            none if none.eq_ignore_ascii_case("none") => Some(AgentChoice(None)),
            name => self.declared(node, name, ("agent", "agents"), |reader| &reader.agents).map(Some).map(AgentChoice),
        }
    }

    /// Commands that are given to members.
    pub(super) fn commands(&mut self, node: Option<&Node>) -> Vec<Command> {
        self.list(node, |reader, node| {
            if node.text() == Some("start") {
                return reader.refuse(node, "`start` is not a command of its own", "write `help`, which `/start` runs");
            }
            let command: Command = reader.keyword(node, "command")?;
            if command.is_for_owners_only() {
                let help = "remove it; owners may run every command without being listed";
                return reader.refuse(node, format!("`{command}` is for owners only"), help);
            }
            Some(command)
        })
    }

    pub(super) fn budget(&mut self, node: Option<&Node>) -> Budget {
        let fields = node.and_then(|node| self.fields(node, "`budget`", &["tokens_per_day", "tokens_per_month"]));
        let mut tokens = |key| self.number(fields?.get(key)?);
        Budget { tokens_per_day: tokens("tokens_per_day"), tokens_per_month: tokens("tokens_per_month") }
    }

    fn limit(&mut self, node: &Node) -> Option<Limit> {
        match self.fields(node, "`limit`", &["turns_per_hour"])?.get("turns_per_hour") {
            Some(turns) => Some(Limit { turns_per_hour: self.number(turns)? }),
            None => Some(Limit::default()),
        }
    }

    fn context(&mut self, node: &Node) -> Option<Context> {
        let fields = self.fields(node, "`context`", &["from", "peers"])?;
        Some(Context {
            from: fields.get("from").and_then(|node| self.keyword(node, "`from` value")).unwrap_or_default(),
            peers: fields.get("peers").and_then(|node| self.switch(node)).unwrap_or_default(),
        })
    }

    fn contexts(&mut self, node: &Node) -> BTreeMap<String, String> {
        let key = |reader: &mut Self, node: &Node| match node.is_null() || node.text() == Some("") {
            true => Some(String::new()),
            false => reader.name(node),
        };
        let contexts = self.map(Some(node), "`contexts`", Self::name, key);
        contexts.into_iter().map(|(feature, context)| (feature, context.value)).collect()
    }
}
