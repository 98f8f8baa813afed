//! A bot's lists of commands, and which of them someone sees.

use serde_json::{Value, json};

use super::{api::Call, chats, refusal};
use crate::{
    Event, Platform, Standing,
    exchange::Outcome,
    json::{integer, list, text},
    state::{Room, State, User},
};

const MAX_COMMANDS: usize = 100;
/// That of every made-up person.
const LANGUAGE: &str = "en";

/// Whom a list is for: a scope and a language.
#[derive(PartialEq, Eq, Hash)]
pub struct Reach {
    kind: String,
    chat: Option<i64>,
    user: Option<i64>,
    language: String,
}

fn reach(state: &State, call: &Call) -> Outcome<Reach> {
    let scope = call.parameters.get("scope");
    let kind = scope.map_or("default", |scope| text(scope, "/type"));
    let chat = match (kind, scope) {
        ("default" | "all_private_chats" | "all_group_chats" | "all_chat_administrators", _) => None,
        ("chat" | "chat_administrators" | "chat_member", Some(parameters)) => {
            let room = chats::room(state, &Call { parameters, ..*call })?;
            match state.chat_of(&room) {
                None if kind != "chat" => return Err(refusal(400, "can't use specified scope in private chats")),
                Some(chat) if !chat.is_telegram_group() => {
                    return Err(refusal(400, "can't change commands in channel chats"));
                }
                _ => Some(chats::id(state, &room)),
            }
        }
        _ => return Err(refusal(400, "can't parse BotCommandScope: Unsupported type specified")),
    };
    let user = integer(call.parameters, "/scope/user_id").filter(|_| kind == "chat_member");
    let language = text(call.parameters, "/language_code");
    if kind == "chat_member" && user.and_then(|id| state.user_by_id(Platform::Telegram, id)).is_none() {
        return Err(refusal(400, "user not found"));
    } else if !matches!(language.len(), 0 | 2) {
        return Err(refusal(400, "invalid language code specified"));
    }
    Ok(Reach { kind: kind.to_owned(), chat, user, language: language.to_owned() })
}

fn names(commands: &[Value]) -> Vec<String> {
    commands.iter().map(|command| text(command, "/command").to_owned()).collect()
}

/// An empty list is no list.
fn replace(state: &mut State, call: &Call, commands: &[Value]) -> Outcome {
    let reach = reach(state, call)?;
    state.note(Event::Commands { bot: call.bot.name.clone(), scope: reach.kind.clone(), names: names(commands) });
    let menus = &mut state.telegram_account(call.bot).menus;
    if commands.is_empty() {
        menus.remove(&reach);
    } else {
        menus.insert(reach, commands.into());
    }
    Ok(true.into())
}

pub fn set(state: &mut State, call: &Call) -> Outcome {
    let commands = list(call.parameters, "/commands");
    let is_plain = |name: &String| {
        (1..=32).contains(&name.len()) && name.bytes().all(|c| matches!(c, b'a'..=b'z' | b'0'..=b'9' | b'_'))
    };
    if commands.len() > MAX_COMMANDS {
        Err(refusal(400, "BOT_COMMANDS_TOO_MUCH"))
    } else if !names(commands).iter().all(is_plain) {
        Err(refusal(400, "BOT_COMMAND_INVALID"))
    } else if !commands.iter().all(|it| (1..=256).contains(&text(it, "/description").trim().chars().count())) {
        Err(refusal(400, "BOT_COMMAND_DESCRIPTION_INVALID"))
    } else {
        replace(state, call, commands)
    }
}

pub fn delete(state: &mut State, call: &Call) -> Outcome {
    replace(state, call, &[])
}

pub fn get(state: &mut State, call: &Call) -> Outcome {
    let reach = reach(state, call)?;
    Ok(state.telegram_account(call.bot).menus.get(&reach).cloned().unwrap_or_else(|| json!([])))
}

/// The first list that is set wins, and nothing is merged.
pub fn seen(state: &State, bot: &User, person: &User, room: &Room) -> Vec<String> {
    let chat = Some(chats::id(state, room));
    let scopes = match state.chat_of(room) {
        None => vec![("chat", chat), ("all_private_chats", None), ("default", None)],
        Some(group) if group.is_telegram_group() => {
            let is_admin = group.standing(person) == Standing::Admin || group.owner.name == person.name;
            let all = [
                ("chat_member", chat),
                ("chat_administrators", chat),
                ("chat", chat),
                ("all_chat_administrators", None),
                ("all_group_chats", None),
                ("default", None),
            ];
            all.into_iter().filter(|(kind, _)| is_admin || !kind.ends_with("administrators")).collect()
        }
        Some(_) => Vec::new(),
    };
    let mut reaches = scopes.into_iter().flat_map(|(kind, chat)| {
        let user = (kind == "chat_member").then_some(person.telegram);
        [LANGUAGE, ""].map(|language| Reach { kind: kind.to_owned(), chat, user, language: language.to_owned() })
    });
    let menu = reaches.find_map(|reach| state.telegram.get(&bot.telegram)?.menus.get(&reach));
    menu.map(|commands| names(list(commands, ""))).unwrap_or_default()
}
