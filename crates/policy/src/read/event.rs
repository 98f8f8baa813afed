//! Events, as tests and files give them. A null counts as absent, except in `roles`.

use std::collections::BTreeMap;

use super::{Reader, fields::Fields, id::Kind};
use crate::{Call, Channel, Chat, Event, Id, Sender, Target, Thread, problem::quoted, yaml::Node};

const KEYS: &[&str] = &[
    "bot",
    "at",
    "chat",
    "channel",
    "thread",
    "sender",
    "facts",
    "text",
    "mentions_bot",
    "replies_to_bot",
    "mentions_others",
    "command",
    "press",
    "business",
    "turns_this_hour",
    "over_budget",
    "call",
    "message_id",
    "roster",
];

impl Reader {
    pub(super) fn event(&mut self, node: &Node) -> Option<Event> {
        let fields = self.fields(node, "an event", KEYS)?;
        let bot = self.required(fields, "bot", "NAME").and_then(|node| self.name(node));
        let sender = self.required(fields, "sender", "{ id: discord:user:N }").and_then(|node| self.sender(node));
        Some(Event {
            at: fields.given("at").and_then(|node| self.time(node)),
            chat: fields.given("chat").and_then(|node| self.chat(node)),
            channel: fields.given("channel").and_then(|node| self.channel(node)),
            thread: fields.given("thread").and_then(|node| self.thread(node)),
            facts: self.facts(fields.get("facts")),
            text: self.words(fields, "text"),
            mentions_bot: self.flag(fields, "mentions_bot"),
            replies_to_bot: self.flag(fields, "replies_to_bot"),
            mentions_others: self.flag(fields, "mentions_others"),
            command: fields
                .given("command")
                .and_then(|node| self.token(node))
                .map(|name| name.trim_start_matches('/').into()),
            press: self.flag(fields, "press"),
            business: self.flag(fields, "business"),
            turns_this_hour: fields.given("turns_this_hour").and_then(|node| self.number(node)).unwrap_or_default(),
            over_budget: self.flag(fields, "over_budget"),
            call: fields.given("call").and_then(|node| self.call(node)),
            message_id: self.words(fields, "message_id"),
            roster: self.list(fields.get("roster"), Self::name),
            bot: bot?,
            sender: sender?,
        })
    }

    fn sender(&mut self, node: &Node) -> Option<Sender> {
        let fields = self.fields(node, "a sender", &["id", "name", "bot", "roles", "status", "on_behalf_of"])?;
        let roles = fields.get("roles");
        Some(Sender {
            name: self.words(fields, "name"),
            bot: self.flag(fields, "bot"),
            roles: (!roles.is_some_and(Node::is_null))
                .then(|| self.list(roles, |reader, role| reader.id(role, Kind::Role))),
            status: fields.given("status").and_then(|node| self.text(node)),
            on_behalf_of: fields.given("on_behalf_of").and_then(|node| self.keyword(node, "`on_behalf_of` value")),
            id: self.own_id(fields, Kind::Sender)?,
        })
    }

    fn chat(&mut self, node: &Node) -> Option<Chat> {
        let fields = self.fields(node, "a chat", &["id", "name", "added_by_owner"])?;
        let (name, added_by_owner) = (self.words(fields, "name"), self.flag(fields, "added_by_owner"));
        Some(Chat { id: self.own_id(fields, Kind::Chat)?, name, added_by_owner })
    }

    fn channel(&mut self, node: &Node) -> Option<Channel> {
        let fields = self.fields(node, "a channel", &["id", "name"])?;
        Some(Channel { name: self.words(fields, "name"), id: self.own_id(fields, Kind::Channel)? })
    }

    fn thread(&mut self, node: &Node) -> Option<Thread> {
        let fields = self.fields(node, "a thread", &["id", "opened_by_bot"])?;
        Some(Thread { opened_by_bot: self.flag(fields, "opened_by_bot"), id: self.own_id(fields, Kind::Channel)? })
    }

    fn facts(&mut self, node: Option<&Node>) -> BTreeMap<String, bool> {
        let read_key = |reader: &mut Self, key: &Node| {
            let text = reader.token(key)?;
            let help = "a fact's key starts with `member-of:`, `can-view:` or `list:`";
            reader
                .look_up(key, text)
                .unwrap_or_else(|| reader.refuse(key, format!("unknown fact {}", quoted(text)), help))
        };
        let read_answer =
            |reader: &mut Self, answer: &Node| if answer.is_null() { None } else { reader.switch(answer) };
        let facts = self.map(node, "`facts`", read_key, read_answer);
        facts.into_iter().map(|(look_up, answer)| (look_up.to_string(), answer.value)).collect()
    }

    fn call(&mut self, node: &Node) -> Option<Call> {
        let fields = self.fields(node, "a call", &["capability", "targets", "task_mode", "loans"])?;
        Some(Call {
            targets: self.list(fields.get("targets"), Self::target),
            task_mode: fields.given("task_mode").and_then(|node| self.keyword(node, "task mode")).unwrap_or_default(),
            loans: self.list(fields.get("loans"), Self::name),
            capability: self.required(fields, "capability", "messages:read").and_then(|node| self.name(node))?,
        })
    }

    fn target(&mut self, node: &Node) -> Option<Target> {
        let fields = self.fields(node, "a target", &["id", "chat", "channel"])?;
        Some(Target {
            chat: fields.given("chat").and_then(|node| self.id(node, Kind::Any)),
            channel: fields.given("channel").and_then(|node| self.id(node, Kind::Channel)),
            id: self.own_id(fields, Kind::Any)?,
        })
    }

    fn own_id(&mut self, fields: Fields<'_>, kind: Kind) -> Option<Id> {
        let node = self.required(fields, "id", "ID")?;
        self.id(node, kind)
    }

    fn flag(&mut self, fields: Fields<'_>, key: &str) -> bool {
        fields.given(key).and_then(|node| self.switch(node)).unwrap_or_default()
    }

    fn words(&mut self, fields: Fields<'_>, key: &str) -> String {
        fields.given(key).and_then(|node| self.text(node)).unwrap_or_default()
    }
}
