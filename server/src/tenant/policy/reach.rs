//! How far a policy's agents reach, and who is admitted at each of its places.

use chrono::Utc;
use postern_api::{AgentReach, HeldCapability, MatrixPlace, RulePlace};
use postern_policy::{
    Document, Id, Platform, Policy,
    document::{Agent, Memory},
    who,
};

pub fn of_agents(document: &Document) -> impl Iterator<Item = AgentReach> {
    document.agents.iter().map(|(name, agent)| {
        let others = |related: &dyn Fn(&Memory) -> bool| {
            let others = document.agents.iter().filter(|(other, theirs)| *other != name && related(&theirs.memory));
            others.map(|(other, _)| other.clone()).collect()
        };
        let own = &agent.memory;
        AgentReach {
            name: name.clone(),
            capabilities: held(document, agent),
            writes: own.write.clone(),
            reads: own
                .write
                .iter()
                .chain(own.read.iter().filter(|line| Some(*line) != own.write.as_ref()))
                .cloned()
                .collect(),
            recalls: own.recall.clone(),
            read_by: others(&|theirs| reads_from(theirs, own)),
            reads_from: others(&|theirs| reads_from(own, theirs)),
        }
    })
}

fn reads_from(reader: &Memory, writer: &Memory) -> bool {
    writer.write.as_ref().is_some_and(|line| reader.write == writer.write || reader.read.contains(line))
}

fn held(document: &Document, agent: &Agent) -> Vec<HeldCapability> {
    let held = document
        .all_capabilities()
        .filter(|capability| agent.capabilities.iter().any(|pattern| pattern.covers(capability.name)));
    let described = held.map(|capability| {
        let off_for = document.bots.iter().filter(|(_, bot)| capability.gate.is_some_and(|gate| !bot.gate_is_on(gate)));
        HeldCapability {
            name: capability.name.to_owned(),
            level: capability.level,
            owners_only: capability.is_for_owners_only(),
            off_for: off_for.map(|(name, _)| name.clone()).collect(),
        }
    });
    described.collect()
}

/// Each bot's DMs, and each of its chats or, where a chat lists its channels, those.
pub fn places(document: &Document, only: Option<&str>) -> Vec<RulePlace> {
    let mut places = Vec::new();
    for (name, bot) in document.bots.iter().filter(|(name, _)| only.is_none_or(|only| only == *name)) {
        let of_bot = RulePlace { bot: Some(name.clone()), ..RulePlace::default() };
        places.push(RulePlace { dm: true, ..of_bot.clone() });
        for (key, entry) in &bot.chats {
            let chat = RulePlace { chat: Some(key.to_string()), ..of_bot.clone() };
            places
                .extend(entry.channels.keys().map(|key| RulePlace { channel: Some(key.to_string()), ..chat.clone() }));
            places.extend(entry.channels.is_empty().then_some(chat));
        }
    }
    places
}

pub fn at(policy: &Policy, place: RulePlace) -> MatrixPlace {
    let bot = place.bot.clone().unwrap_or_default();
    // No platform gives out this id, so only an entry by name, or `*`, can match it.
    let unnamed =
        if policy.platform_of(&bot) == Some(Platform::Telegram) { Id::TelegramChat(0) } else { Id::DiscordGuild(0) };
    let name =
        |key: &Option<String>| key.as_deref().and_then(|key| key.strip_prefix("name:")).unwrap_or_default().to_owned();
    let asked = who::Place {
        bot,
        chat: place.chat.as_ref().map(|key| key.parse().unwrap_or(unnamed)),
        chat_name: name(&place.chat),
        channel: place.channel.as_ref().and_then(|key| key.parse().ok()),
        channel_name: name(&place.channel),
        ..who::Place::default()
    };
    MatrixPlace { admissions: who::at_place(policy, &asked, Utc::now()), place }
}
