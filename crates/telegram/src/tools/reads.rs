//! The tools that change nothing. They show what the requester could see in Telegram's own app.

use postern_chat::{
    kit::now_ms,
    tools::{ActionError, Requester},
};
use postern_policy::Id;
use serde_json::{Value, json};

use super::{
    deed::{Deed, Read},
    failed,
    place::Place,
    plan::needs_group,
    rights::Right,
    standing::Standing,
};
use crate::{
    account::Account,
    media, message,
    method::Call,
    updates,
    wire::{FullChat, Member},
};

impl Account {
    pub(super) async fn read(&self, read: Read, place: Place, requester: Requester<'_>) -> Result<Value, ActionError> {
        if place.is_private() {
            let Read::Pins = read else { return Err(needs_group()) };
            return Ok(pins(&self.chat(place.chat).await?, place));
        }
        let viewer = self.standing_for(&Deed::Read(read.clone()), place.chat, requester).await?;
        match read {
            Read::Messages => Err(failed("Telegram gives bots no history")),
            Read::Pins => Ok(pins(&viewer.chat, place)),
            Read::Member(user) => {
                let shown = self.member(place.chat, user).await?.and_then(|member| show(&member, &viewer));
                shown.ok_or_else(|| failed(format!("`{}` is not among that chat's members", Id::TelegramUser(user))))
            }
            Read::Administrators(start) => {
                let all: Vec<Member> =
                    self.call("members", &Call::in_chat("getChatAdministrators", place.chat)).await?;
                let found = all.iter().filter(|member| is_named(member, &start));
                let shown: Value = found.filter_map(|member| show(member, &viewer)).collect();
                Ok(json!({"administrators": shown, "member_count": self.size(place.chat).await?}))
            }
            Read::Chat => Ok(compact(json!({
                "chat": Id::TelegramChat(place.chat),
                "name": viewer.chat.basics.title,
                "kind": updates::kind(&viewer.chat.basics),
                "username": viewer.chat.basics.username,
                "description": viewer.chat.description,
                "member_count": self.size(place.chat).await?,
            }))),
            Read::Permissions(None) => Ok(permissions(viewer.user, Some(&viewer.member), &viewer.chat)),
            Read::Permissions(Some(user)) => {
                Ok(permissions(user, self.member(place.chat, user).await?.as_ref(), &viewer.chat))
            }
        }
    }
}

/// Telegram gives the whole chat's latest pin, which may lie in a topic that the policy did not judge.
fn pins(chat: &FullChat, place: Place) -> Value {
    let pinned = chat.pinned_message.iter().filter(|pinned| pinned.topic() == place.topic);
    let pins = pinned.map(|pinned| {
        let (author, name) = message::sender(pinned).map(|(sender, name)| (sender.id, name)).unzip();
        compact(json!({
            "message": pinned.message_id.to_string(),
            "author": author,
            "name": name,
            "text": pinned.text,
            "attachment": media::read(pinned).map(|media| media.label),
        }))
    });
    json!({"pins": pins.collect::<Value>()})
}

/// Only administrators see who is anonymous, restricted, banned or gone.
fn show(member: &Member, viewer: &Standing) -> Option<Value> {
    let user = member.user.as_ref()?;
    let sees_all = viewer.member.is_admin() || user.id == viewer.user;
    let status = match member.status.as_str() {
        status if sees_all => status,
        _ if !member.is_in() || member.flags.get("is_anonymous") == Some(true) => return None,
        "restricted" => "member",
        status => status,
    };
    Some(compact(json!({
        "user": Id::TelegramUser(user.id),
        "name": user.full_name(),
        "username": user.username,
        "bot": user.is_bot.then_some(true),
        "status": if member.is_banned() { "banned" } else { status },
        "title": member.custom_title,
        "seconds_left": member.ends_at().filter(|_| sees_all).map(|end| end - now_ms() / 1000),
    })))
}

fn is_named(member: &Member, start: &str) -> bool {
    let mut names = member.user.iter().flat_map(|user| [Some(user.full_name()), user.username.clone()]).flatten();
    names.any(|name| name.to_lowercase().starts_with(start))
}

fn permissions(user: u64, member: Option<&Member>, chat: &FullChat) -> Value {
    let held = Right::ALL.into_iter().filter(|right| member.is_some_and(|member| right.is_held(member, chat)));
    json!({"user": Id::TelegramUser(user), "may": held.map(Right::words).collect::<Value>()})
}

/// A model pays for every field, also for an empty one.
fn compact(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    object
}
