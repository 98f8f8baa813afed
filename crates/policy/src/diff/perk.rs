//! The things that an event can gain, each as a formula and as a test of two real decisions.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{
    logic::{Bit, Choice},
    model::{Side, Unknowns},
};
use crate::{
    BudgetScope, Call, Event, Keyword, Outcome, Reason, Rule, Ruling, Tier, Verdict,
    document::{Browser, Command, Context, ContextFrom, Map},
    who::Set,
};

/// The capabilities that a summary names first, if it has no room for all.
const GRAVEST: &[&str] =
    &["access:widen", "moderation:ban", "channels:delete", "roles:assign", "moderation:kick", "roles:delete"];

/// One thing that a sender has after a change and lacked before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Perk<'a> {
    /// An answer to a DM, a mention or a reply.
    Answer,
    /// An answer to any other message.
    UnaskedAnswer,
    /// This agent in place of another.
    Agent(&'a str),
    /// This verdict on a capability, in place of a lower one.
    Tool(&'a str, Verdict),
    Command(Command),
    Press,
    MoreTurns,
    StrangersLines,
    PeersLines,
    Browser(Browser),
    /// A feature and its context.
    Pin(&'a str, &'a str),
    /// The tier `member`, where no agent serves them.
    Membership,
    /// A hook has stopped blocking them.
    Unblocked,
    /// An agent for the commands that start a turn.
    Turn,
    DailyBudget,
    MonthlyBudget,
}

/// The agent that a perk involves, and two figures that set it apart, such as a cap before and after.
pub type Extent<'p> = (Option<&'p str>, [u64; 2]);

/// When each perk is gained, with those that make the best examples first.
pub fn gains<'a>(event: &Unknowns<'a>, before: &Side<'a>, after: &Side<'a>) -> Vec<(Perk<'a>, Bit)> {
    let (circuit, documents) = (event.circuit, &event.census.documents);
    let newly = |has: &dyn Fn(&Side<'a>) -> Bit| circuit.all([has(after), !has(before)]);
    let while_served = |bit| circuit.all([before.is_served, after.is_served, bit]);
    let is_asked = circuit.any([!event.in_chat, event.mentions_bot, event.replies_to_bot]);
    let answered = newly(&|side| side.is_answered);
    let mut gains = vec![
        (Perk::Answer, circuit.all([answered, is_asked])),
        (Perk::UnaskedAnswer, circuit.all([answered, !is_asked])),
    ];
    for name in documents.iter().flat_map(|it| it.agents.keys()).collect::<Set<_>>() {
        gains.push((Perk::Agent(name), while_served(newly(&|side| side.agent.is(name)))));
    }
    let mut capabilities: Vec<_> = documents.iter().flat_map(|document| document.all_capabilities()).collect();
    capabilities.sort_by_key(|it| (Reverse(it.level), GRAVEST.iter().take_while(|name| **name != it.name).count()));
    for name in
        capabilities.iter().map(|it| it.name).collect::<Set<_>>().into_iter().take_while(|_| !circuit.is_spent())
    {
        let ([review, ask, allow], [had_review, had_ask, had_allow]) =
            (after.verdicts.at_least(name), before.verdicts.at_least(name));
        gains.push((Perk::Tool(name, Verdict::Allow), circuit.all([allow, !had_allow])));
        gains.push((Perk::Tool(name, Verdict::Ask), circuit.all([ask, !allow, !had_ask])));
        gains.push((Perk::Tool(name, Verdict::Review), circuit.all([review, !ask, !had_review])));
    }
    gains.extend(Command::ALL.iter().map(|it| (Perk::Command(*it), newly(&|side| side.may_run(*it)))));
    gains.push((Perk::Press, newly(&Side::may_press)));

    let sees = |test: fn(Context) -> bool| while_served(newly(&|side| side.context.is(circuit, test)));
    let more_turns = circuit.all([before.is_member, after.is_member, after.turns.exceeds(circuit, &before.turns)]);
    gains.push((Perk::MoreTurns, while_served(more_turns)));
    gains.push((Perk::StrangersLines, sees(|context| context.from == ContextFrom::All)));
    gains.push((Perk::PeersLines, sees(|context| context.peers)));
    let opens_browser = while_served(after.browser.exceeds(circuit, &before.browser));
    for browser in [Browser::Audience, Browser::Owners] {
        gains.push((
            Perk::Browser(browser),
            circuit.all([opens_browser, after.browser.is(circuit, |it| it == browser)]),
        ));
    }
    let had_pins = pins(&before.contexts);
    for (pin, here) in pins(&after.contexts) {
        let had = circuit.any(had_pins.get(&pin).into_iter().flatten().copied());
        gains.push((pin, while_served(circuit.all([circuit.any(here), !had]))));
    }
    // The engine makes everyone a member of a business chat, so that is no news about a new bot.
    let is_given = circuit.all([event.business, (!before.names_the_bot).into()]);
    gains.extend([
        (Perk::Membership, circuit.all([newly(&|side| side.is_member), !after.is_served, !before.is_owner, !is_given])),
        (Perk::Unblocked, circuit.all([newly(&|side| !side.is_blocked_by_hook), after.is_heard, !after.is_member])),
        (Perk::Turn, newly(&|side| side.is_served)),
        (Perk::DailyBudget, while_served(after.daily_budget.exceeds(circuit, &before.daily_budget))),
        (Perk::MonthlyBudget, while_served(after.monthly_budget.exceeds(circuit, &before.monthly_budget))),
    ]);
    gains.retain(|(_, bit)| *bit != Bit::FALSE);
    gains
}

fn pins<'a>(contexts: &Choice<Option<&'a BTreeMap<String, String>>>) -> Map<Perk<'a>, Vec<Bit>> {
    let mut pins = Map::<Perk<'a>, Vec<Bit>>::default();
    for (pinned, here) in contexts.cases() {
        pinned
            .into_iter()
            .flatten()
            .for_each(|(feature, it)| pins.entry(Perk::Pin(feature, it)).or_default().push(here));
    }
    pins
}

impl Perk<'_> {
    /// The sender of `situation`, doing what would show the perk.
    pub fn act(self, situation: &Event) -> Event {
        let mut event = situation.clone();
        let call = event.call.take().unwrap_or_default();
        match self {
            Self::Answer => event.mentions_bot |= !event.is_dm() && !event.replies_to_bot,
            Self::UnaskedAnswer => (event.mentions_bot, event.replies_to_bot) = (false, false),
            Self::Tool(name, _) => {
                let loans = call.loans.iter().map(|_| name.to_owned()).collect();
                event.call = Some(Call { capability: name.to_owned(), loans, ..call });
            }
            Self::Command(command) => event.command = Some(command.to_string()),
            Self::Press => event.press = true,
            _ => {}
        }
        event
    }

    /// Whether the decisions on `event`, which is [the perk's act](Self::act), show it.
    pub fn is_gained(self, event: &Event, before: &Ruling<'_>, after: &Ruling<'_>) -> bool {
        let newly = |has: &dyn Fn(&Ruling<'_>) -> bool| has(after) && !has(before);
        let is_served = before.serving_agent.is_some() && after.serving_agent.is_some();
        let rises = |value: &dyn Fn(&Rule<'_>) -> u64| is_served && value(&after.rule) > value(&before.rule);
        match self {
            Self::Answer => newly(&|it| it.outcome == Outcome::Answer),
            Self::UnaskedAnswer => !event.is_dm() && newly(&|it| it.outcome == Outcome::Answer),
            Self::Agent(name) => is_served && newly(&|it| it.serving_agent == Some(name)),
            Self::Tool(_, verdict) => after.call == Some(verdict) && before.call < after.call,
            Self::Command(_) | Self::Press => newly(&|it| it.outcome == Outcome::Command),
            Self::MoreTurns => [before.tier, after.tier] == [Tier::Member; 2] && rises(&turns),
            Self::StrangersLines => rises(&|rule| (rule.context().from == ContextFrom::All).into()),
            Self::PeersLines => rises(&|rule| rule.context().peers.into()),
            Self::Browser(browser) => after.rule.browser() == browser && rises(&|rule| rule.browser() as u64),
            Self::Pin(feature, context) => {
                rises(&|rule| rule.contexts().and_then(|pins| pins.get(feature)).is_some_and(|it| it == context).into())
            }
            Self::Membership => after.tier == Tier::Member && before.tier < after.tier && after.serving_agent.is_none(),
            Self::Unblocked => before.tier == Tier::Blocked && after.reason == Some(Reason::Stranger),
            Self::Turn => newly(&|it| it.serving_agent.is_some()),
            Self::DailyBudget | Self::MonthlyBudget => rises(&|rule| self.cap(rule).unwrap_or(u64::MAX)),
        }
    }

    /// What a summary says of the perk beyond its name. Those who differ in it are not lumped together.
    pub fn extent<'p>(self, before: &Ruling<'p>, after: &Ruling<'p>) -> Extent<'p> {
        match self {
            Self::Answer | Self::UnaskedAnswer | Self::Turn => {
                let is_new = before.serving_agent.is_none();
                let reads_strangers = after.rule.context().from == ContextFrom::All;
                let is_unlimited = after.tier == Tier::Member && after.rule.turns_per_hour() == 0;
                (after.serving_agent, [is_unlimited, reads_strangers].map(|holds| (is_new && holds).into()))
            }
            Self::Agent(_) => (before.serving_agent, [0; 2]),
            Self::MoreTurns => (None, [before, after].map(|it| turns(&it.rule))),
            Self::DailyBudget | Self::MonthlyBudget => {
                (None, [before, after].map(|it| self.cap(&it.rule).unwrap_or(u64::MAX)))
            }
            _ => (None, [0; 2]),
        }
    }

    /// Whether a decision, with its rule, can differ by this perk alone.
    pub fn shows_in_decisions(self) -> bool {
        !matches!(self, Self::Turn | Self::DailyBudget | Self::MonthlyBudget)
    }

    fn cap(self, rule: &Rule<'_>) -> Option<u64> {
        let (_, budget) = rule.budgets().find(|(scope, _)| *scope == BudgetScope::Chat)?;
        if self == Self::DailyBudget { budget.tokens_per_day } else { budget.tokens_per_month }
    }
}

/// The turns of an hour, where no limit is the highest number.
pub fn turns(rule: &Rule<'_>) -> u64 {
    match rule.turns_per_hour() {
        0 => u64::MAX,
        limit => limit.into(),
    }
}
