//! One level of the ladder.

use indexmap::IndexMap;
use postern_policy::document::{Browser, Command, Engage, HearBots, Limit};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::Members;

/// An importer states all that holds at a level. Only what differs from the levels above is written.
#[derive(Clone, Default, Serialize)]
pub struct Rule {
    pub title: Option<String>,
    pub enabled: Option<bool>,
    pub agent: Option<String>,
    pub members: Option<Members>,
    pub pairing: Option<bool>,
    pub decline: Option<String>,
    pub engage: Option<Engage>,
    pub mention_patterns: Option<Vec<String>>,
    pub ignore_other_mentions: Option<bool>,
    pub hear_bots: Option<HearBots>,
    pub auto_thread: Option<bool>,
    pub commands: Option<Vec<Command>>,
    pub capabilities: Option<Vec<String>>,
    pub limit: Option<Limit>,
    pub context: Option<Map<String, Value>>,
    pub browser: Option<Browser>,
    pub contexts: Option<IndexMap<String, String>>,
    pub prompt: Option<String>,
}

/// The fields of a rule, as they are written.
pub type Fields = Map<String, Value>;

impl Rule {
    pub fn closed() -> Self {
        Self { enabled: Some(false), ..Self::default() }
    }

    pub fn is_closed(&self) -> bool {
        self.enabled == Some(false)
    }

    /// What holds where no level says otherwise.
    pub(super) fn engine() -> Fields {
        let engine = Self {
            enabled: Some(true),
            members: Some(Members::default()),
            pairing: Some(false),
            engage: Some(Engage::Addressed),
            mention_patterns: Some(Vec::new()),
            ignore_other_mentions: Some(false),
            hear_bots: Some(HearBots::Never),
            auto_thread: Some(false),
            capabilities: Some(Vec::new()),
            limit: Some(Limit::default()),
            context: Some(Map::new()),
            ..Self::default()
        };
        engine.below(&Fields::new()).0
    }

    /// The fields to write under a level where `inherited` holds, and the fields that then hold.
    pub(super) fn below(&self, inherited: &Fields) -> (Fields, Fields) {
        let Value::Object(mut written) = json!(self) else { return Default::default() };
        // A channel's `agent` outranks routes, so it says something even where it repeats the chat's.
        written.retain(|key, value| !value.is_null() && (key == "agent" || inherited.get(key) != Some(value)));
        let mut folded = inherited.clone();
        folded.extend(written.clone());
        (written, folded)
    }
}
