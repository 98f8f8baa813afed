//! Hooks.

use super::{Reader, fields::Fields, selector::Allows, settings::Stand};
use crate::{
    Tier,
    document::{ChatHook, Condition, EngageHook, Hooks, SenderHook},
    yaml::Node,
};

/// Bounds the time that parsing all of a policy's conditions takes.
const MAX_CONDITION_BYTES: usize = 32 << 10;
/// Bounds the time that one event can take.
const MAX_COST_PER_BOT: u64 = 200_000;

impl Reader {
    pub(super) fn hooks(&mut self, node: &Node, allows: Allows) -> Option<Hooks> {
        let fields = self.fields(node, "`hooks`", &["chat", "sender", "engage"])?;
        let hooks = Hooks {
            chat: self.located_list(fields.get("chat"), |reader, hook| reader.chat_hook(hook, allows)),
            sender: self.located_list(fields.get("sender"), Self::sender_hook),
            engage: self.located_list(fields.get("engage"), Self::engage_hook),
        };
        let cost: u64 = hooks.conditions().map(|(_, condition)| condition.cost()).sum();
        if cost > MAX_COST_PER_BOT {
            let message =
                format!("this bot's hooks could take {cost} steps for one message; the limit is {MAX_COST_PER_BOT}");
            return self.refuse(node, message, "use fewer or simpler conditions");
        }
        Some(hooks)
    }

    fn chat_hook(&mut self, node: &Node, allows: Allows) -> Option<ChatHook> {
        let fields = self.fields(node, "a chat hook", &["when", "set"])?;
        let set = self.required(fields, "set", "{ agent: NAME }");
        Some(ChatHook { set: self.level(set, Stand::Hook, allows), when: self.when(fields)? })
    }

    fn sender_hook(&mut self, node: &Node) -> Option<SenderHook> {
        let keys = ["when", "tier", "commands", "add_commands", "capabilities"];
        let belongs = |key: &str| (key == "set").then_some("put its fields directly beside `when`");
        let fields = self.fields_with_hints(node, "a sender hook", &keys, belongs)?;
        Some(SenderHook {
            tier: fields.get("tier").and_then(|node| match self.keyword(node, "tier")? {
                Tier::Owner => self.refuse(node, "a hook cannot make an owner", "list owners under `people`"),
                tier => Some(tier),
            }),
            commands: fields.get("commands").map(|node| self.commands(Some(node))),
            add_commands: self.commands(fields.get("add_commands")),
            capabilities: fields.get("capabilities").map(|node| self.capability_patterns(Some(node))),
            when: self.when(fields)?,
        })
    }

    fn engage_hook(&mut self, node: &Node) -> Option<EngageHook> {
        let fields = self.fields(node, "an engage hook", &["when", "engage", "steer"])?;
        let engage = self.required(fields, "engage", "true").and_then(|node| self.switch(node));
        let steer = fields.given("steer").and_then(|node| self.text(node));
        Some(EngageHook { when: self.when(fields)?, engage: engage?, steer })
    }

    fn when(&mut self, fields: Fields<'_>) -> Option<Condition> {
        let node = self.required(fields, "when", "'CONDITION'")?;
        let source = self.token(node)?;
        if let Some(condition) = self.conditions.get(source) {
            return Some(condition.clone());
        }
        if self.condition_bytes > MAX_CONDITION_BYTES {
            let message = format!("the policy's conditions are longer than {} KiB in all", MAX_CONDITION_BYTES >> 10);
            return self.refuse(node, message, "use fewer hooks");
        }
        self.condition_bytes += source.len().min(Condition::MAX_CHARS);
        match Condition::compile(source, &mut self.regexes) {
            Ok(condition) => Some(self.conditions.entry(source.to_owned()).or_insert(condition).clone()),
            Err(fault) => self.refuse(node, fault.message, fault.help),
        }
    }
}
