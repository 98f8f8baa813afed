//! Agents and capabilities.

use super::Reader;
use crate::{
    Capability, CapabilityPattern, Level,
    capability::family_of,
    document::{Agent, Map, Memory, Model},
    problem::quoted,
    yaml::Node,
};

impl Reader {
    pub(super) fn agent_name(&mut self, node: &Node) -> Option<String> {
        let name = self.name(node)?;
        if name.eq_ignore_ascii_case("none") {
            return self.refuse(node, "an agent cannot be called `none`, which means no agent", "choose another name");
        }
        Some(name)
    }

    pub(super) fn agent(&mut self, node: &Node) -> Option<Agent> {
        let fields =
            self.fields(node, "an agent", &["model", "fallback", "prompt", "capabilities", "max_steps", "memory"])?;
        Some(Agent {
            model: self.field(fields, "model", Self::model),
            fallback: self.field(fields, "fallback", Self::model),
            prompt: fields.given("prompt").and_then(|node| self.text(node)),
            capabilities: self.capability_patterns(fields.get("capabilities")),
            max_steps: fields.get("max_steps").and_then(|node| match self.number(node)? {
                0 => self.refuse(node, "an agent with 0 steps could never answer", "use 1 or more, or remove the key"),
                steps => Some(steps),
            }),
            memory: fields.get("memory").and_then(|node| self.memory(node)).unwrap_or_default(),
        })
    }

    /// Reads the tenant's own capabilities, and makes them and the built-in ones known.
    pub(super) fn declare_capabilities(&mut self, node: Option<&Node>) -> Map<String, Level> {
        Capability::BUILT_IN.iter().for_each(|capability| self.declare_capability(capability.name));
        let declared =
            self.map(node, "`capabilities`", Self::capability_name, |reader, node| reader.keyword(node, "level"));
        declared.into_iter().map(|(name, level)| (name, level.value)).collect()
    }

    pub(super) fn capability_patterns(&mut self, node: Option<&Node>) -> Vec<CapabilityPattern> {
        self.list(node, Self::capability_pattern)
    }

    pub(super) fn capability_pattern(&mut self, node: &Node) -> Option<CapabilityPattern> {
        let text = self.token(node)?;
        if !text.contains(':') && self.capabilities.contains(&format!("{text}:*")) {
            return self.refuse(
                node,
                format!("unknown capability {}", quoted(text)),
                format!("did you mean `{text}:*`?"),
            );
        }
        if text != "*" {
            self.declared(node, text, ("capability", "capabilities"), |reader| &reader.capabilities)?;
        }
        Some(text.into())
    }

    fn capability_name(&mut self, node: &Node) -> Option<String> {
        let name = self.name(node)?;
        let is_word = |part: &str| !part.is_empty() && !part.contains(|c: char| c == '*' || c.is_whitespace());
        if !name.split_once(':').is_some_and(|(family, action)| is_word(family) && is_word(action)) {
            let help = "write `family:action`, like `crm:refund`, with no spaces or `*`";
            return self.refuse(node, format!("{} is not a capability's name", quoted(&name)), help);
        }
        if Capability::built_in(&name).is_some() {
            return self.refuse(node, format!("`{name}` is built in, and its level is fixed"), "remove this line");
        }
        self.declare_capability(&name);
        Some(name)
    }

    fn declare_capability(&mut self, name: &str) {
        self.capabilities.extend([name.to_owned(), format!("{}:*", family_of(name))]);
    }

    fn model(&mut self, node: &Node) -> Option<Model> {
        let text = self.token(node)?;
        match text.split_once('/') {
            Some((provider, name)) if !provider.is_empty() && !name.is_empty() => {
                Some(Model { provider: provider.to_owned(), name: name.to_owned() })
            }
            _ => {
                let help = "put the name that you gave the provider first, like `main/some-model`";
                self.refuse(node, format!("{} is not written `provider/model`", quoted(text)), help)
            }
        }
    }

    fn memory(&mut self, node: &Node) -> Option<Memory> {
        let fields = self.fields(node, "`memory`", &["write", "read", "recall"])?;
        Some(Memory {
            write: fields.given("write").and_then(|node| self.name(node)),
            read: self.list(fields.get("read"), Self::name),
            recall: self.list(fields.get("recall"), Self::name),
        })
    }
}
