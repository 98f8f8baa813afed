//! A compiled policy.

use chrono::{DateTime, Utc};

use crate::{
    Channel, Chat, Decision, Document, Event, Id, LiveFacts, Platform, Problem, Ruling, TestFailure, Tier, Warning,
    decide::{
        Index, Question, decide,
        place::{Place, Site},
    },
    doctor,
    document::{Agent, Located, Model, Test},
    read,
};

/// The text that a new tenant starts from. It serves nobody.
pub const STARTER: &str = "\
# Who may talk to which bot, where, and what its agent may do for them.
# Nobody is served until they are named here.
version: 1
";

/// The JSON Schema of a policy, for editors.
pub const SCHEMA: &str = include_str!("../schema.json");

/// A valid policy, indexed for deciding.
#[derive(Debug)]
pub struct Policy {
    document: Document,
    index: Index,
}

impl Policy {
    /// Reads YAML or JSON, or lists all that is wrong with it, in the order of the text.
    pub fn compile(text: &str) -> Result<Self, Vec<Problem>> {
        read::document(text).map(|document| Self { index: Index::new(&document), document })
    }

    /// The policy that names nothing, and so serves nobody.
    pub fn empty() -> Self {
        Self { document: Document::default(), index: Index::default() }
    }

    /// The policy as typed data.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// Decides on `event`. `now` stands in for a missing `at`.
    pub fn decide(&self, event: &Event, now: DateTime<Utc>) -> Ruling<'_> {
        decide((&self.document, &self.index), event, now, Question::Admission, &mut None)
    }

    /// Decides whether a turn may start for the sender of `event`, be it a message or a command: the
    /// sender must be admitted, with an agent and within the limits, but need not have addressed the bot.
    pub fn decide_turn(&self, event: &Event, now: DateTime<Utc>) -> Ruling<'_> {
        decide((&self.document, &self.index), event, now, Question::Turn, &mut None)
    }

    /// Decides as [`decide`](Self::decide) does, and says why.
    pub fn explain(&self, event: &Event, now: DateTime<Utc>) -> Decision {
        let mut steps = Some(Vec::new());
        let Ruling { outcome, reason, tier, agent, call, rule, .. } =
            decide((&self.document, &self.index), event, now, Question::Admission, &mut steps);
        let (agent, trace) = (agent.map(str::to_owned), steps.unwrap_or_default());
        Decision { outcome, reason, tier, agent, call, rule: rule.to_json(), trace }
    }

    /// Runs the policy's own `tests`, and returns those that fail.
    pub fn run_tests(&self, now: DateTime<Utc>) -> Vec<TestFailure> {
        self.document.tests.iter().filter_map(|test| self.run_test(test, now)).collect()
    }

    /// Lists what is valid but probably not meant, in the order of the text.
    pub fn doctor(&self, facts: &LiveFacts, now: DateTime<Utc>) -> Vec<Warning> {
        doctor::examine(&self.document, facts, now)
    }

    /// The doctor's warnings about pinned contexts, which only a server can look up.
    pub fn check_contexts(&self, known: &crate::KnownContexts) -> Vec<Warning> {
        crate::doctor::contexts::examine(&self.document, known)
    }

    /// The platform of the bot called `bot`.
    pub fn platform_of(&self, bot: &str) -> Option<Platform> {
        self.document.bots.get(bot).map(|bot| bot.platform)
    }

    /// The agent called `name`.
    pub fn agent(&self, name: &str) -> Option<&Agent> {
        self.document.agents.get(name).map(|agent| &agent.value)
    }

    /// Each model and fallback that an agent names, and so each provider.
    pub fn providers(&self) -> impl Iterator<Item = &Located<Model>> {
        self.document.agents.values().flat_map(|agent| [&agent.model, &agent.fallback]).flatten()
    }

    /// Whether `people` makes `id` an owner.
    pub fn is_owner(&self, id: Id) -> bool {
        self.document.tier_of(id) == Some(Tier::Owner)
    }

    /// Whether `bot` may answer anyone in a channel or one of its threads or, with neither, anywhere in the
    /// chat. Where that hangs on a route or a hook, it may.
    pub fn serves(&self, bot: &str, chat: &Chat, channel: Option<&Channel>, thread: Option<Id>) -> bool {
        let Some(bot) = self.document.bots.get(bot) else { return false };
        let site = Site::in_chat(&self.document, bot, chat, channel, Place::in_chat(chat.id, channel, thread));
        let is_open = |site: Site<'_>| {
            let has_agent = site.chat.is_some() && (site.rule.agent().is_some() || !bot.routes.is_empty());
            site.rule.enabled() && !site.is_unlisted_channel() && (has_agent || !bot.hooks.chat.is_empty())
        };
        match site.chat {
            Some((_, entry)) if channel.is_none() && thread.is_none() && !entry.channels.is_empty() => {
                let mut channels = entry.channels.iter();
                channels.any(|channel| is_open(Site::with_entries(&self.document, bot, site.chat, Some(channel))))
            }
            _ => is_open(site),
        }
    }

    fn run_test(&self, test: &Located<Test>, now: DateTime<Utc>) -> Option<TestFailure> {
        let ruling = self.decide(&test.event, now);
        let found = [
            ("outcome", Some(ruling.outcome.as_str())),
            ("reason", ruling.reason.map(|reason| reason.as_str())),
            ("tier", Some(ruling.tier.as_str())),
            ("agent", ruling.agent),
            ("call", ruling.call.map(|verdict| verdict.as_str())),
        ];
        let show = |word: Option<&str>| word.map_or("none".to_owned(), |word| format!("`{word}`"));
        let misses = found.into_iter().filter_map(|(key, found)| {
            let expected = test.expect.get(key)?.as_deref();
            (expected != found).then(|| format!("expected {key} {}, got {}", show(expected), show(found)))
        });
        let mut message = Some(misses.collect::<Vec<_>>().join("; ")).filter(|message| !message.is_empty())?;
        if let Some(reason) = ruling.reason.filter(|_| !test.expect.contains_key("reason")) {
            message = format!("{message} (the reason is `{reason}`)");
        }
        Some(TestFailure { name: test.name.clone(), line: test.line, message })
    }
}
