//! Which handler serves which request.

use serde_json::Value;

use super::{
    channels, commands, edits, expressions, installs, interactions, members, messages, objects, pins, reactions,
    resources, rest::Call, roles, scheduled, search, threads,
};
use crate::{Target, exchange::Outcome, json::list, state::State};

pub type Handler = fn(&mut State, &Call) -> Outcome;

/// The operation's name in Discord's OpenAPI document, its status on success, and its handler.
pub fn route(method: &str, path: &str) -> Option<(&'static str, u16, Handler)> {
    Some(match (method, path) {
        ("GET", "gateway") => ("get_gateway", 200, resources::gateway),
        ("GET", "gateway/bot") => ("get_bot_gateway", 200, resources::bot_gateway),
        ("GET", "applications/@me") => ("get_my_application", 200, resources::application),
        ("GET", "oauth2/applications/@me") => ("get_my_oauth2_application", 200, resources::application),
        ("GET", "users/@me") => ("get_my_user", 200, |_, call| Ok(objects::own_user(call.bot))),
        ("GET", "users/#") => ("get_user", 200, resources::user),
        ("GET", "users/@me/guilds") => ("list_my_guilds", 200, resources::own_guilds),
        ("DELETE", "users/@me/guilds/#") => ("leave_guild", 204, installs::leave),
        ("GET", "guilds/#/audit-logs") => ("list_guild_audit_log_entries", 200, installs::audit_log),
        ("GET", "applications/#/commands") => ("list_application_commands", 200, commands::registered),
        ("PUT", "applications/#/commands") => ("bulk_set_application_commands", 200, commands::overwrite),
        ("POST", "users/@me/channels") => ("create_dm", 200, resources::open_dm),
        ("GET", "channels/#") => ("get_channel", 200, resources::channel),
        ("GET", "channels/#/messages") => ("list_messages", 200, messages::list),
        ("POST", "channels/#/messages") => ("create_message", 200, messages::create),
        ("GET", "channels/#/messages/#") => ("get_message", 200, messages::get),
        ("POST", "channels/#/messages/#/threads") => ("create_thread_from_message", 201, threads::open_at_message),
        ("POST", "channels/#/typing") => ("trigger_typing_indicator", 204, messages::typing),
        ("GET", "channels/#/thread-members") => ("list_thread_members", 200, resources::thread_members),
        ("GET", "channels/#/thread-members/#") => ("get_thread_member", 200, resources::thread_member),
        ("GET", "guilds/#") => ("get_guild", 200, resources::guild),
        ("GET", "guilds/#/channels") => ("list_guild_channels", 200, resources::channels),
        ("GET", "guilds/#/threads/active") => ("get_active_guild_threads", 200, resources::threads),
        ("GET", "guilds/#/roles") => ("list_guild_roles", 200, resources::roles),
        ("GET", "guilds/#/members") => ("list_guild_members", 200, resources::members),
        ("GET", "guilds/#/members/#") => ("get_guild_member", 200, resources::member),
        ("POST", "channels/#/threads") => ("create_thread", 201, threads::open),
        ("PUT", "channels/#/thread-members/@me") => ("join_thread", 204, threads::add_member),
        ("PUT", "channels/#/thread-members/#") => ("add_thread_member", 204, threads::add_member),
        ("PATCH", "channels/#") => ("update_channel", 200, channels::update),
        ("DELETE", "channels/#") => ("delete_channel", 200, channels::delete),
        ("POST", "guilds/#/channels") => ("create_guild_channel", 201, channels::create),
        ("PATCH", "guilds/#/channels") => ("bulk_update_guild_channels", 204, channels::reorder),
        ("PATCH", "channels/#/messages/#") => ("update_message", 200, edits::update),
        ("DELETE", "channels/#/messages/#") => ("delete_message", 204, edits::delete),
        ("GET", "guilds/#/messages/search") => ("guild_search", 200, search::in_guild),
        ("GET", "channels/#/messages/#/reactions/*") => ("list_message_reactions_by_emoji", 200, reactions::users),
        ("PUT", "channels/#/messages/#/reactions/*/@me") => ("add_my_message_reaction", 204, reactions::add),
        ("DELETE", "channels/#/messages/#/reactions/*/@me") => ("delete_my_message_reaction", 204, reactions::remove),
        ("GET", "channels/#/messages/pins") => ("list_pins", 200, pins::list),
        ("PUT", "channels/#/messages/pins/#") => ("create_pin", 204, pins::pin),
        ("DELETE", "channels/#/messages/pins/#") => ("delete_pin", 204, pins::unpin),
        ("GET", "guilds/#/scheduled-events") => ("list_guild_scheduled_events", 200, scheduled::list),
        ("POST", "guilds/#/scheduled-events") => ("create_guild_scheduled_event", 200, scheduled::create),
        ("GET", "guilds/#/emojis") => ("list_guild_emojis", 200, expressions::emojis),
        ("POST", "guilds/#/emojis") => ("create_guild_emoji", 201, expressions::create_emoji),
        ("GET", "guilds/#/stickers") => ("list_guild_stickers", 200, expressions::stickers),
        ("POST", "guilds/#/stickers") => ("create_guild_sticker", 201, expressions::create_sticker),
        ("POST", "guilds/#/roles") => ("create_guild_role", 200, roles::create),
        ("GET", "guilds/#/roles/#") => ("get_guild_role", 200, roles::get),
        ("PATCH", "guilds/#/roles/#") => ("update_guild_role", 200, roles::update),
        ("DELETE", "guilds/#/roles/#") => ("delete_guild_role", 204, roles::delete),
        ("GET", "guilds/#/members/search") => ("search_guild_members", 200, members::search),
        ("PATCH", "guilds/#/members/#") => ("update_guild_member", 200, members::update),
        ("DELETE", "guilds/#/members/#") => ("delete_guild_member", 204, members::kick),
        ("PUT", "guilds/#/members/#/roles/#") => ("add_guild_member_role", 204, members::add_role),
        ("DELETE", "guilds/#/members/#/roles/#") => ("delete_guild_member_role", 204, members::remove_role),
        ("GET", "guilds/#/bans/#") => ("get_guild_ban", 200, members::get_ban),
        ("PUT", "guilds/#/bans/#") => ("ban_user_from_guild", 204, members::ban),
        ("DELETE", "guilds/#/bans/#") => ("unban_user_from_guild", 204, members::unban),
        ("GET", "guilds/#/voice-states/#") => ("get_voice_state", 200, members::voice_state),
        ("POST", "interactions/#/*/callback") => ("create_interaction_response", 204, interactions::respond),
        ("POST", "webhooks/#/*") => ("execute_webhook", 200, interactions::follow_up),
        ("GET", "webhooks/#/*/messages/@original") => ("get_original_webhook_message", 200, interactions::get),
        ("PATCH", "webhooks/#/*/messages/@original") => ("update_original_webhook_message", 200, interactions::update),
        ("DELETE", "webhooks/#/*/messages/@original") => ("delete_original_webhook_message", 204, interactions::delete),
        ("GET", "webhooks/#/*/messages/#") => ("get_webhook_message", 200, interactions::get),
        ("PATCH", "webhooks/#/*/messages/#") => ("update_webhook_message", 200, interactions::update),
        ("DELETE", "webhooks/#/*/messages/#") => ("delete_webhook_message", 204, interactions::delete),
        _ => return None,
    })
}

/// Such a request has the interaction's token in its path in place of the bot's, and is outside the global limit.
pub fn answers_interaction(operation: &str) -> bool {
    operation == "create_interaction_response" || operation.contains("_webhook")
}

/// The faults that can strike a request.
pub fn targets(method: &str, operation: &str, body: &Value) -> &'static [Target] {
    let has_media = body.get("poll").is_some_and(Value::is_object) || !list(body, "/sticker_ids").is_empty();
    match operation {
        "create_message" if has_media => &[Target::Request, Target::Send, Target::Action],
        "create_message" => &[Target::Request, Target::Send],
        "update_message" | "update_original_webhook_message" | "update_webhook_message" => {
            &[Target::Request, Target::Edit]
        }
        "create_dm" | "trigger_typing_indicator" | "leave_guild" | "bulk_set_application_commands" => {
            &[Target::Request]
        }
        _ if method == "GET" || answers_interaction(operation) => &[Target::Request],
        _ => &[Target::Request, Target::Action],
    }
}
