//! A bot and its chats.

use indexmap::IndexMap;
use postern_policy::{Gate, Id, Platform, document::UnknownChats};
use serde::Serialize;
use serde_json::{Value, json};

use super::{ANY, Members, Rule, is_empty, rule::Fields};

pub struct Bot {
    pub platform: Platform,
    pub agent: Option<String>,
    pub unknown_chats: Option<UnknownChats>,
    pub native_commands: bool,
    pub gates: IndexMap<Gate, bool>,
    pub default: Rule,
    pub dm: Rule,
    pub chats: IndexMap<String, Chat>,
    pub routes: Vec<Route>,
    pub sender_hooks: Vec<Value>,
}

#[derive(Default)]
pub struct Chat {
    pub rule: Rule,
    pub channels: IndexMap<String, Rule>,
}

#[derive(Clone, Serialize)]
pub struct Route {
    pub chat: Option<String>,
    pub channel: Option<Id>,
    #[serde(rename = "for")]
    pub senders: Option<Members>,
    pub agent: String,
}

impl Bot {
    pub fn new(platform: Platform) -> Self {
        Self {
            platform,
            agent: None,
            unknown_chats: None,
            native_commands: true,
            gates: IndexMap::new(),
            default: Rule::default(),
            dm: Rule::default(),
            chats: IndexMap::new(),
            routes: Vec::new(),
            sender_hooks: Vec::new(),
        }
    }

    pub(super) fn to_value(&self, inherited: &Fields) -> Value {
        let (default, inherited) = self.default.below(inherited);
        let chats: Value = self.chats.iter().map(|(key, chat)| (key, chat.to_value(&inherited))).collect();
        let gates: IndexMap<_, _> = self.gates.iter().filter(|&(gate, &on)| on != gate.on_by_default()).collect();
        let fields = [
            ("platform", json!(self.platform)),
            ("agent", json!(self.agent)),
            ("match_names", json!(self.matches_names().then_some(true))),
            ("unknown_chats", json!(self.unknown_chats.filter(|&choice| choice != UnknownChats::Ask))),
            ("native_commands", json!((!self.native_commands).then_some(false))),
            ("gates", json!(gates)),
            ("default", default.into()),
            ("dm", self.dm.below(&inherited).0.into()),
            ("chats", chats),
            ("routes", json!(self.routes)),
            ("hooks", json!((!self.sender_hooks.is_empty()).then(|| json!({"sender": self.sender_hooks})))),
        ];
        fields.into_iter().filter(|(_, value)| !is_empty(value)).collect()
    }

    fn matches_names(&self) -> bool {
        let in_rule = |rule: &Rule| rule.members.as_ref().is_some_and(Members::has_names);
        let in_entry = |key: &String, rule| key.starts_with("name:") || in_rule(rule);
        in_rule(&self.dm)
            || self.chats.iter().any(|(key, chat)| {
                in_entry(key, &chat.rule) || chat.channels.iter().any(|(key, rule)| in_entry(key, rule))
            })
    }
}

impl Chat {
    fn to_value(&self, inherited: &Fields) -> Value {
        let (mut written, folded) = self.rule.below(inherited);
        written.entry("agent").or_insert_with(|| json!("none"));
        let channels: Value = self.channels.iter().map(|(key, rule)| (key, rule.below(&folded).0)).collect();
        if !is_empty(&channels) && channels != json!({ANY: {}}) {
            written.insert("channels".to_owned(), channels);
        }
        written.into()
    }
}

impl From<Rule> for Chat {
    fn from(rule: Rule) -> Self {
        Self { rule, channels: IndexMap::new() }
    }
}
