//! The top of a policy.

use super::{Names, Reader, fields::Fields, id::Kind, selector::Allows, settings::Stand};
use crate::{
    Document,
    document::{Bot, Located, Map, Person, Selectors, Settings},
    problem::quoted,
    yaml::Node,
};

const KEYS: &[&str] = &[
    "version",
    "people",
    "groups",
    "capabilities",
    "agents",
    "budget",
    "default",
    "dm",
    "bots",
    "grants",
    "overrides",
    "protected",
    "tests",
    // Editors find the schema of a JSON file by this key.
    "$schema",
];

impl Reader {
    pub(super) fn policy(&mut self, root: &Node) -> Option<Document> {
        if root.is_null() {
            return self.refuse(root, "the policy is empty", "start it with `version: 1`");
        }
        let fields = self.fields_with_hints(root, "the top of a policy", KEYS, |key| match key {
            "capabilities" => None,
            "chats" | "routes" | "hooks" | "gates" | "agent" | "match_names" => Some("move it under a bot"),
            "pairing" | "decline" => Some("move it under `dm`"),
            _ => Settings::KEYS.contains(&key).then_some("move it under `default`, or to a chat's entry"),
        })?;
        self.version(fields);
        // Names count as declared even where their entry has a fault, so that one slip gives one error.
        (self.agents, self.bots, self.groups) =
            (names(fields, "agents"), names(fields, "bots"), names(fields, "groups"));
        let capabilities = self.declare_capabilities(fields.get("capabilities"));
        let groups = self.groups(fields.get("groups"));
        let bots = self.map(fields.get("bots"), "`bots`", Self::name, Self::bot);
        Some(Document {
            people: self.map(
                fields.get("people"),
                "`people`",
                |reader, key| reader.id(key, Kind::Sender),
                Self::person,
            ),
            agents: self.map(fields.get("agents"), "`agents`", Self::agent_name, Self::agent),
            budget: self.budget(fields.get("budget")),
            default: self.level(fields.get("default"), Stand::Default, shared_allows(&bots, |bot| &bot.default)),
            dm: self.level(fields.get("dm"), Stand::Dm, shared_allows(&bots, |bot| &bot.dm)),
            grants: self.located_list(fields.get("grants"), Self::grant),
            overrides: self.located_list(fields.get("overrides"), Self::exception),
            protected: self.list(fields.get("protected"), |reader, id| reader.id(id, Kind::Any)).into_iter().collect(),
            tests: self.located_list(fields.get("tests"), Self::test),
            groups,
            capabilities,
            bots,
        })
    }

    fn version(&mut self, fields: Fields<'_>) -> Option<()> {
        let node = self.required(fields, "version", "1")?;
        match self.token(node)? {
            "1" => Some(()),
            other => self.refuse(node, format!("unknown version {}", quoted(other)), "this release reads `version: 1`"),
        }
    }

    fn groups(&mut self, node: Option<&Node>) -> Map<String, Located<Selectors>> {
        let groups = self.map(node, "`groups`", Self::name, |reader, node| reader.selectors(node, Allows::InGroup));
        let with_names = groups.iter().filter(|(_, group)| !group.index.names.is_empty());
        self.groups_with_names = with_names.map(|(name, _)| name.clone()).collect();
        groups
    }

    fn person(&mut self, node: &Node) -> Option<Person> {
        let fields = self.fields(node, "a person's entry", &["tier", "note"])?;
        let note = fields.given("note").and_then(|node| self.text(node));
        let tier = self.required(fields, "tier", "member")?;
        Some(Person { tier: self.keyword(tier, "tier")?, note })
    }
}

fn names(fields: Fields<'_>, section: &str) -> Names {
    let entries = fields.get(section).and_then(Node::entries).unwrap_or_default();
    entries.iter().filter_map(|(key, _)| Some(key.text()?.trim().to_owned())).collect()
}

/// A level that all bots share may match by name if every bot that inherits its `members` does.
fn shared_allows(bots: &Map<String, Located<Bot>>, own_level: fn(&Bot) -> &Settings) -> Allows {
    let all_may = bots.values().all(|bot| bot.match_names || own_level(bot).members.is_some());
    if all_may { Allows::Names } else { Allows::IdsOnly }
}
