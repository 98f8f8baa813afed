//! Binds the tenant's contexts to a conversation.

use postern_store::kept::{Kind, Model};

use super::{Attempt, Job, Work, failed, forbidden, lock_here};
use crate::{Standing, run::Run};

impl Run<'_> {
    pub(super) async fn bind_context(&self, standing: &Standing, name: String, key: &str) -> Attempt<Job> {
        if standing.ruling()?.rule.contexts().is_some_and(|pinned| pinned.contains_key(&name)) {
            return Err(forbidden("the policy pins that context here, and no binding changes it"));
        } else if self.turn.gate.store.kept_as(&self.task.tenant_id, (Kind::Context, &name), key).await?.is_none() {
            return Err(failed("there is no context of that name and key"));
        }
        let binding = self.item(Kind::Binding, &self.binding_shelf(), key);
        let binding = Model { name, bot_id: Some(self.task.bot_id.clone()), ..binding };
        Ok(self.keeping(binding, format!("every turn in {}", self.task.place)))
    }

    /// A binding is the conversation's, whoever made it.
    pub(super) async fn unbind_context(&self, name: &str) -> Attempt<Job> {
        let bound =
            self.turn.gate.store.kept_as(&self.task.tenant_id, (Kind::Binding, &self.binding_shelf()), name).await?;
        let binding = bound.ok_or_else(|| failed("no context of that name is bound here"))?;
        Ok(Job::new(Work::Forget(Box::new(binding)), lock_here(self.request.event())))
    }
}
