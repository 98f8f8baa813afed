//! Every tool that a bot has, which of them a requester is offered, and what a call of one would do.

mod access;
mod asking;
mod keeping;
mod own;
mod platform;
mod policy_edits;
mod reading;
mod records;
mod remote;
mod sending_files;
mod widgets;

use std::time::Duration;

use postern_agent::{ToolSpec, mcp};
use postern_chat::tools::{self, Act, Action, ActionError, Plan};
use postern_gate::{GateError, Publication, Result, to_json};
use postern_policy::{Target, Verdict};
use postern_store::{
    StoreError, kept,
    sources::{Place, Source, Sources},
    tasks::Delegation,
};
use serde_json::Value;

pub(crate) use self::keeping::confides;
use self::{keeping::Keeping, own::Own, remote::Remote};
use crate::{Standing, executor::Disclosure, run::Run};

pub(crate) const LONGEST_ACTION: Duration = Duration::from_secs(20);

/// A tool of any origin.
pub(crate) enum Tool {
    Platform(tools::Tool),
    /// One of Postern's own, by name.
    Own(&'static str),
    /// One of those for what is kept, by name.
    Keeping(&'static str),
    /// One of those for cards and widgets, by name.
    Showing(&'static str),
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
    /// Set if others get to see what it holds.
    pub(crate) disclosure: Option<Disclosure>,
}

/// What a call gives the model.
pub(crate) struct Output {
    pub(crate) text: String,
    /// What a read drew on. The executor decides whether the task may have it.
    pub(crate) sources: Sources,
}

/// Why one of Postern's own tools gives nothing.
enum Setback {
    /// The model is told.
    Call(ActionError),
    Gate(GateError),
}

type Attempt<T> = Result<T, Setback>;

enum Work {
    Platform(Act, Plan),
    /// One of Postern's own reads, with the place that it reads, if any.
    Read(Own, Plan),
    Edit(Publication),
    /// A read of what is kept.
    Fetch(Keeping),
    Keep(Box<kept::Model>),
    Forget(Box<kept::Model>),
    Show(Box<widgets::Change>),
    Delegate(Delegation),
    Remote(Box<Remote>, Value),
}

impl From<String> for Output {
    fn from(text: String) -> Self {
        Self { text, sources: Sources::new() }
    }
}

impl From<ActionError> for Setback {
    fn from(error: ActionError) -> Self {
        Self::Call(error)
    }
}

impl From<GateError> for Setback {
    fn from(error: GateError) -> Self {
        Self::Gate(error)
    }
}

impl From<StoreError> for Setback {
    fn from(error: StoreError) -> Self {
        Self::Gate(error.into())
    }
}

impl Job {
    /// One that touches nothing on a platform, and that nobody else sees.
    fn new(work: Work, lock: String) -> Self {
        Self { work, targets: Vec::new(), subject: Vec::new(), lock, disclosure: None }
    }

    /// What it hands to another agent, if that is all that it does.
    pub(crate) fn delegation(&self) -> Option<&Delegation> {
        if let Work::Delegate(delegation) = &self.work { Some(delegation) } else { None }
    }

    /// The source that it deletes, if any.
    pub(crate) fn deletes(&self) -> Option<Source> {
        match &self.work {
            Work::Platform(Act { action: Action::DeleteMessage { message }, .. }, plan) => {
                Some(Source::message(&to_json(plan.address.as_ref()?), message))
            }
            Work::Platform(Act { action: Action::DeleteChannel {}, .. }, plan) => {
                let Target { id, chat, channel: parent } = *plan.targets.first()?;
                let place = Place::new(chat?, parent.or(Some(id)), parent.and(Some(id)));
                place.channel.map(|_| Source::Place(place))
            }
            Work::Forget(item) => Some(Source::Thing(item.id.clone())),
            _ => None,
        }
    }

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
            Self::Own(name) | Self::Keeping(name) | Self::Showing(name) => name,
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
            Tool::Keeping(name) => parted(self.prepare_keeping(standing, name, arguments).await),
            Tool::Showing(name) => parted(self.prepare_widget(standing, name, arguments).await),
            Tool::Remote(remote) => Ok(remote.job(&standing.event, arguments)),
        }
    }

    /// Runs a job that the executor has cleared.
    pub(crate) async fn perform(&self, standing: &Standing, job: &Job, run: tools::Run) -> Result<Output, ActionError> {
        let attempt = match &job.work {
            Work::Platform(act, plan) => self.act(standing, act, plan, &run).await,
            Work::Read(own, plan) => self.read_own(standing, own, plan).await,
            Work::Edit(edit) => Ok(self.edit_policy(standing, edit).await?.into()),
            Work::Fetch(keeping) => self.fetch(standing, keeping).await,
            Work::Keep(item) => self.keep(item).await,
            Work::Forget(item) => self.forget(item).await,
            Work::Show(change) => self.show_widget(change).await,
            Work::Delegate(_) => Err(failed("this tool runs nothing")),
            Work::Remote(remote, arguments) => Ok(self.call_remote(standing, remote, arguments).await?.into()),
        };
        attempt.map_err(|setback| match setback {
            Setback::Call(error) => error,
            Setback::Gate(_) => ActionError::Failed("Postern could not reach its own records".to_owned()),
        })
    }

    /// Each tool with its capability.
    async fn tools(&self, standing: &Standing) -> Result<Vec<(Tool, String)>> {
        let platform = tools::Tool::on(self.turn.bot.platform).map(|tool| (Tool::Platform(tool), tool.capability));
        let own = own::TOOLS.into_iter().map(|(name, capability)| (Tool::Own(name), capability));
        let keeping = self.keeping_tools(standing)?.map(|(name, capability)| (Tool::Keeping(name), capability));
        let showing = widgets::TOOLS.into_iter().map(|(name, capability)| (Tool::Showing(name), capability));
        let reads_files = self.may_read_files(standing)?;
        let platform = platform.filter(|(tool, _)| reads_files || tool.name() != sending_files::TOOL);
        let built_in = platform.chain(own).chain(keeping).chain(showing);
        let mut tools: Vec<_> = built_in.map(|(tool, capability)| (tool, capability.to_owned())).collect();
        let remote = self.remote_tools(standing.policy()?).await?.into_iter();
        tools.extend(remote.map(|(remote, capability)| (Tool::Remote(Box::new(remote)), capability)));
        tools.retain(|(_, capability)| self.is_withheld(standing, capability).is_ok_and(|withheld| !withheld));
        Ok(tools)
    }

    /// Targets can only lower a verdict, so a capability that is denied without any is denied for every call.
    pub(crate) fn is_open(&self, standing: &Standing, capability: &str) -> Result<bool> {
        Ok(!self.is_withheld(standing, capability)?
            && standing.verdict(self.policy_call(standing, capability, &[])?)? != Verdict::Deny)
    }

    fn spec(&self, tool: &Tool) -> Option<ToolSpec> {
        let (description, parameters) = match tool {
            Tool::Platform(tool) => tool.describe(self.turn.bot.platform)?,
            Tool::Own(name) => Own::describe(name)?,
            Tool::Keeping(name) => Keeping::describe(name)?,
            Tool::Showing(name) => widgets::describe(name)?,
            Tool::Remote(remote) => (remote.tool.description.clone(), remote.tool.parameters.clone()),
        };
        Some(ToolSpec { name: tool.name().to_owned(), description, parameters })
    }
}

/// Parts what the model is told from what fails the turn.
fn parted(attempt: Attempt<Job>) -> Result<Result<Job, ActionError>> {
    match attempt {
        Ok(job) => Ok(Ok(job)),
        Err(Setback::Call(error)) => Ok(Err(error)),
        Err(Setback::Gate(error)) => Err(error),
    }
}

fn failed(cause: impl Into<String>) -> Setback {
    Setback::Call(ActionError::Failed(cause.into()))
}

fn forbidden(cause: impl Into<String>) -> Setback {
    Setback::Call(ActionError::Forbidden(cause.into()))
}

/// The lock for a change that lies in no chat of its own: that of the conversation.
fn lock_here(event: &postern_policy::Event) -> String {
    event.chat.as_ref().map_or(event.sender.id, |chat| chat.id).to_string()
}
