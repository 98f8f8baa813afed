use std::collections::BTreeMap;

use postern_api::engine::{CapabilityPattern, Id, Level, Platform, Tier};
use postern_api::{Bot, ClientError, TenantClient};
use serde::Deserialize;

use crate::remote::Answer;

/// The parts of the policy in force that forms are built from.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Outline {
    pub people: BTreeMap<Id, Person>,
    /// The tenant's own.
    pub capabilities: BTreeMap<String, Level>,
    pub agents: BTreeMap<String, Agent>,
    pub bots: BTreeMap<String, BotEntry>,
}

/// An entry of `people`.
#[derive(Clone, PartialEq, Deserialize)]
pub struct Person {
    pub tier: Tier,
    pub note: Option<String>,
}

/// An entry of `agents`.
#[derive(Clone, Default, PartialEq, Deserialize)]
pub struct Agent {
    pub model: Option<String>,
    pub prompt: Option<String>,
    #[serde(default)]
    pub capabilities: Vec<String>,
}

/// An entry of `bots`.
#[derive(Clone, PartialEq, Deserialize)]
pub struct BotEntry {
    pub platform: Platform,
    /// Who answers the owners' DMs.
    pub agent: Option<String>,
    #[serde(default)]
    pub chats: BTreeMap<String, serde::de::IgnoredAny>,
}

impl Outline {
    /// Reads it from the server.
    pub async fn load(api: &TenantClient) -> Answer<Self> {
        serde_json::from_value(api.policy_document().await?).map_err(|error| ClientError::Unreadable(error.to_string()))
    }

    /// The owners who can reach `bot`. Made-up people reach only sandbox bots, and real ones only real bots.
    pub fn owners_of(&self, bot: &Bot) -> Vec<(Id, Person)> {
        let reaches = |id: Id| id.platform() == bot.platform && id.is_made_up() == bot.sandbox;
        let owners = self.people.iter().filter(|(id, person)| person.tier == Tier::Owner && reaches(**id));
        owners.map(|(id, person)| (*id, person.clone())).collect()
    }

    /// An agent that uses a model of `provider`, and the model's full name.
    pub fn agent_on(&self, provider: &str) -> Option<(String, String)> {
        let mut models = self.agents.iter().filter_map(|(name, agent)| Some((name.clone(), agent.model.clone()?)));
        models.find(|(_, model)| model.split('/').next() == Some(provider))
    }

    /// The agents that hold a capability.
    pub fn holders_of(&self, capability: &str) -> Vec<String> {
        let covers = |pattern: &String| CapabilityPattern::from(pattern.as_str()).covers(capability);
        let holders = self.agents.iter().filter(|(_, agent)| agent.capabilities.iter().any(covers));
        holders.map(|(name, _)| name.clone()).collect()
    }

    /// The agent that answers the owners of the bot named `bot`.
    pub fn agent_of(&self, bot: &str) -> Option<String> {
        self.bots.get(bot)?.agent.clone().filter(|agent| self.agents.contains_key(agent))
    }
}
