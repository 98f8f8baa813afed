//! A `default` that is opened counts even where every chat overrides it, since later chats will not.

use super::{
    perk::{Perk, turns},
    phrases::joined,
    replay::Direction,
};
use crate::{
    Document, Keyword, Rule,
    document::{Command, Patterns, Selector, Settings},
    rule::Rung,
    who::{Meter, Set},
};

/// A sentence for each `default` that is more open in `after`, leaving out the fields that `shown` accounts for.
/// The list is incomplete if `meter` is spent.
pub fn changes(
    (before, after): (&Document, &Document),
    direction: Direction,
    shown: &[Kind],
    meter: &Meter,
) -> Vec<String> {
    let of_bots = after.bots.iter().filter_map(|(name, bot)| {
        let old = &before.bots.get(name)?.default;
        (*old != bot.default).then(|| (format!("The `default` of {name}"), [Some(old), Some(&bot.default)]))
    });
    let levels = [("The policy's `default`".to_owned(), [None; 2])].into_iter().chain(of_bots);
    let sentences = levels.take_while(|_| !meter.is_spent()).filter_map(|(subject, [old, new])| {
        let opened = opened_fields((before, rule(before, old)), (after, rule(after, new)), meter);
        let unshown = opened.into_iter().filter(|(_, kind)| !shown.contains(kind));
        let fields = joined(&unshown.map(|(field, _)| format!("`{field}`")).collect::<Vec<_>>(), "and");
        let change = direction.pick("more open", "stricter");
        (!fields.is_empty())
            .then(|| format!("{subject} is {change} in {fields}, which will hold for chats that are served later."))
    });
    sentences.collect()
}

/// The kinds of gain that a field can cause.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Admission,
    Answers,
    Commands,
    Tools,
    Turns,
    Context,
    Browser,
}

impl Kind {
    pub fn of(perk: Perk<'_>) -> Option<Self> {
        match perk {
            Perk::Turn | Perk::Membership => Some(Self::Admission),
            Perk::Answer | Perk::UnaskedAnswer => Some(Self::Answers),
            Perk::Command(_) => Some(Self::Commands),
            Perk::Tool(..) => Some(Self::Tools),
            Perk::MoreTurns => Some(Self::Turns),
            Perk::StrangersLines | Perk::PeersLines => Some(Self::Context),
            Perk::Browser(_) => Some(Self::Browser),
            _ => None,
        }
    }
}

fn rule<'a>(document: &'a Document, of_bot: Option<&'a Settings>) -> Rule<'a> {
    let shared = Rule::default().with(Rung::Default, &document.default);
    of_bot.map_or(shared, |level| shared.with(Rung::BotDefault, level))
}

fn opened_fields(
    (before, old): (&Document, Rule<'_>),
    (after, new): (&Document, Rule<'_>),
    meter: &Meter,
) -> Vec<(&'static str, Kind)> {
    let (had, has) = (admitted(before, old), admitted(after, new));
    meter.charge(had.len() + has.len());
    let admits_more =
        !had.contains(&Selector::Everyone) && has.iter().any(|it| **it != Selector::Owners && !had.contains(it));
    let [had, has] = [old, new].map(|rule| rule.mention_patterns().map(Patterns::sources).unwrap_or_default());
    let is_in_new_ceiling = |name| {
        meter.charge(old.ceiling().len() + new.ceiling().len());
        !meter.is_spent() && new.in_ceiling(name) && !old.in_ceiling(name)
    };
    let raises_ceiling =
        old.ceiling() != new.ceiling() && after.all_capabilities().any(|it| is_in_new_ceiling(it.name));
    let (was, is) = (old.context(), new.context());
    let fields = [
        ("enabled", Kind::Commands, new.enabled() && !old.enabled()),
        ("members", Kind::Admission, admits_more),
        ("engage", Kind::Answers, new.engage() > old.engage()),
        ("mention_patterns", Kind::Answers, has.iter().any(|pattern| !had.contains(pattern))),
        ("ignore_other_mentions", Kind::Answers, old.ignore_other_mentions() && !new.ignore_other_mentions()),
        ("hear_bots", Kind::Answers, new.hear_bots() > old.hear_bots()),
        ("auto_thread", Kind::Answers, new.auto_thread() && !old.auto_thread()),
        ("commands", Kind::Commands, Command::ALL.iter().any(|it| new.may_run(*it) && !old.may_run(*it))),
        ("capabilities", Kind::Tools, raises_ceiling),
        ("review_up_to", Kind::Tools, new.review_up_to() > old.review_up_to()),
        ("limit", Kind::Turns, turns(&new) > turns(&old)),
        ("context", Kind::Context, is.from > was.from || is.peers && !was.peers),
        ("browser", Kind::Browser, new.browser() > old.browser()),
    ];
    fields.into_iter().filter(|(.., is_opened)| *is_opened).map(|(field, kind, _)| (field, kind)).collect()
}

/// The rule's `members`, with groups spelled out.
fn admitted<'a>(document: &'a Document, rule: Rule<'a>) -> Set<&'a Selector> {
    let selectors = rule.members().list().iter().collect::<Set<_>>().into_iter();
    let spelled_out = selectors.flat_map(|selector| match selector {
        Selector::Group(name) => document.groups.get(name).map_or(&[][..], |group| group.list()),
        other => std::slice::from_ref(other),
    });
    spelled_out.collect()
}
