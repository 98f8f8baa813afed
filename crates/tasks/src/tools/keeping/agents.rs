//! Asks for a delegation, which the executor then records.

use postern_store::tasks::Delegation;

use super::{Attempt, Job, Work, failed};
use crate::{Standing, run::Run};

impl Run<'_> {
    pub(super) fn call_agent(&self, standing: &Standing, agent: String, request: String) -> Attempt<Job> {
        let agents = &standing.policy()?.document().agents;
        if !agents.contains_key(&agent) {
            let names: Vec<_> = agents.keys().map(String::as_str).collect();
            return Err(failed(format!("the agents are {}", names.join(", "))));
        }
        self.delegating(Delegation { agent: Some(agent), request, ..Delegation::default() })
    }

    pub(super) fn start_agent(&self, instructions: String, request: String, capabilities: Vec<String>) -> Attempt<Job> {
        self.delegating(Delegation { instructions, request, capabilities, ..Delegation::default() })
    }

    fn delegating(&self, delegation: Delegation) -> Attempt<Job> {
        if delegation.request.trim().is_empty() {
            Err(failed("give a `request`"))
        } else if self.is_delegating() {
            Err(failed("a step hands over one request; wait for that answer first"))
        } else {
            Ok(Job::new(Work::Delegate(delegation), String::new()))
        }
    }
}
