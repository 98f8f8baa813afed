//! The interactions that people start.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{components, events, objects, permissions};
use crate::{
    error::{Result, require},
    json::{flag, integer, merged, without_nulls},
    state::{Form, Interaction, Message, Room, State, Trigger, User},
};

const MAX_CUSTOM_ID: usize = 100;
const MAX_INPUT: i64 = 4000;

pub fn press(state: &mut State, room: &Room, person: &Arc<User>, message: &Message, data: &str) -> Result<()> {
    let fits = (1..=MAX_CUSTOM_ID).contains(&data.chars().count());
    require(fits, format!("a press carries 1 to {MAX_CUSTOM_ID} characters"))?;
    let data = json!({"component_type": components::BUTTON, "custom_id": data});
    let interaction = Interaction::new(Trigger::Press, &message.author, person, room, Some(message.id));
    announce(state, room, Some(message), interaction, data);
    Ok(())
}

/// Refuses what Discord's app would not let through.
pub fn submit(state: &mut State, form: &Form, typed: &str) -> Result<()> {
    let Interaction { bot, person, place, source, .. } = &form.opened_by;
    let (_, room) = state.visit(&person.name, place)?;
    let seen = source.map(|id| state.seen_by(&person.name, place, &id.to_string())).transpose()?;
    let message = seen.map(|(.., message)| message);
    if let Some(input) = form.components.iter().find_map(components::input) {
        let least = integer(input, "/min_length").unwrap_or_default().max(1);
        let most = integer(input, "/max_length").unwrap_or(MAX_INPUT);
        let is_skipped = typed.is_empty() && flag(input, "/required") == Some(false);
        let fits = (least..=most).contains(&(typed.chars().count() as i64));
        require(is_skipped || fits, format!("the form takes {least} to {most} characters"))?;
    }
    let data = json!({"custom_id": form.custom_id, "components": components::submitted(&form.components, typed)});
    announce(state, &room, message.as_ref(), Interaction::new(Trigger::Form, bot, person, &room, *source), data);
    Ok(())
}

/// An interaction needs no intent.
pub fn announce(state: &mut State, room: &Room, source: Option<&Message>, interaction: Interaction, data: Value) {
    let Interaction { bot, person, .. } = &interaction;
    let granted = |user| permissions::in_room(state, room, user).to_string();
    let guild = state.chat_of(room);
    let origin = match guild {
        Some(guild) => json!({
            "guild_id": guild.id.to_string(), "guild_locale": "en-US", "context": 0,
            "guild": {"id": guild.id.to_string(), "locale": "en-US", "features": []},
            "member": merged(objects::member(guild, person), json!({"permissions": granted(person)})),
            "authorizing_integration_owners": {"0": guild.id.to_string()},
        }),
        None => json!({"user": objects::user(person), "context": 1, "authorizing_integration_owners": {"0": "0"}}),
    };
    let common = json!({
        "id": interaction.id.to_string(), "application_id": bot.discord.to_string(), "type": interaction.trigger as u8,
        "token": interaction.token, "version": 1, "data": data, "locale": "en-US", "entitlements": [],
        "channel_id": room.id.to_string(), "channel": objects::channel(state, room),
        "message": source.map(|source| objects::message(state, room, source, bot, true)),
        "app_permissions": granted(bot), "attachment_size_limit": 10 << 20,
    });
    let guild = guild.map(|guild| guild.id);
    events::dispatch(state, bot, guild, |_| true, "INTERACTION_CREATE", &merged(without_nulls(common), origin));
    state.save_interaction(interaction);
}
