//! A bot's answers to an interaction: its callback, and then its webhook.

use serde_json::{Value, json};

use super::{
    commands, components, contents, edits,
    mentions::Allowed,
    messages::{self, shown},
    refusal::{
        ALREADY_ACKNOWLEDGED, INVALID_WEBHOOK_TOKEN, UNKNOWN_CHANNEL, UNKNOWN_INTERACTION, UNKNOWN_MESSAGE,
        UNKNOWN_WEBHOOK, invalid, sized,
    },
    rest::Call,
};
use crate::{
    Event, Platform, clock,
    exchange::Outcome,
    json::{flag, integer, list, merged, without_nulls},
    state::{Form, Interaction, Message, Response, Room, State, Trigger},
    transcript::Styled,
};

const FIRST_ANSWER_MS: i64 = 3000;
const TOKEN_LIFE_MS: i64 = 900_000;
const EPHEMERAL: i64 = 1 << 6;
const COMMAND_REPLY: u8 = 20;
const LOADING: i64 = 1 << 7;

fn asks_privacy(body: &Value) -> bool {
    integer(body, "/flags").is_some_and(|flags| flags & EPHEMERAL != 0)
}

fn webhook_fields(interaction: &Interaction, flags: i64) -> Value {
    let application = interaction.bot.discord.to_string();
    let is_original = !matches!(interaction.response, Some(Response::Message(_) | Response::Bare));
    let kind = (interaction.trigger == Trigger::Command && is_original).then(|| json!({"type": COMMAND_REPLY}));
    merged(json!({"webhook_id": application, "application_id": application, "flags": flags}), kind.into())
}

fn room(state: &State, interaction: &Interaction) -> Outcome<Room> {
    Ok(state.rooms.get(&interaction.place).ok_or(UNKNOWN_CHANNEL)?.clone())
}

/// Posts an answer, which needs no permission in the channel.
fn send(state: &mut State, interaction: &Interaction, body: &Value, private: bool) -> Outcome<Message> {
    let room = room(state, interaction)?;
    let message = contents::compose(state, &room, &interaction.bot, body, None, Allowed::users())?;
    let message = Message { extra: webhook_fields(interaction, if private { EPHEMERAL } else { 0 }), ..message };
    if private {
        state.save_whisper(&interaction.person, &room, &message);
    } else {
        messages::post(state, &room, &message);
    }
    Ok(message)
}

fn find(state: &State, interaction: &Interaction, id: i64) -> Outcome<Message> {
    let room = room(state, interaction)?;
    let found = state.whisper(&interaction.person, &room, id).or_else(|| state.message(&room, id));
    Ok(found.filter(|message| message.is_by(&interaction.bot)).ok_or(UNKNOWN_MESSAGE)?.clone())
}

fn revise(state: &mut State, interaction: &Interaction, id: i64, body: &Value) -> Outcome<Message> {
    let room = room(state, interaction)?;
    let revised = contents::revise(state, &room, find(state, interaction, id)?, body, Allowed::users())?;
    if state.whisper(&interaction.person, &room, id).is_none() {
        return Ok(edits::publish(state, &room, revised));
    }
    let revised = Message { edited_at: Some(clock::now()), ..revised };
    state.save_whisper(&interaction.person, &room, &revised);
    Ok(revised)
}

fn offer(state: &mut State, interaction: &Interaction, choices: &[Value]) -> Outcome<()> {
    commands::check_choices(choices)?;
    let values = choices.iter().filter_map(|choice| choice.get("value"));
    let values = values.map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned)).collect();
    state.note(Event::Choices { bot: interaction.bot.name.clone(), person: interaction.person.name.clone(), values });
    Ok(())
}

fn open_form(state: &mut State, interaction: &Interaction, data: &Value) -> Outcome<()> {
    let (custom_id, title) = (sized(data, "custom_id", 1..=100)?.to_owned(), sized(data, "title", 1..=45)?.to_owned());
    let components = list(data, "/components").to_vec();
    components::check_modal(&components)?;
    let (bot, person) = (interaction.bot.name.clone(), interaction.person.name.clone());
    state.forms.insert(person.clone(), Form { opened_by: interaction.clone(), custom_id, components });
    state.note(Event::Form { bot, person, title });
    Ok(())
}

pub fn respond(state: &mut State, call: &Call) -> Outcome {
    let interaction =
        state.interaction(call.word).filter(|it| it.id == call.resource).ok_or(UNKNOWN_INTERACTION)?.clone();
    if interaction.response.is_some() {
        return Err(ALREADY_ACKNOWLEDGED.into());
    } else if interaction.is_older_than(FIRST_ANSWER_MS) {
        return Err(UNKNOWN_INTERACTION.into());
    }
    let (kind, data) = (integer(call.body, "/type"), call.body.get("data").unwrap_or(&Value::Null));
    let with = |message: Message| (Response::Message(message.id), Some(message));
    let bare = |()| (Response::Bare, None);
    let misfit = || invalid("type", "Not a response to this kind of interaction.");
    let (response, message) = match (kind, interaction.trigger, interaction.source) {
        (Some(8), Trigger::Autocomplete, _) => offer(state, &interaction, list(data, "/choices")).map(bare)?,
        (_, Trigger::Autocomplete, _) => return Err(misfit()),
        (Some(4), ..) => with(send(state, &interaction, data, asks_privacy(data))?),
        (Some(5), ..) => (Response::Deferred { private: asks_privacy(data) }, None),
        (Some(6), _, Some(source)) => (Response::Message(source), None),
        (Some(7), _, Some(source)) => with(revise(state, &interaction, source, data)?),
        (Some(9), Trigger::Command | Trigger::Press, _) => open_form(state, &interaction, data).map(bare)?,
        _ => return Err(misfit()),
    };
    let room = room(state, &interaction)?;
    let resource = message.map(|message| json!({"type": kind, "message": shown(state, call, &room, &message)}));
    let summary = json!({"id": interaction.id.to_string(), "type": interaction.trigger as u8});
    state.save_interaction(Interaction { response: Some(response), ..interaction });
    let is_wanted = flag(call.query, "/with_response") == Some(true);
    Ok(is_wanted.then(|| without_nulls(json!({"interaction": summary, "resource": resource}))).into())
}

/// The interaction whose webhook is in the path. That exists from the first answer on.
fn acknowledged(state: &State, call: &Call) -> Outcome<Interaction> {
    let interaction = state.interaction(call.word).filter(|it| !it.is_older_than(TOKEN_LIFE_MS));
    let interaction = interaction.ok_or(INVALID_WEBHOOK_TOKEN)?;
    let exists = interaction.response.is_some()
        && interaction.trigger != Trigger::Autocomplete
        && call.resource == call.bot.discord;
    if exists { Ok(interaction.clone()) } else { Err(UNKNOWN_WEBHOOK.into()) }
}

/// The id in the path, or for `@original` that of the first answer.
fn target(call: &Call, interaction: &Interaction) -> i64 {
    match (call.item, interaction.response) {
        (0, Some(Response::Message(original))) => original,
        (id, _) => id,
    }
}

fn finish(state: &mut State, call: &Call, interaction: Interaction, message: &Message) -> Outcome {
    let room = room(state, &interaction)?;
    state.save_interaction(interaction);
    Ok(shown(state, call, &room, message))
}

/// The first one after a deferral fills the placeholder, and is as private as that was.
pub fn follow_up(state: &mut State, call: &Call) -> Outcome {
    let mut interaction = acknowledged(state, call)?;
    let promised = if let Some(Response::Deferred { private }) = interaction.response { Some(private) } else { None };
    let message = send(state, &interaction, call.body, promised.unwrap_or(asks_privacy(call.body)))?;
    if promised.is_some() {
        interaction.response = Some(Response::Message(message.id));
    }
    finish(state, call, interaction, &message)
}

pub fn get(state: &mut State, call: &Call) -> Outcome {
    let interaction = acknowledged(state, call)?;
    let message = match (call.item, interaction.response) {
        (0, Some(Response::Deferred { private })) => Message {
            extra: webhook_fields(&interaction, LOADING | if private { EPHEMERAL } else { 0 }),
            ..Message::new(Platform::Discord, call.bot, Styled::default(), None)
        },
        _ => find(state, &interaction, target(call, &interaction))?,
    };
    finish(state, call, interaction, &message)
}

pub fn update(state: &mut State, call: &Call) -> Outcome {
    let interaction = acknowledged(state, call)?;
    if let (0, Some(Response::Deferred { .. })) = (call.item, interaction.response) {
        return follow_up(state, call);
    }
    let id = target(call, &interaction);
    let message = revise(state, &interaction, id, call.body)?;
    finish(state, call, interaction, &message)
}

pub fn delete(state: &mut State, call: &Call) -> Outcome {
    let mut interaction = acknowledged(state, call)?;
    let (id, room) = (target(call, &interaction), room(state, &interaction)?);
    if let (0, Some(Response::Deferred { .. })) = (call.item, interaction.response) {
        interaction.response = Some(Response::Bare);
    } else if !state.remove_whisper(find(state, &interaction, id)?.id) {
        edits::remove(state, &room, id);
    }
    state.save_interaction(interaction);
    Ok(Value::Null)
}
