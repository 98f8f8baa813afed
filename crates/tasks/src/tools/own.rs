//! Postern's own tools. The doc comments are what a model reads.

use std::sync::LazyLock;

use postern_chat::tools::{ActionError, Plan, schema_of, variant_of};
use postern_gate::Result;
use postern_policy::Id;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{Attempt, Job, Output, Work, failed};
use crate::{Standing, run::Run};

/// Each one's name and capability, but for those that only ask.
pub(super) const TOOLS: [(&str, &str); 6] = [
    ("access_overview", "access:read"),
    ("access_explain", "access:read"),
    ("access_update", "access:update"),
    ("access_widen", "access:widen"),
    ("audit_list", "audit:read"),
    ("chat_history", "messages:read"),
];

static SCHEMA: LazyLock<Value> = LazyLock::new(schema_of::<Own>);

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(tag = "tool", content = "arguments", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Own {
    /// Show the bots, the chats that they are in, who may talk to them there, and the policy's text.
    /// Read this before you change access.
    AccessOverview {},
    /// Explain, step by step, what a message from someone would get, and why.
    AccessExplain {
        /// An id or a `@username`.
        person: String,
        /// A DM if left out.
        chat: Option<Id>,
        channel: Option<Id>,
        /// Also explain a tool call with this capability.
        capability: Option<String>,
        /// This bot if left out.
        bot: Option<String>,
    },
    /// Change the policy in a way that opens nothing. A change that would is refused.
    AccessUpdate(Edits),
    /// Change the policy so that someone gets more. For "let this group talk to the bot, but without my tools",
    /// `serve_chat` with `members: ["everyone"]` and leave its `capabilities` unset: members get no tools by default.
    AccessWiden(Edits),
    /// List who changed what, newest first.
    AuditList {
        /// Words in the actor, the action (such as `policy.publish` or `tool.`), the subject or the detail.
        search: Option<String>,
        /// The `next` of the page before.
        cursor: Option<String>,
    },
    /// Read what this bot heard and said in one channel or topic of a group, newest first. DMs are not logged.
    ChatHistory {
        /// The current one if left out.
        chat: Option<Id>,
        /// The current one if left out.
        channel: Option<Id>,
        /// Only messages that hold these words.
        search: Option<String>,
        /// The `next` of the page before.
        cursor: Option<String>,
    },
    /// Ask the requester something that you need to go on, and wait for the answer.
    AskUser {
        question: String,
        /// Up to 5 short answers, shown as buttons.
        #[serde(default)]
        options: Vec<String>,
    },
    /// Ask an owner to lend you a capability for this task, and wait for the decision.
    RequestLoan { capability: String, reason: String },
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Edits {
    /// Applied in order, all or none. Each is one of:
    /// `{op: "serve_chat", bot, chat, agent, members: [SELECTOR]}`, `{op: "stop_serving", bot, chat}`,
    /// `{op: "set_tier", person, tier: owner|member|stranger|blocked}`, `{op: "remove_person", person}`,
    /// `{op: "add_grant", grant: {to, in?, level: read|write|destructive, mode: review|ask|auto, expires?}}`,
    /// `{op: "add_override", override: {to, in?, capability, effect: deny|ask|allow}}`,
    /// `{op: "remove_grant", index}`, `{op: "remove_override", index}`,
    /// `{op: "set", path: [KEY], value}`, `{op: "unset", path: [KEY]}`.
    /// A selector is `owners`, `listed`, `everyone` or an id. `@username` may stand for a person's id.
    pub(super) edits: Vec<Map<String, Value>>,
    /// A few words for the policy's history.
    pub(super) summary: Option<String>,
}

impl Own {
    pub(super) fn describe(name: &str) -> Option<(String, Value)> {
        variant_of(&SCHEMA, name)
    }

    pub(super) fn read(name: &str, arguments: &Value) -> Result<Self, ActionError> {
        serde_json::from_value(json!({"tool": name, "arguments": arguments}))
            .map_err(|error| ActionError::Failed(error.to_string()))
    }
}

impl Run<'_> {
    pub(super) async fn prepare_own(&self, standing: &Standing, own: Own) -> Result<Result<Job, ActionError>> {
        let plan = match &own {
            Own::AccessUpdate(edits) => return self.prepare_edit(standing, edits, false).await,
            Own::AccessWiden(edits) => return self.prepare_edit(standing, edits, true).await,
            // The log shows nobody a place that they could not read themselves.
            &Own::ChatHistory { chat, channel, .. } => self.plan_reading(standing, chat, channel).await,
            _ => Ok(Plan::default()),
        };
        Ok(plan.map(|plan| Job { targets: plan.targets.clone(), ..Job::new(Work::Read(own, plan), String::new()) }))
    }

    pub(super) async fn read_own(&self, standing: &Standing, own: &Own, plan: &Plan) -> Attempt<Output> {
        let result = match own {
            Own::AccessOverview {} => self.access_overview(standing).await?,
            Own::AccessExplain { person, chat, channel, capability, bot } => {
                self.access_explain(standing, bot.as_deref(), person, (*chat, *channel), capability.as_deref())
                    .await??
            }
            // It names the channels of every chat, and what was done in them.
            Own::AuditList { search, cursor } => {
                let text = self.audit_list(search.as_deref(), cursor.as_deref()).await?.to_string();
                return Ok(Output { text, sources: [postern_store::sources::Source::Person(self.person())].into() });
            }
            Own::ChatHistory { search, cursor, .. } => {
                return self.chat_history(standing, plan, search.as_deref(), cursor.as_deref()).await;
            }
            _ => return Err(failed("this tool reads nothing")),
        };
        Ok(result.to_string().into())
    }
}
