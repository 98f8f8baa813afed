//! The two tools that only ask a person: a question, and a request for a loan.

use std::collections::BTreeSet;

use postern_agent::ToolSpec;
use postern_chat::tools::ActionError;
use postern_gate::Result;
use postern_policy::{Tier, Verdict};
use postern_store::{
    cards::{Kind, Shown},
    tasks::{Call, CallState},
};
use serde_json::json;

use super::{Tool, own::Own};
use crate::{Standing, executor::Settled, run::Run};

const QUESTION: &str = "ask_user";
const LOAN: &str = "request_loan";
pub(super) const NAMES: [&str; 2] = [QUESTION, LOAN];
const MOST_OPTIONS: usize = 5;
const LONGEST_OPTION: usize = 40;

/// An agent with nothing to run or borrow gets neither: it can ask by answering.
pub(super) fn specs(has_tools: bool, lendable: &BTreeSet<&str>) -> Vec<ToolSpec> {
    let spec = |name: &str| {
        Own::describe(name).map(|(description, parameters)| ToolSpec { name: name.to_owned(), description, parameters })
    };
    let mut loan = spec(LOAN).filter(|_| !lendable.is_empty());
    if let Some(capability) = loan.as_mut().and_then(|loan| loan.parameters.pointer_mut("/properties/capability")) {
        *capability = json!({"type": "string", "enum": lendable});
    }
    spec(QUESTION).filter(|_| has_tools || loan.is_some()).into_iter().chain(loan).collect()
}

impl Run<'_> {
    /// The capabilities that are denied only because the agent lacks them.
    pub(super) fn lendable<'t>(&self, standing: &Standing, tools: &'t [(Tool, String)]) -> Result<BTreeSet<&'t str>> {
        let mut lendable = BTreeSet::new();
        for capability in tools.iter().map(|(_, capability)| capability.as_str()).collect::<BTreeSet<_>>() {
            let mut lent = self.policy_call(standing, capability, &[])?;
            lent.loans.push(capability.to_owned());
            if standing.verdict(lent)? != Verdict::Deny && !self.is_open(standing, capability)? {
                lendable.insert(capability);
            }
        }
        Ok(lendable)
    }

    /// The card that a question or a request for a loan needs, or why it gets none.
    pub(crate) async fn ask_person(&self, standing: &Standing, call: &Call) -> Result<Settled> {
        let card = |kind, capability| {
            let (tool, arguments) = (call.tool.clone(), call.arguments.clone());
            Ok(Settled::Needs(kind, Shown { tool, capability, arguments, subject: Vec::new() }))
        };
        let capability = match Own::read(&call.tool, &call.arguments) {
            Ok(Own::RequestLoan { reason, .. }) if reason.trim().is_empty() => {
                return Ok(ActionError::Failed("give the owner a `reason`".to_owned()).into());
            }
            Ok(Own::RequestLoan { capability, .. }) => capability,
            Ok(Own::AskUser { question, options }) if is_askable(&question, &options) => {
                return card(Kind::Question, String::new());
            }
            Ok(_) => {
                let rule =
                    format!("give a question, and at most {MOST_OPTIONS} options of 1 to {LONGEST_OPTION} characters");
                return Ok(ActionError::Failed(rule).into());
            }
            Err(error) => return Ok(error.into()),
        };
        let (ruling, tools) = (standing.ruling()?, self.tools(standing).await?);
        let refusal = if self.lendable(standing, &tools)?.contains(capability.as_str()) {
            return card(Kind::Loan, capability);
        } else if self.is_open(standing, &capability)? {
            return Ok(Settled::Ended(CallState::Done, "You hold that already.".to_owned()));
        } else if ruling.tier != Tier::Owner && !ruling.rule.in_ceiling(&capability) {
            "that lies above what members may reach here, and no loan lifts that. An owner can widen the policy"
        } else {
            "no tool with that capability could run for this person here, even with a loan"
        };
        Ok(ActionError::Forbidden(refusal.to_owned()).into())
    }
}

fn is_askable(question: &str, options: &[String]) -> bool {
    let fits = |option: &String| !option.trim().is_empty() && option.chars().count() <= LONGEST_OPTION;
    !question.trim().is_empty() && options.len() <= MOST_OPTIONS && options.iter().all(fits)
}
