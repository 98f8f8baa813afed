//! One call of a tool, and the requests that it makes.

use std::time::Duration;

use postern_chat::{
    PlatformError,
    kit::Undelivered,
    tools::{Act, Action, ActionError, Plan, Requester, Run},
};
use serde::de::DeserializeOwned;
use serde_json::Value;
use serenity::model::id::{GenericId, UserId};
use tokio::time::Instant;

use super::{Checked, Outcome, arguments, checked};
use crate::{
    account::Account,
    payload::clip,
    rest::{Failure, Request},
    wire::Identified,
};

/// How long all of a call's requests together may wait for their budgets. A guild's lock may be held meanwhile.
const PATIENCE: Duration = Duration::from_secs(5);
const LONGEST_AUDIT_REASON: usize = 512;

#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub(super) bot: &'a Account,
    pub(super) act: &'a Act,
    pub(super) requester: Requester<'a>,
    pub(super) user: UserId,
    pub(super) run: &'a Run,
    deadline: Instant,
}

impl<'a> Call<'a> {
    pub(crate) fn new(bot: &'a Account, act: &'a Act, requester: Requester<'a>, run: &'a Run) -> Outcome<Self> {
        let user = arguments::id(requester.event.sender.id)?;
        Ok(Self { bot, act, requester, user, run, deadline: Instant::now() + PATIENCE })
    }

    pub(super) async fn fetch<T: DeserializeOwned>(self, request: Request) -> Result<T, Failure> {
        self.bot.rest.fetch_by(&request, self.deadline).await
    }

    pub(super) async fn get<T: DeserializeOwned>(self, path: String) -> Result<T, Failure> {
        self.fetch(Request::get(path)).await
    }

    /// Makes a change once, and gives the id in Discord's answer if there is one.
    pub(super) async fn change(self, request: Request) -> Outcome<Option<GenericId>> {
        match self.fetch::<Identified<_>>(request.because(&self.audit_reason())).await {
            Ok(answer) => Ok(Some(answer.id)),
            Err(Failure::Unreadable) => Ok(None),
            Err(Failure::Undelivered(cause @ (Undelivered::Unanswered(_) | Undelivered::ServerError(_)))) => {
                Err(ActionError::Unknown(format!("Discord did not confirm it: {cause}")))
            }
            Err(failure) => Err(failure.into()),
        }
    }

    /// Work that is one change, with a result known beforehand.
    pub(super) fn changing(self, plan: Plan, request: Request, result: Value) -> Outcome<Checked<'a>> {
        checked(plan, async move { self.change(request).await.map(|_| result) })
    }

    /// Work that makes one thing, with a result that names it.
    pub(super) fn creating(
        self,
        plan: Plan,
        request: Request,
        result: fn(Option<u64>) -> Value,
    ) -> Outcome<Checked<'a>> {
        checked(plan, async move { Ok(result(self.change(request).await?.map(GenericId::get))) })
    }

    /// The requester comes first, so that no reason can push them out.
    fn audit_reason(self) -> String {
        let given = match &self.act.action {
            Action::TimeoutMember { reason, .. }
            | Action::KickMember { reason, .. }
            | Action::BanMember { reason, .. } => reason.as_deref(),
            _ => None,
        };
        let given = given.map(|reason| format!(": {reason}")).unwrap_or_default();
        clip(&format!("Requested by {} ({}){given}", self.requester.event.sender.name, self.user), LONGEST_AUDIT_REASON)
    }
}

/// For a read, or a change that certainly did not apply.
impl From<Failure> for ActionError {
    fn from(failure: Failure) -> Self {
        Self::Failed(PlatformError::from(failure).to_string())
    }
}
