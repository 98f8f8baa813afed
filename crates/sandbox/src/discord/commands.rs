//! Registering global slash commands.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{
    refusal::{MISSING_ACCESS, TOO_MANY_CREATES, invalid, sized},
    rest::Call,
};
use crate::{
    Event, clock,
    exchange::Outcome,
    json::{flag, integer, list, merged, only, text},
    state::{State, User},
};

pub const SUBCOMMAND: i64 = 1;
pub const GROUP: i64 = 2;
const LAST_OPTION_TYPE: i64 = 11;
const MAX_COMMANDS: usize = 100;
/// Of options on one level, and of choices.
const MAX_ITEMS: usize = 25;
const MAX_CHARACTERS: usize = 8000;
const DAILY_CREATES: usize = 200;
const DAY_MS: i64 = 86_400_000;

pub fn of<'a>(state: &'a State, bot: &User) -> &'a [Value] {
    state.discord.get(&bot.discord).map_or(&[], |account| &account.commands)
}

pub fn names(commands: &[Value]) -> Vec<String> {
    commands.iter().map(|command| text(command, "/name").to_owned()).collect()
}

pub fn named<'a>(items: &'a [Value], name: &str) -> Option<&'a Value> {
    items.iter().find(|item| text(item, "/name") == name)
}

pub fn is_branch(option: &Value) -> bool {
    matches!(integer(option, "/type"), Some(SUBCOMMAND | GROUP))
}

pub fn is_required(option: &Value) -> bool {
    flag(option, "/required") == Some(true)
}

fn require(condition: bool, field: &str, problem: &str) -> Outcome<()> {
    if condition { Ok(()) } else { Err(invalid(field, problem)) }
}

/// Checks one level of commands or options, and counts its characters.
fn check_names(items: &[Value], most: usize) -> Outcome<usize> {
    require(items.len() <= most, "options", &format!("Must be {most} or fewer in length."))?;
    let mut seen = HashSet::new();
    let size = |item| {
        let (name, description) = (sized(item, "name", 1..=32)?, sized(item, "description", 1..=100)?);
        let is_plain =
            text(item, "/name").chars().all(|c| c.is_alphanumeric() && !c.is_uppercase() || "-_'".contains(c));
        require(is_plain, "name", "Command name is invalid")?;
        require(seen.insert(name), "name", "Names must be unique")?;
        Ok(name.chars().count() + description.chars().count())
    };
    items.iter().map(size).sum()
}

/// Checks and counts a list of choices, whether fixed or offered while someone types.
pub fn check_choices(choices: &[Value]) -> Outcome<usize> {
    require(choices.len() <= MAX_ITEMS, "choices", "Must be 25 or fewer in length.")?;
    let size = |choice: &Value| {
        let is_number = choice.get("value").is_some_and(Value::is_number);
        let value = if is_number { "" } else { sized(choice, "value", 1..=100)? };
        Ok(sized(choice, "name", 1..=100)?.chars().count() + value.chars().count())
    };
    choices.iter().map(size).sum()
}

/// Checks and counts the options of a command, or of an option of the type `parent`.
fn check_options(options: &[Value], parent: Option<i64>) -> Outcome<usize> {
    let mut size = check_names(options, MAX_ITEMS)?;
    let is_ordered = options.is_sorted_by_key(|option| !is_required(option));
    require(is_ordered, "options", "Required options must be placed before non-required options")?;
    let is_mixed = options.iter().any(is_branch) && !options.iter().all(is_branch);
    require(!is_mixed, "options", "Sub-commands and other options are mutually exclusive")?;
    for option in options {
        let (kind, choices) = (integer(option, "/type").unwrap_or_default(), list(option, "/choices"));
        let fits = match parent {
            None => (SUBCOMMAND..=LAST_OPTION_TYPE).contains(&kind),
            Some(GROUP) => kind == SUBCOMMAND,
            Some(SUBCOMMAND) => (GROUP + 1..=LAST_OPTION_TYPE).contains(&kind),
            Some(_) => false,
        };
        require(fits, "type", "An option of this type cannot stand here")?;
        let completes = flag(option, "/autocomplete") == Some(true);
        require(!completes || choices.is_empty(), "autocomplete", "Autocomplete cannot be used with choices")?;
        size += check_choices(choices)? + check_options(list(option, "/options"), Some(kind))?;
    }
    Ok(size)
}

/// Discord leaves out what is null, false or empty, so a command does not come back as it was sent.
fn terse(value: &Value) -> Value {
    let is_blank = |value: &Value| value.is_null() || *value == false || value.as_array().is_some_and(Vec::is_empty);
    match value {
        Value::Array(items) => items.iter().map(terse).collect(),
        Value::Object(fields) => {
            fields.iter().filter(|(_, it)| !is_blank(it)).map(|(name, it)| (name, terse(it))).collect()
        }
        other => other.clone(),
    }
}

/// A command keeps the id of the `earlier` one of its name, and its version too if nothing changed.
fn stored(bot: &User, given: &Value, earlier: Option<&Value>) -> Outcome {
    require(integer(given, "/type").is_none_or(|kind| kind == 1), "type", "Only slash commands are emulated")?;
    let size = check_names(std::slice::from_ref(given), 1)? + check_options(list(given, "/options"), None)?;
    require(size <= MAX_CHARACTERS, "options", "Command exceeds maximum size (8000)")?;
    let fresh = clock::snowflake().to_string();
    let usual = json!({
        "id": fresh, "version": fresh, "application_id": bot.discord.to_string(), "type": 1,
        "default_member_permissions": integer(given, "/default_member_permissions").map(|bits| bits.to_string()),
        "dm_permission": flag(given, "/dm_permission") != Some(false),
        "contexts": null, "integration_types": [0], "nsfw": false,
    });
    let command = merged(usual, terse(&only(given, "name description options contexts integration_types nsfw")));
    let Some(earlier) = earlier else { return Ok(command) };
    let is_same = merged(command.clone(), only(earlier, "id version")) == *earlier;
    Ok(merged(command, only(earlier, if is_same { "id version" } else { "id" })))
}

pub fn registered(state: &mut State, call: &Call) -> Outcome {
    if call.resource == call.bot.discord { Ok(of(state, call.bot).into()) } else { Err(MISSING_ACCESS.into()) }
}

/// Only commands with new names count against the daily limit.
pub fn overwrite(state: &mut State, call: &Call) -> Outcome {
    let before = registered(state, call)?;
    let given = call.body.as_array().ok_or_else(|| invalid("body", "Must be a list of commands."))?;
    check_names(given, MAX_COMMANDS)?;
    let earlier = |command: &Value| named(list(&before, ""), text(command, "/name"));
    let commands = given.iter().map(|it| stored(call.bot, it, earlier(it))).collect::<Outcome<Vec<_>>>()?;
    let created = given.iter().filter(|command| earlier(command).is_none()).count();
    let account = state.discord_account(call.bot);
    if account.commands_created.wait(DAILY_CREATES + 1 - created, DAY_MS) > 0 {
        return Err(TOO_MANY_CREATES.into());
    }
    (0..created).for_each(|_| account.commands_created.count());
    account.commands.clone_from(&commands);
    state.note(Event::Commands { bot: call.bot.name.clone(), scope: "global".to_owned(), names: names(&commands) });
    Ok(commands.into())
}
