//! Grants and overrides that do nothing, or more than is safe.

use chrono::{DateTime, SecondsFormat, Utc};
use rustc_hash::FxHashSet;

use super::{
    Findings, Patient,
    audience::{Audience, own_members, shared_lists},
    coverage::{Bots, Traits},
};
use crate::{
    CapabilityPattern, Document, Id, Keyword, Level, Platform, Tier,
    document::{Effect, Grant, GrantMode, Located, Override, Subject, Whom},
};

/// The `to`, `in` and `bot` of a grant or override.
#[derive(Clone, Copy)]
struct Scope<'p> {
    to: Option<Id>,
    place: Option<Id>,
    bot: Option<&'p str>,
}

pub(super) fn examine(patient: &Patient<'_>, now: DateTime<Utc>, findings: &mut Findings) {
    let named = named_members(patient.document);
    for grant in &patient.document.grants {
        match grant.expires.filter(|_| !grant.holds_at(now)) {
            Some(time) => {
                let time = time.to_rfc3339_opts(SecondsFormat::Secs, true);
                let message = format!("The grant to `{}` expired at {time}.", grant.to);
                findings.warn("grant_expired", grant.line, message, "Remove it, or give it a later `expires`.");
            }
            None => examine_grant(patient, grant, named.contains(&grant.to), findings),
        }
    }
    patient.document.overrides.iter().for_each(|exception| examine_override(patient, exception, findings));
}

fn examine_grant(patient: &Patient<'_>, grant: &Located<Grant>, is_named: bool, findings: &mut Findings) {
    let scope = Scope { to: Some(grant.to), place: grant.place, bot: grant.bot.as_deref() };
    let Some(traits) = scope.traits(patient) else { return warn_of_platforms("grant", grant.line, findings) };
    let mut admits_nobody = |cause: &str, fix| {
        let message = format!("The grant to `{}` admits nobody, as {cause}.", grant.to);
        findings.warn("grant_admits_nobody", grant.line, message, fix);
    };
    match patient.document.tier_of(grant.to) {
        Some(Tier::Owner) => {}
        Some(tier @ (Tier::Blocked | Tier::Stranger)) => {
            admits_nobody(&format!("`people` gives them the tier `{tier}`"), "Remove the grant, or that entry.");
        }
        _ if !traits.is_served => {
            admits_nobody("no place where it applies is served", "Serve the place, or remove it.")
        }
        _ if traits.audience < Audience::Listed && !is_named => {
            admits_nobody("`members` lacks `listed` wherever it applies", "Add `listed` to the `members` there.");
        }
        _ => {}
    }
    if grant.mode == GrantMode::Auto && grant.level > Level::Read && traits.reads_anybody {
        warn_of_steering(grant.line, "Use `mode: ask`", findings);
    }
}

fn examine_override(patient: &Patient<'_>, exception: &Located<Override>, findings: &mut Findings) {
    let to = if let Whom::Id(id) = exception.to { Some(id) } else { None };
    let scope = Scope { to, place: exception.place, bot: exception.bot.as_deref() };
    let Some(traits) = scope.traits(patient) else { return warn_of_platforms("override", exception.line, findings) };
    let only_reads = match &exception.subject {
        Subject::Level(level) => *level == Level::Read,
        Subject::Capability(CapabilityPattern::Exact(name)) => {
            patient.document.capability(name).is_some_and(|capability| capability.level == Level::Read)
        }
        Subject::Capability(_) => false,
    };
    if exception.effect == Effect::Allow && !only_reads && traits.reads_anybody {
        warn_of_steering(exception.line, "Remove this `allow`", findings);
    }
}

impl Scope<'_> {
    /// What holds where it applies; `None` if its parts are on different platforms.
    fn traits(self, Patient { document, coverage, .. }: &Patient<'_>) -> Option<Traits> {
        let bot = self.bot.and_then(|name| document.bots.get_full(name));
        let fits = |platform: &&Platform| {
            let parts = [self.to.map(Id::platform), self.place.map(Id::platform), bot.map(|(.., bot)| bot.platform)];
            parts.into_iter().flatten().all(|part| part == **platform)
        };
        let bots = |platform: &Platform| bot.map_or(Bots::All(*platform), |(position, ..)| Bots::One(position));
        let traits = Platform::ALL.iter().filter(fits).map(|platform| coverage.in_scope(bots(platform), self.place));
        traits.reduce(Traits::or)
    }
}

/// The ids that some `members` or group names, and that so need no `listed`.
fn named_members(document: &Document) -> FxHashSet<Id> {
    let levels = shared_lists(document).chain(document.bots.values().flat_map(|bot| own_members(bot)));
    let lists = levels.map(|(_, list)| list).chain(document.groups.values().map(|group| &group.value));
    lists.flat_map(|list| list.index.ids.iter().copied()).collect()
}

fn warn_of_platforms(kind: &str, line: u32, findings: &mut Findings) {
    let message = format!("This {kind} never applies, as its `to`, `in` and `bot` are not on one platform.");
    findings.warn("scope_never_matches", line, message, "Correct the one that is on the other platform.");
}

fn warn_of_steering(line: u32, way_out: &str, findings: &mut Findings) {
    let message = "This lets changes run unasked where the agent also reads strangers' lines, which can steer it.";
    let fix = format!("{way_out}, or keep it to places with named `members` and `context: {{ from: members }}`.");
    findings.warn("auto_approval_reads_strangers", line, message, fix);
}
