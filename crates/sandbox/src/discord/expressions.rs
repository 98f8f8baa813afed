//! A guild's custom emojis and stickers.

use serde_json::{Value, json};

use super::{
    events, files,
    intents::GUILD_EXPRESSIONS,
    permissions::CREATE_GUILD_EXPRESSIONS,
    refusal::{TOO_MANY_EMOJIS, TOO_MANY_STICKERS, invalid, sized},
    resources::{guild_with, joined_guild},
    rest::Call,
};
use crate::{
    clock,
    exchange::Outcome,
    state::{Community, State},
};

const MAX_EMOJIS: usize = 50;
const MAX_EMOJI_BYTES: usize = 256 << 10;
const MAX_STICKERS: usize = 5;
const MAX_STICKER_BYTES: usize = 512 << 10;

pub fn emoji(id: i64, name: &str, animated: bool) -> Value {
    json!({
        "id": id.to_string(), "name": name, "roles": [], "require_colons": true, "managed": false,
        "animated": animated, "available": true,
    })
}

pub fn sticker(guild: &Community, id: i64, name: &str, tags: &str, description: &str) -> Value {
    json!({
        "id": id.to_string(), "name": name, "tags": tags, "description": description, "type": 2, "format_type": 1,
        "available": true, "guild_id": guild.id.to_string(),
    })
}

pub fn emojis(state: &mut State, call: &Call) -> Outcome {
    Ok(joined_guild(state, call)?.emojis.clone().into())
}

pub fn stickers(state: &mut State, call: &Call) -> Outcome {
    Ok(joined_guild(state, call)?.stickers.clone().into())
}

pub fn create_emoji(state: &mut State, call: &Call) -> Outcome {
    let mut guild = guild_with(state, call, CREATE_GUILD_EXPRESSIONS)?;
    let name = sized(call.body, "name", 2..=32)?;
    if !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        return Err(invalid("name", "String value did not match validation regex."));
    } else if guild.emojis.len() >= MAX_EMOJIS {
        return Err(TOO_MANY_EMOJIS.into());
    }
    let made = emoji(clock::snowflake(), name, files::image(call.body, "image", MAX_EMOJI_BYTES)? == "gif");
    guild.emojis.push(made.clone());
    state.save_chat(&guild);
    events::broadcast(state, &guild, GUILD_EXPRESSIONS, "GUILD_EMOJIS_UPDATE", json!({"emojis": guild.emojis}));
    call.acted(state, None, name);
    Ok(made)
}

pub fn create_sticker(state: &mut State, call: &Call) -> Outcome {
    let mut guild = guild_with(state, call, CREATE_GUILD_EXPRESSIONS)?;
    let (name, tags) = (sized(call.body, "name", 2..=30)?, sized(call.body, "tags", 1..=200)?);
    if !matches!(files::image(call.body, "file", MAX_STICKER_BYTES)?, "png" | "gif") {
        return Err(invalid("file", "Must be a PNG or a GIF."));
    } else if guild.stickers.len() >= MAX_STICKERS {
        return Err(TOO_MANY_STICKERS.into());
    }
    let made = sticker(&guild, clock::snowflake(), name, tags, sized(call.body, "description", 0..=100)?);
    guild.stickers.push(made.clone());
    state.save_chat(&guild);
    events::broadcast(state, &guild, GUILD_EXPRESSIONS, "GUILD_STICKERS_UPDATE", json!({"stickers": guild.stickers}));
    call.acted(state, None, name);
    Ok(made)
}
