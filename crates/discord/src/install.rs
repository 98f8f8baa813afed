//! The link that adds a bot to a guild, and what it asks for.

use serenity::model::Permissions;
use url::Url;

use crate::permissions::PIN_MESSAGES;

/// People open threads and forum posts themselves, so answering in them is part of chatting.
pub(crate) const TO_CHAT: Permissions = Permissions::VIEW_CHANNEL
    .union(Permissions::SEND_MESSAGES)
    .union(Permissions::READ_MESSAGE_HISTORY)
    .union(Permissions::EMBED_LINKS)
    .union(Permissions::SEND_MESSAGES_IN_THREADS);
pub(crate) const TO_OPEN_THREADS: Permissions = Permissions::CREATE_PUBLIC_THREADS;

pub(crate) fn link(invite_url: &str, capabilities: &[&str], opens_threads: bool) -> Option<String> {
    let for_tools: Permissions = capabilities.iter().copied().map(needed_for).collect();
    let permissions = TO_CHAT | for_tools | if opens_threads { TO_OPEN_THREADS } else { Permissions::empty() };
    let mut url = Url::parse(invite_url).ok()?;
    let client = url.query_pairs().find(|(name, _)| name == "client_id")?.1.into_owned();
    url.query_pairs_mut()
        .clear()
        .append_pair("client_id", &client)
        .append_pair("scope", "bot applications.commands")
        .append_pair("permissions", &permissions.bits().to_string());
    Some(url.into())
}

/// What a capability's tools ask of the bot, beyond chatting.
fn needed_for(capability: &str) -> Permissions {
    match capability {
        "files:read" => Permissions::ATTACH_FILES,
        "messages:delete" => Permissions::MANAGE_MESSAGES,
        "reactions:add" => Permissions::ADD_REACTIONS | Permissions::USE_EXTERNAL_EMOJIS,
        "pins:edit" => PIN_MESSAGES,
        "threads:create" => TO_OPEN_THREADS,
        "polls:create" => Permissions::SEND_POLLS,
        "events:create" => Permissions::CREATE_EVENTS | Permissions::CONNECT,
        "stickers:send" => Permissions::USE_EXTERNAL_STICKERS,
        "emojis:upload" | "stickers:upload" => Permissions::CREATE_GUILD_EXPRESSIONS,
        "channels:create" | "channels:move" => Permissions::MANAGE_CHANNELS,
        "channels:edit" | "channels:delete" => Permissions::MANAGE_CHANNELS | Permissions::MANAGE_THREADS,
        "roles:create" | "roles:edit" | "roles:assign" | "roles:delete" => Permissions::MANAGE_ROLES,
        "moderation:timeout" => Permissions::MODERATE_MEMBERS,
        "moderation:kick" => Permissions::KICK_MEMBERS,
        "moderation:ban" => Permissions::BAN_MEMBERS,
        _ => Permissions::empty(),
    }
}
