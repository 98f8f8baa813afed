//! A CEL condition as a formula. Its logic and its common tests are exact, and each other part is a riddle.

use cel::{
    IdedExpr,
    common::ast::{CallExpr, Expr, LiteralValue, operators},
};
use serde_json::json;

use super::{
    hooks::{Truth, View},
    outline::{Outline, number, path},
    riddle::Riddle,
};
use crate::{
    Event, Id, Rule, Tier,
    condition::{Scope, literal_text},
    decide::place::GENERAL_TOPIC,
    diff::logic::Bit,
    document::Condition,
    who::Mark,
};

/// What it costs to write out one level of the ladder, in the circuit's steps.
const STEPS_PER_LEVEL: usize = 50;
/// What it costs to compile and try a part of a condition, for each step that running it can take.
const STEPS_PER_COST: usize = 3;

impl View<'_, '_> {
    pub(super) fn judge(&self, condition: &Condition) -> Truth {
        let expression = condition.expression();
        // A field that is too large to read fails the whole condition, whatever its logic.
        if Outline::of(expression).rule_fields().any(|field| field != "agent") {
            return self.riddle(expression, true);
        }
        self.truth(expression)
    }

    fn truth(&self, expression: &IdedExpr) -> Truth {
        let circuit = self.event.circuit;
        let negated = |Truth { holds, fails }| Truth { holds: circuit.all([!holds, !fails]), fails };
        // A false operand settles `&&` even if the other one fails.
        let both = |one: Truth, other: Truth| Truth {
            holds: circuit.all([one.holds, other.holds]),
            fails: circuit.all([circuit.any([one.fails, other.fails]), !negated(one).holds, !negated(other).holds]),
        };
        let call = if let Expr::Call(call) = &expression.expr { Some(call) } else { None };
        match call.map(|call| (call.func_name.as_str(), call.args.as_slice())) {
            Some((operators::LOGICAL_NOT, [inner])) => negated(self.truth(inner)),
            Some((operators::LOGICAL_AND, [one, other])) => both(self.truth(one), self.truth(other)),
            Some((operators::LOGICAL_OR, [one, other])) => {
                negated(both(negated(self.truth(one)), negated(self.truth(other))))
            }
            Some((operators::NOT_EQUALS, operands)) => negated(self.truth(&operation(operators::EQUALS, operands))),
            _ => match self.understood(expression).or_else(|| self.comparison(call?)) {
                Some(holds) => Truth { holds, fails: Bit::FALSE },
                None => self.riddle(expression, false),
            },
        }
    }

    /// The tests that are about the model's own unknowns.
    fn understood(&self, expression: &IdedExpr) -> Option<Bit> {
        let event = self.event;
        let Expr::Call(call) = &expression.expr else {
            return match path(expression)?.as_str() {
                "dm" => Some(!event.in_chat),
                "business" => Some(event.business),
                "chat.added_by_owner" => Some(event.added_by_owner),
                "thread.opened_by_bot" => Some(event.in_own_thread),
                "sender.bot" => Some(event.is_bot),
                "mentions_bot" => Some(event.mentions_bot),
                "replies_to_bot" => Some(event.replies_to_bot),
                "mentions_others" => Some(event.mentions_others),
                _ => None,
            };
        };
        let [left, right] = call.args.as_slice() else { return None };
        match (call.func_name.as_str(), &right.expr) {
            (operators::EQUALS, _) => self.equals(left, right).or_else(|| self.equals(right, left)),
            (operators::IN, Expr::List(list)) => {
                let options: Option<Vec<_>> = list.elements.iter().map(|option| self.equals(left, option)).collect();
                Some(event.circuit.any(options.filter(|options| !options.is_empty())?))
            }
            (operators::IN, _) if path(right)? == "sender.roles" => {
                Some(event.bears(&Mark::Role(written_id(literal_text(left)?).filter(|id| id.is_role())?)))
            }
            (operators::INDEX, _) if path(left)? == "facts" => match Mark::of_quote(literal_text(right)?)? {
                Mark::Fact(look_up) if look_up.to_string() == literal_text(right)? => {
                    Some(event.bears(&Mark::Fact(look_up)))
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn equals(&self, variable: &IdedExpr, value: &IdedExpr) -> Option<Bit> {
        let (event, value) = (self.event, literal_text(value)?);
        match path(variable)?.as_str() {
            "tier" => Some(self.tier.is(event.circuit, |tier| tier.as_str() == value)),
            "rule.agent" => Some(self.ladder.agent().is(event.circuit, |agent| agent.unwrap_or("none") == value)),
            "sender.status" if !value.is_empty() => Some(event.bears(&Mark::Status(value.to_owned()))),
            "sender.id" => Some(event.bears(&Mark::Sender(written_id(value)?))),
            "chat.id" => Some(event.chat_is(written_id(value)?)),
            // A message without a topic lies in the general one, but conditions see no channel.
            "channel.id" => Some(event.channel_is(written_id(value).filter(|id| *id != GENERAL_TOPIC)?)),
            "thread.id" => Some(event.thread_is(written_id(value)?)),
            _ => None,
        }
    }

    /// `term < 8` and its like, as thresholds, so that moving one is known to open or to close.
    fn comparison(&self, call: &CallExpr) -> Option<Bit> {
        let [term, bound] = call.args.as_slice() else { return None };
        let is_whole = match &term.expr {
            Expr::Call(call) => call.func_name == "size" || call.func_name.starts_with("get"),
            _ => path(term)? == "turns_this_hour",
        };
        let bound = number(bound).filter(|_| is_whole)?;
        let (threshold, reached) = match call.func_name.as_str() {
            operators::GREATER_EQUALS => (bound, true),
            operators::LESS => (bound, false),
            operators::GREATER => (bound.checked_add(1)?, true),
            operators::LESS_EQUALS => (bound.checked_add(1)?, false),
            _ => return None,
        };
        let literal = IdedExpr { id: 0, expr: Expr::Literal(LiteralValue::Int(threshold.into())) };
        let truth = self.riddle(&operation(operators::GREATER_EQUALS, &[term.clone(), literal]), false);
        if truth.fails != Bit::FALSE {
            return None;
        }
        let mut thresholds = self.event.riddles.thresholds.borrow_mut();
        thresholds.entry(self.identity(&Outline::of(term))).or_default().insert(threshold, truth.holds);
        Some(if reached { truth.holds } else { !truth.holds })
    }

    fn riddle(&self, expression: &IdedExpr, may_fail: bool) -> Truth {
        let (event, circuit, outline) = (self.event, self.event.circuit, Outline::of(expression));
        let Some(part) = Condition::from_part(expression) else {
            let fails = circuit.unknown(Bit::TRUE);
            return Truth { holds: circuit.unknown(!fails), fails };
        };
        circuit.charge(usize::try_from(part.cost()).unwrap_or(usize::MAX).saturating_mul(STEPS_PER_COST));
        let blank = Event::new(event.bot, event.census.nobody(event.platform));
        let scope = Scope { event: &blank, now: event.now, tier: Tier::Stranger, rule: Rule::default() };
        let result = part.evaluate(&scope, &mut Vec::new());
        let in_dm = Truth { holds: (result == Ok(true)).into(), fails: result.is_err().into() };
        if outline.reads_only(&["bot"]) {
            return in_dm;
        }
        let is_about_chats = outline.reads_only(&["bot", "chat", "channel", "thread"]);
        let mut known = event.riddles.known.borrow_mut();
        let Riddle { holds, fails, .. } = *known.entry(self.identity(&outline)).or_insert_with(|| {
            let fails = circuit.unknown((may_fail || outline.is_fragile || result.is_err()).into());
            let Outline { reads, words, numbers, .. } = outline;
            Riddle { part, holds: circuit.unknown(!fails), fails, reads, words, numbers }
        });
        let has_chat = if is_about_chats { event.in_chat } else { Bit::TRUE };
        Truth {
            holds: circuit.choose(has_chat, holds, in_dm.holds),
            fails: circuit.choose(has_chat, fails, in_dm.fails),
        }
    }

    /// The same for two expressions only if they have the same value for every event.
    fn identity(&self, outline: &Outline) -> String {
        let mut identity = outline.shape.clone();
        if outline.reads.iter().any(|path| path == "tier") {
            identity.push_str(&format!("{:?}", self.tier));
        }
        for field in outline.rule_fields().take_while(|_| !self.event.circuit.is_spent()) {
            for (applies, level) in self.ladder.levels() {
                let level = json!(level);
                let value = if field.is_empty() { Some(&level) } else { level.get(field) };
                let written = value.map(|value| format!("{applies:?}{value}")).unwrap_or_default();
                self.event.circuit.charge(STEPS_PER_LEVEL + written.len());
                identity.push_str(&written);
            }
            if matches!(field, "" | "commands" | "capabilities") {
                identity.extend(self.sender_hooks.iter().map(|(applies, hook)| format!("{applies:?}{}", json!(hook))));
            }
        }
        self.event.circuit.charge(identity.len());
        identity
    }
}

fn operation(operator: &str, operands: &[IdedExpr]) -> IdedExpr {
    let call = CallExpr { func_name: operator.to_owned(), target: None, args: operands.to_vec() };
    IdedExpr { id: 0, expr: Expr::Call(call) }
}

/// The id that events spell just as `text`.
fn written_id(text: &str) -> Option<Id> {
    text.parse().ok().filter(|id: &Id| id.to_string() == text)
}
