//! Entries that close more than they seem to, or that never take effect.

use rustc_hash::FxHashMap;

use super::{Findings, Patient, audience::Audience, spot::Kind};
use crate::{
    Id,
    document::{Bot, EntryKey, Settings},
};

const NEVER: &str = "entry_never_matches";

pub(super) fn examine(patient: &Patient<'_>, findings: &mut Findings) {
    patient.document.bots.values().for_each(|bot| examine_channels(bot, findings));
    for spot in &patient.spots {
        let reopening = spot.rule.find(|level| &level.enabled).filter(|(_, enabled)| enabled.value);
        if let (Some((_, line)), Some((_, enabled))) = (spot.rule.closed_by(), reopening) {
            let message = format!("This `enabled: true` has no effect, as nothing reopens what line {line} closes.");
            findings.warn(
                NEVER,
                enabled.line,
                message,
                "Remove that `enabled: false`, and close the others one by one.",
            );
        }
        let invites = spot.audience > Audience::Owners || spot.rule.pairing();
        let is_silent_on_agent = spot.rule.find(|level| &level.agent).is_none();
        let is_about_dms = [&patient.document.dm, &spot.bot.dm].iter().any(|dm| **dm != Settings::default());
        if spot.kind == Kind::Dms
            && is_about_dms
            && invites
            && is_silent_on_agent
            && spot.rule.enabled()
            && !spot.is_served
        {
            let message = format!("No agent answers members in {spot}; the bot's own `agent` is for its owners alone.");
            findings.warn("dm_without_agent", spot.members_line(), message, "Add an `agent` under `dm`.");
        }
    }
}

fn examine_channels(bot: &Bot, findings: &mut Findings) {
    let is_closed = |level: &Settings| level.enabled.is_some_and(|enabled| !enabled.value);
    let mut guild_of = FxHashMap::default();
    for (key, chat) in bot.chats.iter().filter(|(_, chat)| !chat.channels.is_empty()) {
        if is_closed(&chat.settings) {
            if let Some((channel, entry)) = chat.channels.iter().find(|(_, entry)| entry.enabled.is_none()) {
                let message = format!("The entry `{channel}` has no effect, as its chat has `enabled: false`.");
                findings.warn(NEVER, entry.line, message, "Remove `enabled: false`; unlisted channels stay closed.");
            }
        } else if !chat.channels.contains_key(&EntryKey::Any) {
            let message = format!("The chat `{key}` lists its `channels` without `\"*\"`, so all others are closed.");
            let fix = "Add `\"*\": {}` to serve them, or `\"*\": { enabled: false }` to say that this is meant.";
            findings.warn("channels_without_wildcard", chat.line, message, fix);
        }
        let EntryKey::Id(guild @ Id::DiscordGuild(_)) = key else { continue };
        for (channel, entry) in chat.channels.iter().filter(|(channel, _)| matches!(channel, EntryKey::Id(_))) {
            if let Some(other) = guild_of.insert(channel, guild) {
                let message = format!("`{channel}` also stands under `{other}`, and can lie in only one guild.");
                findings.warn(NEVER, entry.line, message, "Remove it from the guild that it is not in.");
            }
        }
    }
}
