//! Whether a change took effect, where a chat's state tells.

use postern_chat::{
    kit::now_ms,
    tools::{Act, Requester, Run},
};

use super::{
    deed::{Change, Deed, Measure},
    place::Place,
};
use crate::{account::Account, wire::Member};

/// How far two workers' clocks may differ, in seconds.
const CLOCK_SKEW: i64 = 5;

impl Account {
    pub(crate) async fn verify(&self, act: &Act, requester: Requester<'_>, run: &Run) -> Option<bool> {
        let chat = Place::of(act, requester).ok()?.chat;
        match Deed::of(&act.action).ok()? {
            Deed::Change(Change::Pin(message)) => self.is_pinned(chat, message).await,
            Deed::Change(Change::Unpin(message)) => self.is_pinned(chat, message).await.map(|is_pinned| !is_pinned),
            Deed::Change(Change::Moderate(user, measure)) => self.is_in_force(measure, chat, user, run).await,
            _ => None,
        }
    }

    /// Telegram shows only the pinned message that was sent last, and does not say which one that is in a forum.
    async fn is_pinned(&self, chat: i64, message: i32) -> Option<bool> {
        let chat = self.chat(chat).await.ok()?;
        let latest = chat.pinned_message.map_or(0, |pinned| pinned.message_id);
        if latest == i64::from(message) {
            return Some(true);
        }
        (latest < i64::from(message) && !chat.basics.is_forum).then_some(false)
    }

    async fn is_in_force(&self, measure: Measure, chat: i64, user: u64, run: &Run) -> Option<bool> {
        let member = self.member(chat, user).await.ok()?;
        let is = |test: fn(&Member) -> bool| member.as_ref().is_some_and(test);
        match measure {
            Measure::Mute { minutes } => is_muted(member.as_ref()?, minutes, run),
            Measure::Unmute => Some(!is(Member::is_restricted)),
            Measure::Kick => Some(!is(Member::is_in)),
            Measure::Ban if is(Member::is_banned) => Some(true),
            // A basic group keeps no bans.
            Measure::Ban => Some(!is(Member::is_in) && self.chat(chat).await.ok()?.basics.is_basic_group()),
            Measure::Unban => Some(!is(Member::is_banned)),
        }
    }
}

/// A restriction is this run's only if it ends when this run's would.
fn is_muted(member: &Member, minutes: u16, run: &Run) -> Option<bool> {
    let (now, length) = (now_ms() / 1000, i64::from(minutes) * 60);
    let ends = run.started_at / 1000 + length - CLOCK_SKEW..=now + length + CLOCK_SKEW;
    if member.is_restricted() && member.ends_at().is_some_and(|end| ends.contains(&end)) {
        return Some(true);
    }
    // One that has run out leaves no trace.
    (now < *ends.start()).then_some(false)
}
