//! The agents, their models, and which one answers when no binding says.

use std::collections::HashMap;

use postern_policy::PatternTrial;
use serde_json::{Map, Value, json};

use crate::{
    draft::Draft,
    input::{Field, is_literal},
};

/// The agent of a file that lists none.
const MAIN: &str = "main";

pub struct Roster<'a> {
    agents: Field<'a>,
    /// The settings of each listed agent, by its name in the policy.
    pub entries: HashMap<String, Field<'a>>,
    /// Each agent's mention patterns, once they have been needed.
    pub patterns: HashMap<String, Vec<String>>,
    pub trial: PatternTrial,
    pub fallback: Option<String>,
}

impl<'a> Roster<'a> {
    pub fn read(file: &Field<'a>, draft: &mut Draft) -> Self {
        let agents = file.get("agents");
        let mut roster = Self {
            agents: agents.clone(),
            entries: HashMap::new(),
            patterns: HashMap::new(),
            trial: PatternTrial::default(),
            fallback: None,
        };
        let mut names = Vec::new();
        for (id, entry) in listed(&agents) {
            let name = roster.define(&id, &entry, draft);
            if roster.entries.insert(name.clone(), entry).is_none() {
                names.push(name);
            }
        }
        roster.fallback = roster.find_fallback(&names, draft);
        agents.note(
            "workspaces, prompt files and tools are not imported, so give each agent its `prompt` and `capabilities`, \
             and add the providers that the models name",
        );
        roster
    }

    /// The policy's name for the agent that `field` refers to, which is defined here if nothing else does.
    pub fn named(&self, field: &Field<'a>, draft: &mut Draft) -> Option<String> {
        let id = field.parse("is no agent's id", agent_id)?;
        if !draft.agents.contains(&id) {
            field.note(format!("{} is not among the agents, so it became a new one", field.quoted()));
        }
        Some(self.define(&id, field, draft))
    }

    fn define(&self, id: &str, entry: &Field<'a>, draft: &mut Draft) -> String {
        draft.agents.entry(id, entry, || models(&entry.get("model").or(|| self.agents.get("defaults").get("model")))).0
    }

    fn find_fallback(&self, names: &[String], draft: &mut Draft) -> Option<String> {
        let is_marked = |name: &&String| {
            self.entries.get(*name).is_some_and(|entry| entry.get("default").flag(false) == Some(true))
        };
        let marked: Vec<_> = names.iter().filter(is_marked).collect();
        let is_explicit = self.agents.get("ownership").text().is_some_and(|text| text == "explicit");
        let system = || self.agents.get("defaults").get("systemAgent").get("agentId");
        match (names, marked.first()) {
            ([only], _) => Some(only.clone()),
            _ if is_explicit && system().is_set() => self.named(&system(), draft),
            ([], _) => Some(self.define(MAIN, &self.agents.get(MAIN), draft)),
            (_, Some(&marked)) => Some(marked.clone()),
            ([first, ..], None) if !is_explicit && !self.agents.get("entries").is_set() => {
                let message =
                    format!("no agent is the `default`, so the first, `{first}`, answers where no binding applies");
                self.agents.get("list").note(message);
                Some(first.clone())
            }
            _ => {
                self.agents.note("no agent is the `default`, so nobody is answered where no binding applies");
                None
            }
        }
    }
}

fn agent_id(text: &str) -> Option<String> {
    Some(text.trim().to_lowercase()).filter(|id| !id.is_empty() && is_literal(id) && id != "$include")
}

fn listed<'a>(agents: &Field<'a>) -> Vec<(String, Field<'a>)> {
    let entries = agents.get("entries");
    let listed: Vec<_> = if entries.is_set() {
        entries.entries().into_iter().map(|(id, entry)| (agent_id(id), entry)).collect()
    } else {
        let id = |entry: &Field<'a>| entry.get("id").text().and_then(|id| agent_id(&id));
        agents.get("list").items().into_iter().map(|entry| (id(&entry), entry)).collect()
    };
    let usable = |(id, entry): (Option<String>, Field<'a>)| {
        if id.is_none() {
            entry.leave_out("it has no id that can be read");
        }
        Some((id?, entry))
    };
    listed.into_iter().filter_map(usable).collect()
}

/// An agent's `model` and `fallback`, from a model's name or from `{primary, fallbacks}`.
fn models(setting: &Field<'_>) -> Map<String, Value> {
    let primary = if setting.is_map() { setting.get("primary") } else { setting.clone() };
    let mut fallbacks = setting.get("fallbacks").items().into_iter();
    let chosen = [("model", Some(primary)), ("fallback", fallbacks.next())];
    fallbacks.for_each(|spare| spare.leave_out("an agent has one fallback"));
    let model = |field: Field<'_>| {
        field.parse("is no model like `provider/model`", |text| {
            let (provider, name) = text.split_once('/')?;
            (is_literal(text) && !provider.is_empty() && !name.is_empty()).then(|| json!(text))
        })
    };
    chosen.into_iter().filter_map(|(key, field)| Some((key.to_owned(), model(field?)?))).collect()
}
