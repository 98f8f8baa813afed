//! Parses and runs one condition.

use std::{
    collections::HashMap,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, LazyLock},
};

use cel::{Context, Env, ExecutionError, IdedExpr, Value, parser::Parser};

use super::{
    Fault, Scope,
    check::{Needs, check},
};
use crate::{LookUp, read::Regexes, yaml::odd_character};

/// Stands in for `matches`, with a position among the condition's patterns. No condition can spell it.
pub(super) const MATCHES_COMPILED: &str = "@matches";
const MAX_NESTING: u16 = 16;
const MAX_COST: u64 = 100_000;
/// What setting up an evaluation is charged.
const BASE_COST: u64 = 100;

static STANDARD: LazyLock<Arc<Env>> = LazyLock::new(|| Arc::new(Env::stdlib()));

#[derive(Debug)]
pub(super) struct Program {
    pub written: IdedExpr,
    runnable: IdedExpr,
    needs: Needs,
}

impl Program {
    pub fn compile(source: &str, regexes: &mut Regexes) -> Result<Self, Fault> {
        Self::new(parse(source)?, regexes)
    }

    pub fn new(written: IdedExpr, regexes: &mut Regexes) -> Result<Self, Fault> {
        let mut runnable = written.clone();
        let mut needs = check(&mut runnable, regexes)?;
        if needs.cost > MAX_COST {
            let message = format!("this condition is too costly: it could take more than {MAX_COST} steps");
            return Err(Fault::new(message, "avoid loops inside loops, and searches of `text` inside a loop"));
        }
        needs.variables.sort_by_key(|variable| (variable.root, variable.field));
        needs.variables.dedup_by_key(|variable| (variable.root, variable.field));
        Ok(Self { written, runnable, needs })
    }

    pub fn cost(&self) -> u64 {
        BASE_COST + self.needs.cost
    }

    pub fn evaluate(&self, scope: &Scope<'_>, wants: &mut Vec<LookUp>) -> Result<bool, String> {
        let event = scope.event;
        let lacks_status =
            event.sender.status.is_none() && self.needs.variables.iter().any(|variable| variable.is_status());
        let lacking = self.needs.facts.iter().filter(|fact| !event.facts.contains_key(&fact.to_string())).cloned();
        let lacking: Vec<_> = lacking.chain(lacks_status.then_some(LookUp::SenderStatus)).collect();
        // Reading what is left out is an error, which `&&` and `||` swallow when their other side settles it.
        let without = self.run(scope, &[]);
        if without.is_ok() || lacking.is_empty() {
            return without;
        }
        let result = self.run(scope, &lacking);
        wants.extend(lacking);
        result
    }

    /// Runs with the look-ups in `failed` as empty or false, and other missing ones left out.
    fn run(&self, scope: &Scope<'_>, failed: &[LookUp]) -> Result<bool, String> {
        let mut context = context();
        let leaves_status_out = scope.event.sender.status.is_none() && !failed.contains(&LookUp::SenderStatus);
        for parts in self.needs.variables.chunk_by(|one, other| one.root == other.root) {
            let mut fields = HashMap::new();
            for part in parts {
                match part.field {
                    None if part.root == "facts" => {
                        context.add_variable_from_value(part.root, with_failed(part.value(scope)?, failed))
                    }
                    None => context.add_variable_from_value(part.root, part.value(scope)?),
                    Some(_) if leaves_status_out && part.is_status() => {}
                    Some(field) => drop(fields.insert(field, part.value(scope)?)),
                }
            }
            if let Some(first) = parts.first().filter(|first| first.field.is_some()) {
                context.add_variable_from_value(first.root, fields);
            }
        }
        let regexes = self.needs.regexes.clone();
        let matches = move |text: Arc<String>, position: u64| {
            usize::try_from(position)
                .ok()
                .and_then(|position| regexes.get(position))
                .is_some_and(|regex| regex.is_match(&**text))
        };
        context.add_function(MATCHES_COMPILED, matches).map_err(|error| error.to_string())?;
        match guarded(|| context.resolve(&self.runnable)) {
            Some(Ok(Value::Bool(holds))) => Ok(holds),
            Some(Ok(_)) => Err("it gave neither true nor false".to_owned()),
            Some(Err(error)) => Err(describe(&error).to_owned()),
            None => Err("it could not be evaluated".to_owned()),
        }
    }
}

pub(super) fn context() -> Context<'static, 'static> {
    Context::with_env(Arc::clone(&STANDARD))
}

/// The value of a fixed expression, unless it fails.
pub(super) fn run_alone(source: &str, context: &Context<'_, '_>) -> Option<Value> {
    let expression = parse(source).ok()?;
    guarded(|| context.resolve(&expression))?.ok()
}

pub(super) fn too_deep() -> Fault {
    Fault::new(
        format!("this condition is nested more than {MAX_NESTING} levels deep"),
        "flatten it, or split it into several hooks",
    )
}

fn parse(source: &str) -> Result<IdedExpr, Fault> {
    let parser = Parser::new().max_recursion_depth(MAX_NESTING).error_recovery_limit(1);
    let cause = match guarded(|| parser.parse(source)) {
        Some(Ok(expression)) => return Ok(expression),
        Some(Err(errors)) if errors.errors.iter().any(|error| error.msg.to_lowercase().contains("recursion")) => {
            return Err(too_deep());
        }
        Some(Err(errors)) => {
            errors.errors.first().map(|error| format!(" at its character {}: {}", error.pos.1, error.msg))
        }
        None => None,
    };
    let help = odd_character(source).unwrap_or_else(|| "write it like `tier == \"member\" && !dm`".to_owned());
    Err(Fault::new(
        format!("this condition is not valid CEL{}", cause.unwrap_or_default().replace(char::is_control, " ")),
        help,
    ))
}

fn with_failed(facts: Value, failed: &[LookUp]) -> Value {
    let Value::Map(mut facts) = facts else { return facts };
    let answers = failed.iter().filter(|look_up| **look_up != LookUp::SenderStatus);
    Arc::make_mut(&mut facts.map).extend(answers.map(|look_up| (look_up.to_string().into(), false.into())));
    Value::Map(facts)
}

/// The cause in fixed words, since CEL's own messages quote values, and so what people wrote.
fn describe(error: &ExecutionError) -> &'static str {
    match error {
        ExecutionError::NoSuchKey(_) => "it read a key that is not there",
        ExecutionError::IndexOutOfBounds(_) => "it read past the end of a list",
        ExecutionError::DivisionByZero(_) | ExecutionError::RemainderByZero(_) => "it divided by zero",
        ExecutionError::Overflow(..) => "a number grew too large",
        ExecutionError::FunctionError { .. } => "a function could not use the value that it was given",
        _ => "it used a value of the wrong type",
    }
}

/// The library panics on a few odd values, and a tenant's condition must not take a worker down.
fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}
