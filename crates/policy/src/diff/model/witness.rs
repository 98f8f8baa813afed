//! Turns a solution into an event.

use chrono::{DateTime, TimeDelta};

use super::{Unknowns, riddle::Riddle, sample::matching_text};
use crate::{
    Channel, Chat, Event, Keyword, OnBehalfOf, Rule, Thread, Tier,
    condition::Scope,
    diff::logic::{Bit, Solver},
    who::{Meter, Set},
};

/// The most values of one kind that are tried for a variable.
const MAX_GUESSES: usize = 24;
const HOURS_PER_WEEK: i64 = 7 * 24;

impl Unknowns<'_> {
    /// The event of the solver's last solution, with a call but no action. It may get riddles wrong.
    pub fn solved(&self, solver: &Solver<'_>, meter: &Meter) -> Event {
        let (census, platform) = (self.census, self.platform);
        let mut event =
            Event::new(self.bot, self.sender.solved(solver).pop().unwrap_or_else(|| census.nobody(platform)));
        event.at = Some(self.time.solved(solver).unwrap_or(self.now));
        event.business = solver.holds(self.business);
        if solver.holds(self.in_chat) {
            event.chat = Some(Chat {
                id: self.chat.solved(solver).pop().unwrap_or_else(|| census.other_chat(platform)),
                name: self.chat_name.solved(solver).concat(),
                added_by_owner: solver.holds(self.added_by_owner),
            });
            event.channel = Some(Channel {
                id: self.channel.solved(solver).pop().unwrap_or_else(|| census.other_channel(platform)),
                name: self.channel_name.solved(solver).concat(),
            });
            let opened_by_bot = solver.holds(self.in_own_thread);
            let thread = self.thread.solved(solver).pop().or_else(|| opened_by_bot.then(|| census.other_thread()));
            event.thread = thread.map(|id| Thread { id, opened_by_bot });
        }
        event.sender.name = self.sender_name.solved(solver).concat();
        event.sender.bot = solver.holds(self.is_bot);
        event.sender.roles = (!solver.holds(self.roles_unknown)).then(|| self.roles.solved(solver));
        event.sender.status = self.status.solved(solver).pop();
        let answered = self.facts.values().into_iter().filter(|look_up| !solver.holds(self.failed.is(look_up.clone())));
        event.facts = answered.map(|look_up| (look_up.to_string(), solver.holds(self.facts.is(look_up)))).collect();
        let texts: Vec<_> = self.patterns.solved(solver).iter().filter_map(|pattern| matching_text(pattern)).collect();
        event.text = texts.join(" ");
        event.mentions_bot = solver.holds(self.mentions_bot);
        event.replies_to_bot = solver.holds(self.replies_to_bot);
        event.mentions_others = solver.holds(self.mentions_others);
        event.call = Some(self.call.solved(solver, census));
        self.answer_riddles(event, solver, meter)
    }

    /// The circumstances of the solver's last solution that `situation`, which is that solution simplified, still has.
    pub fn kept_in(&self, situation: &Event, solver: &Solver<'_>) -> Bit {
        let has_value = |variable: &String| match variable.as_str() {
            "text" => !situation.text.is_empty(),
            "chat.name" => situation.chat.as_ref().is_some_and(|chat| !chat.name.is_empty()),
            "channel.name" => situation.channel.as_ref().is_some_and(|channel| !channel.name.is_empty()),
            "sender.name" => !situation.sender.name.is_empty(),
            _ => false,
        };
        let known = self.riddles.known.borrow();
        let riddles = known.values().filter(|riddle| riddle.reads.iter().any(has_value)).map(|riddle| riddle.holds);
        let patterns = self.patterns.values().into_iter().filter(|_| !situation.text.is_empty());
        let targets = situation.call.iter().flat_map(|call| &call.targets);
        let aims = targets.flat_map(|target| [Some(target.id), target.chat, target.channel]).flatten();
        let aims = aims.filter(|id| self.census.names(*id)).map(|id| self.call.reaches(id));
        let kept = riddles.chain(patterns.map(|pattern| self.patterns.is(pattern))).chain(aims);
        let since = self.time.reaches(situation.at.unwrap_or(self.now));
        self.circuit.all(kept.chain([since]).filter(|bit| solver.holds(*bit)))
    }

    /// Whether riddles and patterns are as in the solver's last solution.
    pub fn guessed(&self, solver: &Solver<'_>) -> Bit {
        let riddles: Vec<_> = self.riddles.known.borrow().values().flat_map(|it| [it.holds, it.fails]).collect();
        let patterns = self.patterns.values().into_iter().map(|pattern| self.patterns.is(pattern));
        let bits = riddles.into_iter().chain(patterns).chain([self.in_chat]);
        self.circuit.all(bits.map(|bit| if solver.holds(bit) { bit } else { !bit }))
    }

    /// Gives each variable in turn the value with which the most riddles come out as the solver wants.
    fn answer_riddles(&self, mut event: Event, solver: &Solver<'_>, meter: &Meter) -> Event {
        let known = self.riddles.known.borrow();
        let of_event = |riddle: &&Riddle| !riddle.reads.iter().any(|path| path == "tier" || path.starts_with("rule"));
        let variables: Set<&String> = known.values().filter(of_event).flat_map(|riddle| &riddle.reads).collect();
        for variable in variables {
            let riddles: Vec<&Riddle> =
                known.values().filter(of_event).filter(|it| it.reads.contains(variable)).collect();
            let misses = |event: &Event| {
                let scope =
                    Scope { event, now: event.at.unwrap_or(self.now), tier: Tier::Member, rule: Rule::default() };
                let is_missed = |riddle: &&&Riddle| {
                    meter.charge(usize::try_from(riddle.part.cost()).unwrap_or(usize::MAX));
                    let wanted = (!solver.holds(riddle.fails)).then(|| solver.holds(riddle.holds));
                    riddle.part.evaluate(&scope, &mut Vec::new()).ok() != wanted
                };
                riddles.iter().filter(is_missed).count()
            };
            let (wanted, others): (Vec<&Riddle>, Vec<&Riddle>) = riddles.iter().partition(|it| solver.holds(it.holds));
            let mut fewest = misses(&event);
            if fewest == 0 || meter.is_spent() {
                continue;
            }
            let guesses = guesses(&event, variable, &wanted, &others);
            meter.charge(guesses.len() * (1 + event.facts.len()));
            for guess in guesses {
                if fewest == 0 || meter.is_spent() {
                    break;
                }
                let missed = misses(&guess);
                if missed < fewest {
                    (event, fewest) = (guess, missed);
                }
            }
        }
        event
    }
}

/// Variants of `event` in which `variable` might make the `wanted` riddles true and the `others` false.
fn guesses(event: &Event, variable: &str, wanted: &[&Riddle], others: &[&Riddle]) -> Vec<Event> {
    let riddles = || wanted.iter().chain(others);
    let numbers =
        riddles().flat_map(|riddle| &riddle.numbers).flat_map(|it| [*it, it.saturating_sub(1), it.saturating_add(1)]);
    let numbers: Vec<u32> = numbers.filter_map(|number| number.try_into().ok()).take(MAX_GUESSES).collect();
    let quoted = || riddles().flat_map(|riddle| &riddle.words).take(MAX_GUESSES);
    let together: Vec<&str> = wanted.iter().filter_map(|riddle| riddle.words.first()).map(String::as_str).collect();
    let padded = quoted().flat_map(|word| [format!("{word} x"), format!("x {word}")]);
    let sized = numbers.iter().filter_map(|size| u16::try_from(*size).ok()).map(|size| "x".repeat(size.into()));
    let words: Vec<String> =
        quoted().cloned().chain([together.join(" "), "x".into()]).chain(padded).chain(sized).collect();
    match variable {
        "text" => vary(event, words, |it, word| it.text = format!("{} {word}", it.text).trim_start().to_owned()),
        "chat.name" => vary(event, words, |it, word| it.chat.iter_mut().for_each(|chat| chat.name.clone_from(&word))),
        "channel.name" => vary(event, words, |it, word| it.channel.iter_mut().for_each(|to| to.name.clone_from(&word))),
        "sender.name" => vary(event, words, |it, word| it.sender.name = word),
        "sender.status" => vary(event, words, |it, word| it.sender.status = Some(word)),
        "sender.on_behalf_of" => vary(event, OnBehalfOf::ALL, |it, chat| it.sender.on_behalf_of = Some(*chat)),
        "message_id" => vary(event, words, |it, word| it.message_id = word),
        "roster" => {
            let sized =
                vary(event, numbers, |it, size| it.roster = (0..size.min(100)).map(|n| format!("bot-{n}")).collect());
            [vary(event, words, |it, word| it.roster.push(word)), sized].concat()
        }
        "turns_this_hour" => vary(event, numbers, |it, turns| it.turns_this_hour = turns),
        "over_budget" => vary(event, [true], |it, over| it.over_budget = over),
        "now" | "at" => {
            let start = event.at.unwrap_or_default();
            let hours = (1..=HOURS_PER_WEEK).map(TimeDelta::hours);
            let steps = hours.chain((1..60).map(TimeDelta::minutes)).chain((8..=366).map(TimeDelta::days));
            let named = quoted()
                .filter_map(|word| DateTime::parse_from_rfc3339(word).ok())
                .map(|time| time - start.fixed_offset());
            let named =
                named.flat_map(|step| [step, step + TimeDelta::seconds(1)]).filter(|step| *step > TimeDelta::zero());
            vary(event, named.chain(steps).filter_map(|step| start.checked_add_signed(step)), |it, time| {
                it.at = Some(time)
            })
        }
        _ => Vec::new(),
    }
}

fn vary<T>(event: &Event, values: impl IntoIterator<Item = T>, set: impl Fn(&mut Event, T)) -> Vec<Event> {
    let variant = |value| {
        let mut variant = event.clone();
        set(&mut variant, value);
        variant
    };
    values.into_iter().map(variant).collect()
}
