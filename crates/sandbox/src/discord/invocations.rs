//! A person runs a slash command. Whatever Discord's app would not let through is refused.

use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::{
    commands::{self, is_branch, is_required, named},
    objects, permissions, presses,
};
use crate::{
    Error, Platform,
    error::{Result, require},
    json::{flag, integer, list, merged, only, text, without_nulls},
    state::{Interaction, Room, State, Trigger, User},
};

const STRING: i64 = 3;
const INTEGER: i64 = 4;
const BOOLEAN: i64 = 5;
const USER: i64 = 6;
const CHANNEL: i64 = 7;
const ROLE: i64 = 8;
const MENTIONABLE: i64 = 9;
const NUMBER: i64 = 10;
const MAX_INTEGER: f64 = (1_u64 << 53) as f64;
const MAX_STRING: f64 = 6000.0;

fn unknown(kind: &'static str, name: &str) -> Error {
    Error::Unknown { kind, name: name.to_owned() }
}

/// `name` is `command`, `command sub` or `command group sub`; `command@bot` picks one of several bots.
pub fn invoke(
    state: &mut State,
    room: &Room,
    person: &Arc<User>,
    trigger: Trigger,
    name: &str,
    given: &[(&str, &str)],
) -> Result<()> {
    let mut words = name.split_whitespace();
    let (bot, command) = offered(state, room, person, words.next().unwrap_or_default())?;
    let (mut declared, mut branches) = (list(&command, "/options"), Vec::new());
    for word in words {
        let branch = named(declared, word).filter(|it| is_branch(it)).ok_or_else(|| unknown("subcommand", word))?;
        declared = list(branch, "/options");
        branches.push(branch);
    }
    require(!declared.iter().any(is_branch), format!("`{name}` needs a subcommand"))?;
    let mut filling = Filling { state, room, resolved: Map::new() };
    let options = given.iter().map(|&(option, typed)| {
        require(given.iter().filter(|(it, _)| *it == option).count() == 1, format!("`{option}` is given twice"))?;
        let declared = named(declared, option).ok_or_else(|| unknown("option", option))?;
        let value = if trigger == Trigger::Autocomplete {
            require(flag(declared, "/autocomplete") == Some(true), format!("`{option}` has no autocomplete"))?;
            json!({"value": typed, "focused": true})
        } else {
            json!({"value": filling.value(declared, typed)?})
        };
        Ok(merged(only(declared, "name type"), value))
    });
    let options = options.collect::<Result<Vec<_>>>()?;
    for option in
        declared.iter().filter(|it| trigger == Trigger::Command && is_required(it)).map(|it| text(it, "/name"))
    {
        require(named(&options, option).is_some(), format!("`{name}` needs the option `{option}`"))?;
    }
    let nest = |inner, branch| vec![merged(only(branch, "name type"), json!({"options": inner}))];
    let options = Some(branches.into_iter().rev().fold(options, nest)).filter(|it| !it.is_empty());
    let resolved = Some(filling.resolved).filter(|it| !it.is_empty());
    let data = merged(only(&command, "id name type"), without_nulls(json!({"options": options, "resolved": resolved})));
    presses::announce(state, room, None, Interaction::new(trigger, &bot, person, room, None), data);
    Ok(())
}

/// The command that the app shows this person here, with its bot.
fn offered(state: &State, room: &Room, person: &User, word: &str) -> Result<(Arc<User>, Value)> {
    let (name, chosen) = word.split_once('@').map_or((word, None), |(name, bot)| (name, Some(bot)));
    let mut bots = state.bots_near(room).into_iter().filter(|bot| chosen.is_none_or(|chosen| chosen == bot.name));
    let found =
        bots.find_map(|bot| named(commands::of(state, &bot), name).map(|command| (bot.clone(), command.clone())));
    let (bot, command) = found.ok_or_else(|| unknown("command", word))?;
    let in_dm = room.chat.is_none();
    let fits = match list(&command, "/contexts") {
        [] => !in_dm || flag(&command, "/dm_permission") == Some(true),
        contexts => contexts.contains(&u8::from(in_dm).into()),
    };
    let needed = match integer(&command, "/default_member_permissions").filter(|_| !in_dm) {
        Some(0) => permissions::ADMINISTRATOR,
        bits => bits.unwrap_or_default() as u64,
    };
    let may = permissions::require(permissions::in_room(state, room, person), needed).is_ok();
    require(fits && may, format!("Discord does not offer `{name}` to `{}` in `{}`", person.name, room.name))?;
    Ok((bot, command))
}

/// Gives options their values, and gathers the objects that those name.
struct Filling<'a> {
    state: &'a State,
    room: &'a Room,
    resolved: Map<String, Value>,
}

impl Filling<'_> {
    fn value(&mut self, option: &Value, typed: &str) -> Result<Value> {
        let within = |size: f64, [least, most]: [&str; 2], limit: f64| {
            let bound = |field, usual| option.get(field).and_then(Value::as_f64).unwrap_or(usual);
            (bound(least, -limit)..=bound(most, limit)).contains(&size)
        };
        let in_range = |number: f64| within(number, ["min_value", "max_value"], MAX_INTEGER);
        let fits = !typed.is_empty() && within(typed.chars().count() as f64, ["min_length", "max_length"], MAX_STRING);
        let value = match integer(option, "/type") {
            Some(STRING) => fits.then(|| typed.into()),
            Some(INTEGER) => typed.parse::<i64>().ok().filter(|it| in_range(*it as f64)).map(Value::from),
            Some(NUMBER) => typed.parse::<f64>().ok().filter(|it| in_range(*it)).map(Value::from),
            Some(BOOLEAN) => typed.parse::<bool>().ok().map(Value::from),
            Some(USER) => self.user(typed),
            Some(CHANNEL) => self.channel(typed),
            Some(ROLE) => self.role(typed),
            Some(MENTIONABLE) => self.user(typed).or_else(|| self.role(typed)),
            _ => None,
        };
        let choices = list(option, "/choices");
        let value = value.filter(|value| choices.is_empty() || choices.iter().any(|it| it.get("value") == Some(value)));
        value.ok_or_else(|| Error::Refused(format!("the option `{}` does not take `{typed}`", text(option, "/name"))))
    }

    fn resolve(&mut self, kind: &str, id: i64, object: Value) -> Value {
        let known = self.resolved.remove(kind).unwrap_or_else(|| json!({}));
        self.resolved.insert(kind.to_owned(), merged(known, json!({id.to_string(): object})));
        id.to_string().into()
    }

    fn user(&mut self, name: &str) -> Option<Value> {
        let user = self.state.users.get(name).filter(|user| user.is_on(Platform::Discord))?;
        if let Some(guild) = self.state.chat_of(self.room).filter(|guild| guild.standing(user).is_in()) {
            let granted = json!({"permissions": permissions::in_room(self.state, self.room, user).to_string()});
            self.resolve("members", user.discord, merged(objects::partial_member(guild, user), granted));
        }
        Some(self.resolve("users", user.discord, objects::user(user)))
    }

    fn role(&mut self, name: &str) -> Option<Value> {
        let guild = self.state.chat_of(self.room)?;
        let role = guild.roles.get(name).or((name == "everyone").then_some(&guild.everyone))?;
        Some(self.resolve("roles", role.id, objects::role(role)))
    }

    fn channel(&mut self, name: &str) -> Option<Value> {
        let channel = self.state.rooms_of(self.state.chat_of(self.room)?).find(|room| room.name == name)?;
        Some(self.resolve("channels", channel.id, objects::channel(self.state, channel)))
    }
}
