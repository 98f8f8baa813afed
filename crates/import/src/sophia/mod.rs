//! Sophia's `storage/settings.json`.

mod grants;
mod rules;

use postern_policy::{Gate, Id, Platform, document::Selector};
use serde_json::{Map, json};

use crate::{
    ImportError,
    draft::{Bot, Draft, Rule},
    input::{Field, number},
};

/// The name of the one bot and of its one agent.
const NAME: &str = "sophia";
/// The families that Sophia's tools fall in.
const CAPABILITIES: [&str; 6] = ["messages:*", "threads:*", "channels:*", "members:*", "roles:*", "polls:*"];

pub fn translate(root: &Field<'_>) -> Result<Draft, ImportError> {
    let (guilds, access) = (root.get("guildAllowlist"), root.get("access"));
    if !guilds.is_set() && !access.is_set() {
        return Err(ImportError::Unrecognised("Sophia's settings.json, which has `guildAllowlist` or `access`"));
    }
    let mut draft = Draft { origin: "Sophia's settings.json", ..Draft::default() };
    draft.agents.entry(NAME, root, || Map::from_iter([("capabilities".to_owned(), json!(CAPABILITIES))]));

    let served = Rule { agent: Some(NAME.to_owned()), ..Rule::default() };
    let mut bot = Bot::new(Platform::Discord);
    bot.agent.clone_from(&served.agent);
    bot.gates.insert(Gate::Roles, true);
    bot.default.members = Some([Selector::Listed].into_iter().collect());
    bot.default.capabilities = Some(CAPABILITIES.map(str::to_owned).into());
    bot.dm = if access.get("directMessages").flag(false) == Some(true) { served.clone() } else { Rule::closed() };
    bot.chats = guilds.items().iter().filter_map(guild).map(|id| (id.to_string(), served.clone().into())).collect();
    draft.bots.entry(NAME, root, || bot);

    draft.grants = grants::read(&access);
    draft.overrides = access.get("rules").items().iter().flat_map(rules::overrides).collect();
    let protected = root.get("protectedChannelIds").items();
    draft.protected = protected.iter().filter_map(|channel| id(channel, Id::DiscordChannel)).collect();

    root.get("runtime").get("autoApproveWrites").leave_out("only a grant's `mode` approves anything");
    access.note(
        "operators and moderators are not in this file, so add operators to `people` as owners, and moderators as \
         members",
    );
    access.note("the agent has no `model` yet, and a member has Postern's usual limit of turns an hour");
    Ok(draft)
}

fn id(field: &Field<'_>, kind: fn(u64) -> Id) -> Option<Id> {
    field.parse("is no Discord id", number).map(kind)
}

fn guild(field: &Field<'_>) -> Option<Id> {
    id(field, Id::DiscordGuild)
}
