//! Telling from Discord's state whether a change with an unknown outcome took effect. `None` means unsure.

mod in_channel;
mod in_guild;

use postern_chat::tools::Action;
use serde::de::IgnoredAny;

use super::Call;
use crate::{ids, rest::Failure};

/// How far Discord's clock, which dates what it makes, may lag behind the worker's.
const CLOCK_LAG_MS: i64 = 5_000;

impl Call<'_> {
    pub(crate) async fn verify(self) -> Option<bool> {
        match self.act.action {
            Action::SendMessage { .. }
            | Action::SendFile { .. }
            | Action::CreatePoll { .. }
            | Action::SendSticker { .. }
            | Action::EditMessage { .. }
            | Action::DeleteMessage { .. }
            | Action::AddReaction { .. }
            | Action::PinMessage { .. }
            | Action::UnpinMessage { .. }
            | Action::CreateThread { .. }
            | Action::EditChannel { .. }
            | Action::MoveChannel { .. } => self.verify_in_channel(&self.place().await.ok()?).await,
            Action::DeleteChannel {} => self.verify_channel_is_gone().await,
            _ => self.verify_in_guild(&*self.server().await.ok()?).await,
        }
    }

    /// Whether one of these look-alikes was made by this run.
    fn made_one_of(self, candidates: impl Iterator<Item = u64>) -> Option<bool> {
        match candidates.map(ids::made_at).max() {
            Some(at) if at >= self.run.started_at => Some(true),
            Some(at) if at >= self.earliest() => None,
            _ => Some(false),
        }
    }

    /// The earliest time that Discord can have put on what this run made.
    fn earliest(self) -> i64 {
        self.run.started_at.saturating_sub(CLOCK_LAG_MS)
    }

    /// `unknown` is the code by which Discord says that there is no such thing.
    async fn exists(self, path: String, unknown: u32) -> Option<bool> {
        match self.get::<IgnoredAny>(path).await {
            Ok(_) => Some(true),
            Err(Failure::Refused { code, .. }) if code == unknown => Some(false),
            Err(_) => None,
        }
    }
}

/// Discord lowers the case of a text channel's name, and rewrites its spaces and punctuation.
fn is_named(actual: &str, asked: &str) -> bool {
    let letters = |name: &str| name.to_lowercase().replace(|character: char| !character.is_alphanumeric(), "");
    letters(actual) == letters(asked)
}

/// Whether all that was asked for holds. What was not asked for is `None`.
fn all_hold(conditions: impl IntoIterator<Item = Option<bool>>) -> bool {
    conditions.into_iter().flatten().all(|holds| holds)
}
