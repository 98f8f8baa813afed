//! Discord's JSON objects.

use serde_json::{Value, json};

use super::{files, permissions, polls, reactions};
use crate::{
    PlaceKind, Standing, avatar,
    clock::{self, iso, snowflake_time},
    json::{integer, merged, without_nulls},
    state::{Community, GuildRole, Message, Room, State, User},
};

const DAY: i64 = 86_400_000;

fn ids(ids: impl IntoIterator<Item = i64>) -> Value {
    ids.into_iter().map(|id| id.to_string()).collect()
}

pub fn user(user: &User) -> Value {
    let common = json!({
        "id": user.discord.to_string(), "username": user.username, "discriminator": "0",
        "avatar": avatar::key_of_user(user, user.discord),
        "global_name": user.label, "public_flags": 0, "flags": 0, "primary_guild": null,
    });
    if user.is_bot() {
        merged(common, json!({"bot": true, "discriminator": "1234", "global_name": null}))
    } else {
        common
    }
}

/// A user as they see themselves.
pub fn own_user(own: &User) -> Value {
    merged(user(own), json!({"mfa_enabled": false, "locale": "en-US", "verified": true}))
}

/// A member without its user, as it comes with a message.
pub fn partial_member(guild: &Community, who: &User) -> Value {
    let member = guild.members.get(&who.name);
    let until = member.and_then(|member| member.until).unwrap_or(clock::now() + DAY);
    let timed_out = (guild.standing(who) == Standing::Restricted).then(|| iso(until));
    json!({
        "roles": ids(guild.roles_of(who).iter().copied()), "joined_at": iso(snowflake_time(guild.id)),
        "communication_disabled_until": timed_out, "nick": member.and_then(|member| member.nick.as_ref()),
        "avatar": null, "banner": null,
        "premium_since": null, "flags": 0, "pending": false, "mute": false, "deaf": false,
    })
}

pub fn member(guild: &Community, who: &User) -> Value {
    merged(partial_member(guild, who), json!({"user": user(who)}))
}

pub fn thread_member(thread: &Room, who: &User) -> Value {
    json!({
        "id": thread.id.to_string(), "user_id": who.discord.to_string(),
        "join_timestamp": iso(snowflake_time(thread.id)), "flags": 0,
    })
}

pub fn role(role: &GuildRole) -> Value {
    let common = json!({
        "id": role.id.to_string(), "name": role.label, "permissions": role.permissions.to_string(),
        "position": role.position, "managed": role.bot.is_some(), "hoist": role.hoist, "mentionable": role.mentionable,
        "color": role.color, "colors": {"primary_color": role.color, "secondary_color": null, "tertiary_color": null},
        "icon": null, "unicode_emoji": null, "flags": 0,
    });
    merged(common, role.bot.map(|bot| json!({"tags": {"bot_id": bot.to_string()}})).into())
}

pub fn roles(guild: &Community) -> Value {
    guild.all_roles().map(role).collect()
}

pub fn channel_type(room: &Room) -> i64 {
    match room.kind {
        PlaceKind::Dm => 1,
        PlaceKind::Thread if room.private => 12,
        PlaceKind::Thread => 11,
        _ => integer(&room.settings, "/type").unwrap_or_default(),
    }
}

pub fn channel(state: &State, room: &Room) -> Value {
    let last = state.messages(room).next_back().map(|message| message.id.to_string());
    let common = json!({"id": room.id.to_string(), "type": channel_type(room), "flags": 0, "last_message_id": last});
    let Some(guild) = state.chat_of(room) else {
        return merged(common, json!({"recipients": [user(&room.owner)]}));
    };
    let common =
        merged(common, json!({"guild_id": guild.id.to_string(), "name": room.label, "rate_limit_per_user": 0}));
    let Some(parent) = state.parent_of(room) else {
        let overwrites = room.overwrites.iter().map(|it| {
            json!({
                "id": it.id.to_string(), "type": u8::from(it.is_member),
                "allow": it.allow.to_string(), "deny": it.deny.to_string(),
            })
        });
        let own = json!({
            "parent_id": null, "topic": null, "nsfw": false, "permission_overwrites": overwrites.collect::<Value>(),
        });
        return merged(merged(common, own), room.settings.clone());
    };
    let (count, created) = (state.messages(room).count(), iso(snowflake_time(room.id)));
    let own = json!({
        "parent_id": parent.id.to_string(),
        "owner_id": room.owner.discord.to_string(), "member_count": room.members.len(),
        "message_count": count, "total_message_sent": count,
        "thread_metadata": {
            "archived": room.archived, "locked": room.closed, "auto_archive_duration": 1440,
            "archive_timestamp": created, "create_timestamp": created,
        },
    });
    merged(common, own)
}

/// All of a guild's channels. Discord lists even those that the bot can't see.
pub fn channels(state: &State, guild: &Community) -> Value {
    state.rooms_of(guild).filter(|room| room.kind == PlaceKind::Channel).map(|room| channel(state, room)).collect()
}

pub fn visible_threads(state: &State, guild: &Community, bot: &User) -> Value {
    let threads = state.rooms_of(guild).filter(|room| room.kind == PlaceKind::Thread && !room.archived);
    threads.filter(|room| permissions::in_room(state, room, bot) != 0).map(|room| channel(state, room)).collect()
}

pub fn guild(guild: &Community) -> Value {
    let own = json!({
        "id": guild.id.to_string(), "name": guild.label, "owner_id": guild.owner.discord.to_string(),
        "roles": roles(guild), "features": [], "emojis": guild.emojis, "stickers": guild.stickers,
        "region": "deprecated", "icon": avatar::key(guild.id),
        "preferred_locale": "en-US", "afk_timeout": 300, "max_members": 500_000, "max_video_channel_users": 25,
        "max_stage_video_channel_users": 50, "widget_enabled": false, "premium_progress_bar_enabled": false,
        "nsfw": false,
    });
    let zero = "system_channel_flags verification_level default_message_notifications mfa_level nsfw_level \
        explicit_content_filter premium_tier premium_subscription_count";
    let unset = "description home_header splash discovery_splash banner application_id afk_channel_id \
        system_channel_id widget_channel_id max_presences vanity_url_code rules_channel_id safety_alerts_channel_id \
        public_updates_channel_id incidents_data";
    let zero = zero.split(' ').map(|field| (field, json!(0)));
    merged(own, zero.chain(unset.split(' ').map(|field| (field, Value::Null))).collect())
}

/// The payload of `GUILD_CREATE`. Without privileged intents, the only member listed is the bot.
pub fn whole_guild(state: &State, community: &Community, bot: &User) -> Value {
    let more = json!({
        "joined_at": iso(snowflake_time(community.id)), "large": false, "member_count": community.present().count(),
        "members": [member(community, bot)], "channels": channels(state, community),
        "threads": visible_threads(state, community, bot), "voice_states": [], "presences": [],
        "stage_instances": [], "guild_scheduled_events": community.events, "soundboard_sounds": [],
    });
    merged(guild(community), more)
}

/// A message as `reader` gets it. Without the Message Content intent, most of what others write in guilds is blank.
pub fn message(state: &State, room: &Room, message: &Message, reader: &User, with_content: bool) -> Value {
    let host = state.discord.get(&reader.discord).map_or("", |account| &account.host);
    let render = |message: &Message| {
        let is_mentioned = message.pings.users.iter().any(|user| user.name == reader.name);
        let readable = with_content || room.chat.is_none() || is_mentioned || message.author.name == reader.name;
        let files = message.files.iter().filter(|_| readable);
        let reference = message.reply_to.map(|id| {
            let guild = state.chat_of(room).map(|guild| guild.id.to_string());
            without_nulls(json!({
                "type": 0, "message_id": id.to_string(), "channel_id": room.id.to_string(), "guild_id": guild,
            }))
        });
        let common = json!({
            "id": message.id.to_string(), "channel_id": room.id.to_string(), "author": user(&message.author),
            "type": if reference.is_some() { 19 } else { 0 }, "timestamp": iso(message.at),
            "edited_timestamp": message.edited_at.map(iso),
            "content": if readable { &message.content.text } else { "" },
            "mentions": message.pings.users.iter().map(|it| user(it)).collect::<Value>(),
            "mention_roles": ids(message.pings.roles.iter().map(|(_, id)| *id)),
            "mention_everyone": message.pings.everyone,
            "attachments": files.map(|file| files::attachment(host, room, file)).collect::<Value>(),
            "components": message.keyboard.markup.as_array().filter(|_| readable).unwrap_or(&Vec::new()),
            "embeds": [], "flags": 0, "pinned": message.pinned_at.is_some(), "tts": false,
        });
        let stickers =
            message.stickers.iter().map(|(name, id)| json!({"id": id.to_string(), "name": name, "format_type": 1}));
        let optional = json!({
            "message_reference": reference, "nonce": message.nonce, "reactions": reactions::summary(message, reader),
            "poll": message.poll.as_deref().filter(|_| readable).map(polls::object),
            "sticker_items": (!message.stickers.is_empty()).then(|| stickers.collect::<Value>()),
        });
        merged(merged(common, without_nulls(optional)), message.extra.clone())
    };
    let referenced = message.reply_to.map(|id| json!({"referenced_message": state.message(room, id).map(render)}));
    merged(render(message), referenced.into())
}

/// What the gateway adds to a message in a guild, and REST does not.
pub fn message_origin(guild: &Community, message: &Message) -> Value {
    let member = message.extra.get("author").is_none().then(|| partial_member(guild, &message.author));
    without_nulls(json!({"guild_id": guild.id.to_string(), "member": member}))
}

/// What sets a message by a channel's webhook apart. Its author is no user, whatever name it takes.
pub fn by_webhook(state: &State, room: &Room, name: &str) -> Value {
    let id = state.seed.snowflake("webhook", room.parent.as_ref().unwrap_or(&room.name)).to_string();
    let author = json!({
        "id": id, "username": name, "avatar": null, "discriminator": "0000", "global_name": null, "bot": true,
        "public_flags": 0, "flags": 0, "primary_guild": null,
    });
    json!({"webhook_id": id, "author": author})
}
