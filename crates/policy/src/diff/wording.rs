//! A finding as a sentence: who, where, and what.

use super::{
    Change,
    finding::{Crowd, Finding},
    perk::Perk,
    phrases::{Details, changed_cap, deed, joined},
    replay::{Direction, Replay},
};
use crate::{
    Keyword, Tier, Verdict,
    document::{Browser, Command, ContextFrom},
    who::{Mark, Set, sentence_case, with_traits},
};

impl<'a> Replay<'a> {
    pub fn describe(&self, finding: &Finding<'a>, direction: Direction) -> Change {
        let mut details = Details::default();
        let who = self.name_crowd(finding, &mut details);
        let place = self.name_spots(finding, &mut details);
        let (limits, abilities): (Vec<_>, Vec<_>) = finding
            .perks
            .iter()
            .partition(|it| matches!(it, Perk::MoreTurns | Perk::DailyBudget | Perk::MonthlyBudget));
        let abilities = self.name_abilities(finding, &abilities, direction, &mut details);
        let limits: Vec<_> = limits.iter().filter_map(|perk| self.name_limit(*perk, finding, direction)).collect();
        let blocking = direction.pick("will no longer be blocked by a hook", "will be blocked by a hook");
        let clauses = [
            finding.perks.contains(&Perk::Unblocked).then(|| blocking.to_owned()),
            (!abilities.is_empty())
                .then(|| format!("can {} {}", direction.pick("now", "no longer"), abilities.join("; "))),
            (!limits.is_empty()).then(|| format!("can now {}{}", direction.pick("", "only "), joined(&limits, "and"))),
        ];
        let what = clauses.into_iter().flatten().collect::<Vec<_>>().join("; and ");
        let mut summary = sentence_case(&format!("{place}, {who} {what}."));
        if !finding.circumstances.is_empty() {
            summary.push_str(&format!(" This holds {}.", joined(&finding.circumstances, "and")));
        }
        if direction == Direction::Opens && finding.perks.contains(&Perk::Turn) {
            summary.extend(self.name_open_terms(finding));
        }
        let shown = finding.perks.iter().find(|perk| perk.shows_in_decisions());
        let example = shown.map(|perk| self.example(*perk, &finding.situation));
        Change { summary, details: details.0, example, certain: true, fix: None }
    }

    /// What is unusually open about a place that someone is newly let into.
    fn name_open_terms(&self, finding: &Finding<'_>) -> impl Iterator<Item = &'static str> {
        let (_, after) = self.decide(&Perk::Turn.act(&finding.situation));
        let is_unlimited =
            after.tier == Tier::Member && after.rule.turns_per_hour() == 0 && !finding.situation.business;
        let terms = [
            (is_unlimited, " There is no limit on answers an hour."),
            (after.rule.context().from == ContextFrom::All, " The agent also reads what strangers write there."),
        ];
        terms.into_iter().filter_map(|(holds, sentence)| holds.then_some(sentence))
    }

    fn name_crowd(&self, finding: &Finding<'_>, details: &mut Details) -> String {
        let bearers = match &finding.crowd {
            Crowd::Anyone => return self.census.name_bearer(&finding.marks),
            Crowd::Members if finding.marks.iter().any(|mark| matches!(mark, Mark::Sender(_))) => {
                return format!("{}, as a member,", self.census.name_bearer(&finding.marks));
            }
            Crowd::Members => return with_traits("members", &finding.marks),
            Crowd::Bearers(bearers) => bearers,
        };
        let platform = finding.situation.sender.id.platform();
        let owners = self.after.document().owners().filter(|id| id.platform() == platform && self.before.is_owner(*id));
        let owners: Set<Mark> = owners.map(Mark::Sender).collect();
        let others: Vec<&Mark> = bearers.iter().filter(|mark| !owners.contains(*mark)).collect();
        let has_all_owners = !owners.is_empty() && bearers.len() - others.len() == owners.len();
        let named = if has_all_owners { others } else { bearers.iter().collect() };
        // Several names share one mention of what they must all have, unless that is to be a certain person.
        let is_shared = named.len() + usize::from(has_all_owners) > 1
            && !finding.marks.is_empty()
            && !finding.marks.iter().any(|mark| matches!(mark, Mark::Sender(_)));
        let own = if is_shared { &[] } else { finding.marks.as_slice() };
        let names = named.into_iter().map(|mark| self.census.name_bearer(&[std::slice::from_ref(mark), own].concat()));
        let names: Vec<_> = has_all_owners.then(|| with_traits("owners", own)).into_iter().chain(names).collect();
        let names = details.shorten("Who", names.into_iter(), |more| format!("{more} others"));
        if is_shared { format!("{names} ({})", with_traits("each", &finding.marks)) } else { names }
    }

    fn name_spots(&self, finding: &Finding<'a>, details: &mut Details) -> String {
        let venues = self.census.venues_of(self.bot, finding.situation.sender.id.platform()).count();
        if finding.spots.len() == venues && finding.spots.iter().all(|spot| spot.channel.is_none()) {
            return format!("in every chat and DM of {}", self.bot);
        }
        let names = finding.spots.iter().map(|spot| self.census.name_spot(spot));
        format!("in {}", details.shorten("Where", names, |more| format!("{more} more places")))
    }

    fn name_abilities(
        &self,
        finding: &Finding<'_>,
        perks: &[Perk<'_>],
        direction: Direction,
        details: &mut Details,
    ) -> Vec<String> {
        let (before, after) = self.decide(&Perk::Turn.act(&finding.situation));
        let [old_agent, agent] = [before, after].map(|ruling| ruling.serving_agent.unwrap_or("none"));
        let has = |perk| perks.contains(&perk);
        let mut abilities = Vec::new();
        match (has(Perk::Answer), has(Perk::UnaskedAnswer)) {
            (true, true) => {
                abilities.push(format!("get answers from the agent `{agent}`, even without mentioning the bot"))
            }
            (true, false) => abilities.push(format!("get answers from the agent `{agent}`")),
            (false, true) => abilities.push(format!("get answers from the agent `{agent}` without mentioning the bot")),
            (false, false) if has(Perk::Turn) => abilities.push(format!("put the agent `{agent}` to work")),
            (false, false) => {}
        }
        abilities.extend(perks.iter().filter_map(|perk| match perk {
            Perk::Agent(name) => Some(format!("talk to the agent `{name}` instead of `{old_agent}`")),
            Perk::StrangersLines => Some("have the agent read what strangers write there".to_owned()),
            Perk::PeersLines => Some("have the agent read what your other bots write there".to_owned()),
            Perk::Browser(Browser::Audience) => {
                Some("get widgets that their whole audience may open in a browser".to_owned())
            }
            Perk::Browser(_) => Some("get widgets that owners may open in a browser".to_owned()),
            Perk::Pin(feature, "") => Some(format!("work with the context `{feature}`")),
            Perk::Pin(feature, context) => Some(format!("work with the `{feature}` context `{context}`")),
            Perk::Membership => Some(format!("count as a {}, though no agent answers there", Tier::Member)),

            _ => None,
        }));
        abilities.extend(self.name_tools(finding, direction, details));
        let commands: Vec<_> =
            Command::ALL.iter().filter(|it| has(Perk::Command(**it))).map(|it| format!("/{it}")).collect();
        if !commands.is_empty() {
            let commands = details.shorten("Commands", commands.into_iter(), |more| format!("{more} more commands"));
            abilities.push(format!("run {commands}"));
        }
        if has(Perk::Press) && abilities.is_empty() {
            abilities.push("press the bot's buttons".to_owned());
        }
        abilities
    }

    /// A clause for each kind of approval. A tool that is lost altogether needs none.
    fn name_tools(&self, finding: &Finding<'_>, direction: Direction, details: &mut Details) -> Vec<String> {
        let tools: Vec<_> = finding
            .perks
            .iter()
            .filter_map(|perk| {
                let Perk::Tool(name, verdict) = *perk else { return None };
                let is_lost = || self.decide(&perk.act(&finding.situation)).0.call == Some(Verdict::Deny);
                Some((name, if direction == Direction::Closes && is_lost() { Verdict::Deny } else { verdict }))
            })
            .collect();
        let kinds = [
            (Verdict::Deny, "At all", ""),
            (Verdict::Allow, "Without approval", " without anyone's approval"),
            (Verdict::Ask, "On their own approval", " on their own approval"),
            (Verdict::Review, "On an owner's approval", " if an owner approves"),
        ];
        let clause = |(verdict, heading, terms): (Verdict, &str, &str)| {
            let deeds: Vec<_> = tools.iter().filter(|(_, it)| *it == verdict).map(|(name, _)| deed(name)).collect();
            let deeds = details.shorten(heading, deeds.into_iter(), |more| format!("do {more} more things"));
            (!deeds.is_empty()).then(|| format!("have the agent {deeds}{terms}"))
        };
        kinds.into_iter().filter_map(clause).collect()
    }

    fn name_limit(&self, perk: Perk<'_>, finding: &Finding<'_>, direction: Direction) -> Option<String> {
        let (_, [lower, higher]) = self.gain(perk, &finding.situation)?;
        let (old, new) = direction.order(lower, higher);
        Some(match perk {
            Perk::MoreTurns => format!("get {}", changed_cap(old, new, "answers an hour")),
            Perk::DailyBudget => format!("share {}", changed_cap(old, new, "tokens a day")),
            _ => format!("share {}", changed_cap(old, new, "tokens a month")),
        })
    }
}
