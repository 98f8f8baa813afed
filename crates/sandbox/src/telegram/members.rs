//! Administrators, restrictions and bans.

use std::sync::Arc;

use serde_json::Value;

use super::{
    api::Call,
    chats, events,
    objects::{self, MEMBER_RIGHTS},
    refusal,
};
use crate::{
    ChatKind, Platform, Standing, clock,
    exchange::Outcome,
    json::{flag, integer},
    state::{Community, State, User},
};

/// Outside this range, an end means for ever.
const TERM_MS: std::ops::RangeInclusive<i64> = 30_000..=366 * 86_400_000;
const MEDIA_RIGHTS: &str = "can_send_messages can_send_audios can_send_documents can_send_photos can_send_videos \
    can_send_video_notes can_send_voice_notes";

pub fn administrators(state: &mut State, call: &Call) -> Outcome {
    let room = chats::room(state, call)?;
    let chat = state.chat_of(&room).ok_or_else(|| refusal(400, "there are no administrators in the private chat"))?;
    let with_bots = flag(call.parameters, "/return_bots") == Some(true);
    let admins = chat.present().filter(|it| it.standing() == Standing::Admin || it.user.name == chat.owner.name);
    let listed = admins.filter(|it| with_bots || !it.user.is_bot() || it.user.name == call.bot.name);
    Ok(listed.map(|it| objects::member_of(chat, &it.user)).collect())
}

/// The chat and the user in a call, if the bot may moderate them.
fn target(state: &State, call: &Call) -> Outcome<(Community, Arc<User>)> {
    let room = chats::room(state, call)?;
    let chat =
        state.chat_of(&room).ok_or_else(|| refusal(400, "chat member status can't be changed in private chats"))?;
    if chat.kind == ChatKind::Group && call.method != "banChatMember" {
        return Err(refusal(400, "method is available only for supergroups"));
    }
    let user = integer(call.parameters, "/user_id").and_then(|id| state.user_by_id(Platform::Telegram, id));
    let user = user.ok_or_else(|| refusal(400, "PARTICIPANT_ID_INVALID"))?;
    chats::require_admin(state, call, &room, "not enough rights to restrict/unrestrict chat member")?;
    match chat.standing(&user) {
        _ if user.name == chat.owner.name => Err(refusal(400, "can't remove chat owner")),
        _ if user.name == call.bot.name => Err(refusal(400, "can't restrict self")),
        Standing::Admin => Err(refusal(400, "user is an administrator of the chat")),
        _ => Ok((chat.clone(), user)),
    }
}

fn until(call: &Call) -> Option<i64> {
    let end = integer(call.parameters, "/until_date")?.saturating_mul(1000);
    TERM_MS.contains(&end.saturating_sub(clock::now())).then_some(end)
}

fn apply(state: &mut State, call: &Call, chat: &Community, user: &Arc<User>) -> Outcome {
    let room = chats::room(state, call)?;
    if let Some(before) = state.chats.insert(chat.name.clone(), chat.clone()) {
        events::member_changed(state, &before, chat, user, call.bot);
    }
    Ok(call.acted(state, &room, &user.name))
}

/// Whether a call grants a permission, by name or as Telegram implies it from another.
fn grants(parameters: &Value, right: &str) -> bool {
    let given = |right: &str| flag(parameters, &format!("/permissions/{right}"));
    let implies =
        |other| given(other) == Some(true) && flag(parameters, "/use_independent_chat_permissions") != Some(true);
    let is_media = MEDIA_RIGHTS.split(' ').any(|media| media == right);
    let fallback = match right {
        "can_react_to_messages" => given("can_send_messages"),
        "can_manage_topics" | "can_edit_tag" => given("can_pin_messages"),
        _ => None,
    };
    given(right).or(fallback) == Some(true)
        || is_media && (implies("can_send_other_messages") || implies("can_add_web_page_previews"))
        || right == "can_send_messages" && implies("can_send_polls")
}

/// Granting every permission lifts a restriction.
pub fn restrict(state: &mut State, call: &Call) -> Outcome {
    let (mut chat, user) = target(state, call)?;
    if !chat.standing(&user).is_in() {
        return Err(refusal(400, "USER_NOT_PARTICIPANT"));
    }
    let rights = MEMBER_RIGHTS.split(' ').map(|right| (right, grants(call.parameters, right)));
    if rights.clone().all(|(_, granted)| granted) {
        chat.set_standing(&user, Standing::Member);
    } else {
        chat.set_standing_until(&user, Standing::Restricted, until(call));
        chat.members.entry(user.name.clone()).and_modify(|member| member.rights = rights.collect());
    }
    apply(state, call, &chat, &user)
}

pub fn ban(state: &mut State, call: &Call) -> Outcome {
    let (mut chat, user) = target(state, call)?;
    chat.set_standing_until(&user, Standing::Kicked, until(call));
    apply(state, call, &chat, &user)
}

/// Without `only_if_banned`, it removes someone who is a member.
pub fn unban(state: &mut State, call: &Call) -> Outcome {
    let (mut chat, user) = target(state, call)?;
    if flag(call.parameters, "/only_if_banned") == Some(true) && chat.standing(&user) != Standing::Kicked {
        return Ok(true.into());
    }
    chat.set_standing(&user, Standing::Left);
    apply(state, call, &chat, &user)
}
