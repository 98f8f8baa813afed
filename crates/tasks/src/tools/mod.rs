//! Every tool that a bot has, which of them a requester is offered, and what a call of one would do.

mod access;
mod asking;
mod own;
mod platform;
mod policy_edits;
mod records;
mod remote;

use std::time::Duration;

use postern_agent::{ToolSpec, mcp};
use postern_chat::tools::{self, Act, ActionError, Plan};
use postern_gate::{Publication, Result};
use postern_policy::{Target, Verdict};
use serde_json::Value;

use self::{own::Own, remote::Remote};
use crate::{Standing, run::Run};

pub(crate) const LONGEST_ACTION: Duration = Duration::from_secs(20);

/// A tool of any origin.
pub(crate) enum Tool {
    Platform(tools::Tool),
    /// One of Postern's own, by name.
    Own(&'static str),
    Remote(Box<Remote>),
}

/// What a name in a call stands for.
pub(crate) enum Found {
    /// With its capability.
    Tool(Tool, String),
    /// A question or a request for a loan, which run nothing.
    Asking,
}

/// A call whose arguments were read and checked.
pub(crate) struct Job {
    work: Work,
    pub(crate) targets: Vec<Target>,
    /// What it touches or opens, for its card and the audit log.
    pub(crate) subject: Vec<String>,
    /// Changes under one such name run one at a time: mostly a guild's or a group's id.
    pub(crate) lock: String,
}

enum Work {
    Platform(Act, Plan),
    /// One of Postern's own reads, with the place that it reads, if any.
    Read(Own, Plan),
    Edit(Publication),
    Remote(Box<Remote>, Value),
}

impl Job {
    /// How long it may run.
    pub(crate) fn longest(&self) -> Duration {
        match self.work {
            Work::Remote(..) => mcp::LONGEST_CALL + Duration::from_secs(1),
            _ => LONGEST_ACTION,
        }
    }
}

impl Tool {
    fn name(&self) -> &str {
        match self {
            Self::Platform(tool) => tool.name,
            Self::Own(name) => name,
            Self::Remote(remote) => &remote.offered_as,
        }
    }
}

impl Run<'_> {
    /// The tools whose verdict for this person here is not `deny`.
    pub(crate) async fn offered(&self, standing: &Standing) -> Result<Vec<ToolSpec>> {
        let (tools, mut offered) = (self.tools(standing).await?, Vec::new());
        for (tool, capability) in &tools {
            if self.is_open(standing, capability)? {
                offered.extend(self.spec(tool));
            }
        }
        let lendable = self.lendable(standing, &tools)?;
        offered.extend(asking::specs(!offered.is_empty(), &lendable));
        Ok(offered)
    }

    /// The tool of this name, unless the requester would not be offered it.
    pub(crate) async fn find_tool(&self, standing: &Standing, name: &str) -> Result<Option<Found>> {
        if asking::NAMES.contains(&name) {
            return Ok(standing.ruling()?.serving_agent.map(|_| Found::Asking));
        }
        let tool = self.tools(standing).await?.into_iter().find(|(tool, _)| tool.name() == name);
        let Some((tool, capability)) = tool else { return Ok(None) };
        Ok(self.is_open(standing, &capability)?.then_some(Found::Tool(tool, capability)))
    }

    /// Reads a call's arguments, and finds out what it would touch. It changes nothing.
    pub(crate) async fn prepare(
        &self,
        standing: &Standing,
        tool: Tool,
        arguments: &Value,
    ) -> Result<Result<Job, ActionError>> {
        match tool {
            Tool::Platform(tool) => self.prepare_action(standing, tool, arguments).await,
            Tool::Own(name) => match Own::read(name, arguments) {
                Ok(own) => self.prepare_own(standing, own).await,
                Err(error) => Ok(Err(error)),
            },
            Tool::Remote(remote) => Ok(remote.job(&standing.event, arguments)),
        }
    }

    /// Runs a job that the executor has cleared.
    pub(crate) async fn perform(&self, standing: &Standing, job: &Job, run: tools::Run) -> Result<String, ActionError> {
        let broken = |_| ActionError::Failed("Postern could not read its own records".to_owned());
        match &job.work {
            Work::Platform(act, plan) => self.act(standing, act, plan, &run).await,
            Work::Read(own, plan) => {
                self.read_own(standing, own, plan).await.map_err(broken)?.map(|json| json.to_string())
            }
            Work::Edit(edit) => self.edit_policy(standing, edit).await,
            Work::Remote(remote, arguments) => self.call_remote(standing, remote, arguments).await,
        }
    }

    /// Each tool with its capability.
    async fn tools(&self, standing: &Standing) -> Result<Vec<(Tool, String)>> {
        let platform = tools::Tool::on(self.turn.bot.platform).map(|tool| (Tool::Platform(tool), tool.capability));
        let own = own::TOOLS.into_iter().map(|(name, capability)| (Tool::Own(name), capability));
        let mut tools: Vec<_> = platform.chain(own).map(|(tool, capability)| (tool, capability.to_owned())).collect();
        let remote = self.remote_tools(standing.policy()?).await?.into_iter();
        tools.extend(remote.map(|(remote, capability)| (Tool::Remote(Box::new(remote)), capability)));
        Ok(tools)
    }

    /// Targets can only lower a verdict, so a capability that is denied without any is denied for every call.
    fn is_open(&self, standing: &Standing, capability: &str) -> Result<bool> {
        Ok(standing.verdict(self.policy_call(standing, capability, &[])?)? != Verdict::Deny)
    }

    fn spec(&self, tool: &Tool) -> Option<ToolSpec> {
        let (description, parameters) = match tool {
            Tool::Platform(tool) => tool.describe(self.turn.bot.platform)?,
            Tool::Own(name) => Own::describe(name)?,
            Tool::Remote(remote) => (remote.tool.description.clone(), remote.tool.parameters.clone()),
        };
        Some(ToolSpec { name: tool.name().to_owned(), description, parameters })
    }
}

/// The lock for a change that lies in no chat of its own: that of the conversation.
fn lock_here(event: &postern_policy::Event) -> String {
    event.chat.as_ref().map_or(event.sender.id, |chat| chat.id).to_string()
}
