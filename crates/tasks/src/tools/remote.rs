//! The tools of a tenant's MCP servers. Only an admin's mapping gives one a capability.

use std::sync::Arc;

use postern_agent::mcp::{McpError, Server};
use postern_chat::tools::ActionError;
use postern_gate::Result;
use postern_policy::{Capability, Event, Policy};
use postern_store::{digest, mcp_servers};
use serde_json::{Value, json};

use super::{Job, Work, lock_here};
use crate::{Standing, run::Run};

/// Model endpoints take no longer name, and no other characters.
const LONGEST_NAME: usize = 64;

/// One mapped tool.
pub(crate) struct Remote {
    server: Arc<mcp_servers::Model>,
    pub(super) tool: mcp_servers::Tool,
    pub(super) offered_as: String,
}

impl Remote {
    pub(super) fn job(self: Box<Self>, event: &Event, arguments: &Value) -> Result<Job, ActionError> {
        if !arguments.is_object() {
            return Err(ActionError::Failed("the arguments must be a JSON object".to_owned()));
        }
        let subject = vec![format!("{} on the MCP server {}", self.tool.name, self.server.name)];
        Ok(Job { subject, ..Job::new(Work::Remote(self, arguments.clone()), lock_here(event)) })
    }
}

impl Run<'_> {
    /// Each tool that is mapped to a capability that the policy declares, with that capability.
    pub(super) async fn remote_tools(&self, policy: &Policy) -> Result<Vec<(Remote, String)>> {
        let is_declared =
            |name: &String| Capability::built_in(name).is_none() && policy.document().capability(name).is_some();
        let mut tools = Vec::new();
        if policy.document().capabilities.is_empty() {
            return Ok(tools);
        }
        for server in self.turn.gate.store.mcp_servers(&self.task.tenant_id).await?.into_iter().map(Arc::new) {
            for tool in server.tools() {
                let Some(capability) = tool.capability.clone().filter(is_declared) else { continue };
                let offered_as = offered_name(&server.name, &tool.name);
                tools.push((Remote { server: Arc::clone(&server), tool, offered_as }, capability));
            }
        }
        Ok(tools)
    }

    pub(super) async fn call_remote(
        &self,
        standing: &Standing,
        remote: &Remote,
        arguments: &Value,
    ) -> Result<String, ActionError> {
        let (gate, event) = (self.turn.gate, &standing.event);
        let not_run = |error: &dyn std::fmt::Display| ActionError::Failed(error.to_string());
        let server = Server {
            url: remote.server.url.clone(),
            token: gate.store.mcp_token(&remote.server).map_err(|error| not_run(&error))?,
        };
        let meta = json!({"postern/requester": {
            "id": event.sender.id,
            "tier": self.present_tier(&standing.ruling().map_err(|error| not_run(&error))?),
            "bot": self.task.bot,
            "chat": event.chat.as_ref().map(|chat| chat.id),
            "channel": event.channel.as_ref().map(|channel| channel.id),
            "thread": event.thread.as_ref().map(|thread| thread.id),
            "task": self.task.id,
        }});
        let error = match self.turn.agents.mcp.call(&server, &remote.tool.name, arguments, &meta).await {
            Ok(output) if output.failed => return Err(ActionError::Failed(output.text)),
            Ok(output) => return Ok(output.text),
            Err(error) => error,
        };
        // The cause may name the tenant's hosts, so a chat gets less.
        gate.note_incident(
            self.turn.bot,
            "mcp_failed",
            &format!("`{}` on `{}`: {error}", remote.tool.name, remote.server.name),
        );
        Err(match error {
            McpError::NotRun(_) => ActionError::Failed("the tool's server did not take the call".to_owned()),
            McpError::Unknown(_) => ActionError::Unknown("the tool's server did not answer".to_owned()),
        })
    }
}

/// `server__tool`. A name that must be changed to fit, or that could be read two ways, gets a digest.
fn offered_name(server: &str, tool: &str) -> String {
    let name = format!("{server}__{tool}");
    let plain = name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
    if plain == name && name.len() <= LONGEST_NAME && !server.contains("__") && !server.ends_with('_') {
        return name;
    }
    let mark: String = digest(&format!("{server}\n{tool}")).chars().take(8).collect();
    format!("{}_{mark}", plain.chars().take(LONGEST_NAME - 9).collect::<String>())
}
