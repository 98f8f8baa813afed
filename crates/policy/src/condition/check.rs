//! Walks a parsed condition once: refuses unknown names, notes what it reads, and bounds its cost.

use std::sync::Arc;

use cel::{
    IdedExpr,
    common::ast::{CallExpr, ComprehensionExpr, EntryExpr, Expr, LiteralValue, SelectExpr, operators},
};
use regex_automata::meta::Regex;

use super::{
    Fault,
    cost::Size,
    program::{MATCHES_COMPILED, run_alone, too_deep},
    variables::{VARIABLES, Variable},
};
use crate::{
    LookUp,
    problem::quoted,
    read::{Regexes, closest},
};

const MAX_TREE_DEPTH: usize = 48;
/// A search takes one more step per weight of text for every so many bytes of its automaton.
const REGEX_BYTES_PER_STEP: usize = 1024;
const FUNCTIONS: &[&str] = &[
    "size",
    "contains",
    "startsWith",
    "endsWith",
    "matches",
    "int",
    "uint",
    "double",
    "bool",
    "string",
    "timestamp",
    "duration",
    "getFullYear",
    "getMonth",
    "getDayOfYear",
    "getDayOfMonth",
    "getDate",
    "getDayOfWeek",
    "getHours",
    "getMinutes",
    "getSeconds",
    "getMilliseconds",
];

/// What the walk finds.
#[derive(Debug, Default)]
pub(super) struct Needs {
    pub variables: Vec<&'static Variable>,
    /// The look-ups that it reads as `facts["…"]`.
    pub facts: Vec<LookUp>,
    pub regexes: Vec<Arc<Regex>>,
    pub cost: u64,
}

struct Checker<'r> {
    needs: Needs,
    regexes: &'r mut Regexes,
    /// The variables of the loops that the walk is in.
    locals: Vec<(String, Size)>,
    /// How often the current expression can run.
    repeats: u64,
    depth: usize,
}

/// Checks `expression`, and points each `matches` in it at a pattern that is compiled now.
pub(super) fn check(expression: &mut IdedExpr, regexes: &mut Regexes) -> Result<Needs, Fault> {
    let mut checker = Checker { needs: Needs::default(), regexes, locals: Vec::new(), repeats: 1, depth: 0 };
    checker.walk(expression)?;
    Ok(checker.needs)
}

impl Checker<'_> {
    fn walk(&mut self, expression: &mut IdedExpr) -> Result<Size, Fault> {
        self.depth += 1;
        if self.depth > MAX_TREE_DEPTH {
            return Err(too_deep());
        }
        let size = match &mut expression.expr {
            Expr::Literal(LiteralValue::String(text)) => Size::text(text.inner().len()),
            Expr::Literal(LiteralValue::Bytes(bytes)) => Size::text(bytes.inner().len()),
            Expr::Literal(LiteralValue::Null) => return Err(never_absent("nothing is ever `null` in a condition")),
            Expr::Literal(_) => Size::SMALL,
            Expr::Ident(name) => self.local(name).map_or_else(|| self.variable(name, None), Ok)?,
            Expr::Select(select) => self.select(select)?,
            Expr::Call(call) => self.call(call)?,
            Expr::Comprehension(comprehension) => self.comprehension(comprehension)?,
            Expr::List(list) => {
                list.elements.iter_mut().try_fold(Size::SMALL, |size, item| Ok(size.holding(self.walk(item)?)))?
            }
            Expr::Map(map) => map.entries.iter_mut().try_fold(Size::SMALL, |size, entry| match &mut entry.expr {
                EntryExpr::MapEntry(entry) => {
                    Ok(size.holding(self.walk(&mut entry.key)?.joined(self.walk(&mut entry.value)?)))
                }
                EntryExpr::StructField(_) => Err(no_messages()),
            })?,
            Expr::Struct(_) | Expr::Unspecified => return Err(no_messages()),
        };
        self.depth -= 1;
        self.charge(size.weight.saturating_add(1));
        Ok(size)
    }

    fn charge(&mut self, steps: u64) {
        self.needs.cost = self.needs.cost.saturating_add(steps.saturating_mul(self.repeats));
    }

    fn local(&self, name: &str) -> Option<Size> {
        self.locals.iter().rev().find(|(local, _)| local == name).map(|(_, size)| *size)
    }

    /// One field of the variable `root`, or all of it.
    fn variable(&mut self, root: &str, field: Option<&str>) -> Result<Size, Fault> {
        let parts = || VARIABLES.iter().filter(|variable| variable.root == root);
        if parts().next().is_none() {
            let guess = closest(root, VARIABLES.iter().map(|variable| variable.root));
            let help = guess.map_or("put text in double quotes".to_owned(), |guess| format!("did you mean `{guess}`?"));
            return Err(Fault::new(format!("unknown variable {} in this condition", quoted(root)), help));
        }
        let read: Vec<_> =
            parts().filter(|part| field.is_none() || part.field.is_none() || part.field == field).collect();
        self.needs.variables.extend(&read);
        match (read.as_slice(), field) {
            ([], field) => {
                let (field, known) =
                    (field.unwrap_or_default(), parts().filter_map(|part| part.field).collect::<Vec<_>>());
                let help = closest(field, known.iter().copied()).map_or_else(
                    || format!("it has {}", known.join(", ")),
                    |guess| format!("did you mean `{root}.{guess}`?"),
                );
                Err(Fault::new(format!("`{root}` has no field {}", quoted(field)), help))
            }
            ([one], _) => Ok(one.size),
            (all, _) => Ok(all.iter().fold(Size::SMALL, |size, part| size.holding(part.size))),
        }
    }

    fn select(&mut self, select: &mut SelectExpr) -> Result<Size, Fault> {
        match &select.operand.expr {
            Expr::Ident(root) if self.local(root).is_none() => {
                let size = self.variable(root, Some(&select.field))?;
                if select.test && root != "facts" {
                    return Err(never_absent(format!("`has({root}.{})` would always be true", select.field)));
                }
                Ok(size)
            }
            _ => Ok(self.walk(&mut select.operand)?.any_element()),
        }
    }

    fn call(&mut self, call: &mut CallExpr) -> Result<Size, Fault> {
        let name = call.func_name.as_str();
        if name.starts_with(char::is_alphabetic) && !FUNCTIONS.contains(&name) {
            let help = closest(name, FUNCTIONS.iter().copied()).map_or_else(
                || format!("there are {}", FUNCTIONS.join(", ")),
                |guess| format!("did you mean `{guess}`?"),
            );
            return Err(Fault::new(format!("unknown function {} in this condition", quoted(name)), help));
        }
        let operands = call.target.iter_mut().map(|target| &mut **target).chain(&mut call.args);
        let sizes = operands.map(|operand| self.walk(operand)).collect::<Result<Vec<_>, _>>()?;
        let first = sizes.first().copied().unwrap_or(Size::SMALL);
        match name {
            operators::ADD | operators::CONDITIONAL | "string" => {
                return Ok(sizes.into_iter().fold(Size::SMALL, Size::joined));
            }
            operators::INDEX => {
                self.note_fact(&call.args);
                return Ok(first.any_element());
            }
            "matches" => self.precompile(call, first)?,
            _ if name.starts_with("get") => check_zone(call)?,
            _ => {}
        }
        Ok(Size::SMALL)
    }

    fn note_fact(&mut self, operands: &[IdedExpr]) -> Option<()> {
        let [IdedExpr { expr: Expr::Ident(root), .. }, key] = operands else { return None };
        let look_up = match literal_text(key).filter(|_| root == "facts")?.split_once(':')? {
            ("member-of", chat) => LookUp::MemberOf(chat.parse().ok()?),
            ("can-view", channel) => LookUp::CanView(channel.parse().ok()?),
            ("list", name) => LookUp::List(name.to_owned()),
            _ => return None,
        };
        self.needs.facts.push(look_up);
        Some(())
    }

    /// CEL's own `matches` would compile its pattern for every message, with no limit on its size.
    fn precompile(&mut self, call: &mut CallExpr, text: Size) -> Result<(), Fault> {
        let operands = call.target.take().map(|target| *target).into_iter().chain(call.args.drain(..));
        let misused =
            || Fault::new("`matches` takes one pattern, written out", "write it like `text.matches(\"^hi\")`");
        let [subject, mut pattern] = <[IdedExpr; 2]>::try_from(operands.collect::<Vec<_>>()).map_err(|_| misused())?;
        let source = literal_text(&pattern).ok_or_else(misused)?;
        let regex = self.regexes.build(&[source.to_owned()], false).map_err(|(_, cause)| {
            Fault::new(format!("the pattern {} cannot be used: {cause}", quoted(source)), "make it simpler")
        })?;
        self.charge(text.weight.saturating_mul((regex.memory_usage() / REGEX_BYTES_PER_STEP) as u64));
        pattern.expr = Expr::Literal(LiteralValue::UInt((self.needs.regexes.len() as u64).into()));
        self.needs.regexes.push(regex);
        *call = CallExpr { func_name: MATCHES_COMPILED.to_owned(), target: None, args: vec![subject, pattern] };
        Ok(())
    }

    fn comprehension(&mut self, parts: &mut ComprehensionExpr) -> Result<Size, Fault> {
        let range = self.walk(&mut parts.iter_range)?;
        self.walk(&mut parts.accu_init)?;
        let (outer_repeats, outer_locals) = (self.repeats, self.locals.len());
        let elements =
            std::iter::once(&parts.iter_var).chain(&parts.iter_var2).map(|name| (name.clone(), range.any_element()));
        self.locals.extend(elements.chain([(parts.accu_var.clone(), Size::EMPTY)]));
        self.repeats = outer_repeats.saturating_mul(range.items.max(1));
        self.walk(&mut parts.loop_cond)?;
        let added = self.walk(&mut parts.loop_step)?;
        let builds_list = matches!(parts.accu_init.expr, Expr::List(_));
        let result = if builds_list { Size::list(range.items, added.element) } else { Size::SMALL };
        // Each round copies the list so far, which is far quicker than evaluating as much.
        self.charge(result.weight / 8);
        self.repeats = outer_repeats;
        self.walk(&mut parts.result)?;
        self.locals.truncate(outer_locals);
        Ok(result)
    }
}

/// A mistyped time zone would fail on every message.
fn check_zone(call: &CallExpr) -> Result<(), Fault> {
    let Some(zone) = call.args.first().and_then(literal_text) else { return Ok(()) };
    let mut context = super::program::context();
    context.add_variable_from_value("zone", zone);
    run_alone("timestamp(0).getHours(zone)", &context).map(drop).ok_or_else(|| {
        Fault::new(format!("unknown time zone {}", quoted(zone)), "write it like \"Europe/Lisbon\" or \"+02:00\"")
    })
}

pub(crate) fn literal_text(expression: &IdedExpr) -> Option<&str> {
    match &expression.expr {
        Expr::Literal(LiteralValue::String(text)) => Some(text.inner()),
        _ => None,
    }
}

fn never_absent(message: impl Into<String>) -> Fault {
    Fault::new(message, "what an event lacks is empty, so test it like `thread.id != \"\"`")
}

fn no_messages() -> Fault {
    Fault::new("a condition cannot build messages", "use a map")
}
