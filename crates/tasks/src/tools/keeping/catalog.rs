//! The tools for what is kept, and for work that others do. The doc comments are what a model reads.

use std::sync::LazyLock;

use postern_chat::tools::{schema_of, variant_of};
use postern_policy::Id;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

/// Each one's name and capability.
pub(super) const TOOLS: &[(&str, &str)] = &[
    ("search_history", "messages:search"),
    ("search_memory", "memory:read"),
    ("search_knowledge", "memory:read"),
    ("remember", "memory:write"),
    ("set_preference", "memory:write"),
    ("forget_memory", "memory:forget"),
    ("list_skills", "skills:read"),
    ("load_skill", "skills:read"),
    ("save_skill", "skills:write"),
    ("delete_skill", "skills:write"),
    ("list_files", "files:read"),
    ("read_file", "files:read"),
    ("write_file", "files:write"),
    ("list_schedules", "schedules:read"),
    ("create_schedule", "schedules:write"),
    ("cancel_schedule", "schedules:write"),
    ("call_agent", "agents:call"),
    ("start_agent", "agents:call"),
    ("bind_context", "contexts:bind"),
    ("unbind_context", "contexts:bind"),
];

static SCHEMA: LazyLock<Value> = LazyLock::new(schema_of::<Keeping>);

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(tag = "tool", content = "arguments", rename_all = "snake_case", deny_unknown_fields)]
pub(in crate::tools) enum Keeping {
    /// Search what this bot has heard in groups and channels, best match first.
    SearchHistory {
        query: String,
        /// Only this server or group.
        chat: Option<Id>,
    },
    /// Search your memory, or without a query list its newest entries.
    SearchMemory { query: Option<String> },
    /// Search your documents. Name the document in square brackets wherever you use one.
    SearchKnowledge { query: String },
    /// Keep one short fact for later conversations.
    Remember {
        text: String,
        /// Keep it for the requester alone. It then never comes up in a group.
        #[serde(default)]
        private: bool,
        /// The person whom it is about, who can then have it forgotten.
        about: Option<Id>,
    },
    /// Keep how the requester likes to be answered. Unlike a private fact, it also holds in groups.
    SetPreference {
        preference: Preference,
        /// A language tag such as `pt-BR`; a tone out of `formal`, `casual`, `brief`, `detailed` and `playful`;
        /// or the name that they have just asked to be called by.
        value: String,
    },
    /// Forget a memory, and whatever was made from it.
    ForgetMemory { id: String },
    /// List the saved procedures that you can load.
    ListSkills {},
    /// Load a saved procedure. It approves nothing: each of its steps needs what it would need anyway.
    LoadSkill { name: String },
    /// Save a procedure for the requester, or replace the one of that name.
    SaveSkill {
        name: String,
        /// Its first line says what it is for.
        text: String,
        /// Share it with everyone in this server or group.
        #[serde(default)]
        shared: bool,
    },
    /// Delete a saved procedure.
    DeleteSkill {
        name: String,
        #[serde(default)]
        shared: bool,
    },
    /// List this task's files.
    ListFiles {},
    /// Read one of this task's files.
    ReadFile { name: String },
    /// Write a text file that stays with this task, or replace the one of that name.
    WriteFile { name: String, text: String },
    /// List the requester's schedules.
    ListSchedules {},
    /// Have a prompt run later, here, for the requester. Give either `cron` or `at`.
    CreateSchedule {
        prompt: String,
        /// Minute, hour, day, month and weekday, such as `0 9 * * MON`.
        cron: Option<String>,
        /// One local time, such as `2027-03-01T09:00:00`.
        at: Option<String>,
        /// Such as `Europe/Lisbon`. Ask the requester if you do not know it.
        time_zone: String,
    },
    /// Cancel a schedule.
    CancelSchedule { id: String },
    /// Hand a request to another agent, and wait for its answer. It sees nothing else of this conversation.
    CallAgent { agent: String, request: String },
    /// Start a new agent for one request, and wait for its answer. It sees nothing else of this conversation.
    StartAgent {
        instructions: String,
        request: String,
        /// Those of your own capabilities that it needs, such as `messages:read`.
        #[serde(default)]
        capabilities: Vec<String>,
    },
    /// Say what this conversation is about, so that every turn here gets that context's text.
    BindContext {
        name: String,
        /// The entity, if the context has several.
        key: Option<String>,
    },
    /// Take a bound context off this conversation.
    UnbindContext { name: String },
}

/// All that follows a person into public.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(in crate::tools) enum Preference {
    Language,
    Tone,
    Name,
}

impl Keeping {
    pub(in crate::tools) fn describe(name: &str) -> Option<(String, Value)> {
        variant_of(&SCHEMA, name)
    }
}
