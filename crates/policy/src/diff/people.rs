//! Changes to `people` that count wherever the person writes, even if that is nowhere yet.

use chrono::{DateTime, Utc};

use super::{Change, phrases::Details, replay::Direction};
use crate::{
    Event, Id, Policy, Tier,
    who::{Census, Set, sentence_case},
};

/// Who has become an owner, or has stopped being blocked or a stranger, between `before` and `after`.
pub fn changes(
    (before, after): (&Policy, &Policy),
    census: &Census<'_>,
    direction: Direction,
    now: DateTime<Utc>,
) -> Vec<Change> {
    let kinds = [
        (
            Tier::Owner,
            "will be an owner, who can use every bot, run every command and approve anything",
            "will no longer be an owner",
        ),
        (Tier::Blocked, "will no longer be blocked", "will be blocked everywhere"),
        (Tier::Stranger, "will no longer be held to be a stranger everywhere", "will be a stranger everywhere"),
    ];
    let people: Set<Id> = census.documents.iter().flat_map(|document| document.people.keys().copied()).collect();
    let cause = |id: Id| match (before.document().tier_of(id), after.document().tier_of(id)) {
        (old, new) if old == new => None,
        // Of an owner who is blocked, the blocking is the news.
        (Some(Tier::Blocked), _) if direction == Direction::Closes => Some(Tier::Blocked),
        (_, Some(Tier::Owner)) => Some(Tier::Owner),
        (_, Some(Tier::Blocked)) | (None | Some(Tier::Member | Tier::Owner), _) => None,
        (old, _) => old,
    };
    let example = |id: Id| {
        let bots = census.venues.keys().filter(|venue| venue.platform == id.platform()).map(|venue| venue.bot);
        let event = Event::new(bots.into_iter().next()?, id);
        (before.decide(&event, now).tier < after.decide(&event, now).tier).then_some(event)
    };
    let change = |(tier, opened, closed): (Tier, &str, &str)| {
        let ids: Vec<Id> = people.iter().copied().filter(|id| cause(*id) == Some(tier)).collect();
        let mut details = Details::default();
        let who = details.shorten("Who", ids.iter().map(|id| census.name_person(*id)), |more| format!("{more} others"));
        let each = if ids.len() > 1 { "each of " } else { "" };
        let summary = sentence_case(&format!("{each}{who} {}.", direction.pick(opened, closed)));
        let example = ids.iter().take(8).find_map(|id| example(*id));
        (!ids.is_empty()).then(|| Change { details: details.0, example, ..Change::certain(summary) })
    };
    kinds.into_iter().filter_map(change).collect()
}
