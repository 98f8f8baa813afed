//! Adding a Discord bot to a guild, with the scope `bot`.

use std::sync::Arc;

use actix_web::HttpRequest;

use super::{Authorization, page, refusal};
use crate::{
    discord::installs,
    exchange::Outcome,
    state::{Community, State, User},
};

/// The guild that the person picked, or else the whole answer: a refusal, or the guilds to pick from.
pub fn pick(state: &State, request: &HttpRequest, asked: &Authorization, person: &User) -> Outcome<Community> {
    let fixed = asked.guild_id.filter(|_| asked.disable_guild_select);
    let mut offered = installs::managed_by(state, person).filter(|guild| fixed.is_none_or(|id| id == guild.id));
    let Some(name) = &asked.guild else {
        let mut guilds: Vec<_> = offered.collect();
        guilds.sort_by_key(|guild| Some(guild.id) != asked.guild_id);
        let advice = if guilds.is_empty() { "You manage no guild that it can join." } else { "Pick a guild." };
        return Err(page(request, "Add the bot", advice, "guild", guilds.into_iter().map(|it| (&it.name, &it.label))));
    };
    let picked = offered.find(|guild| guild.name == *name).cloned();
    picked.ok_or_else(|| refusal("access_denied", &format!("`{}` cannot add the bot to `{name}`", person.name)))
}

/// Installs the bot, and gives what the redirect says of that.
pub fn add_bot(
    state: &mut State,
    asked: &Authorization,
    guild: &Community,
    bot: &Arc<User>,
    person: &Arc<User>,
) -> Outcome<[(&'static str, String); 2]> {
    let hinted = state.chat(asked.hint.as_ref().unwrap_or(&guild.name));
    let hinted = hinted.map_err(|error| refusal("invalid_request", &error.to_string()))?.id;
    installs::install(state, guild, bot, person, asked.permissions);
    Ok([("guild_id", hinted.to_string()), ("permissions", asked.permissions.to_string())])
}
