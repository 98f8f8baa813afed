//! Reactions on a message.

use serde_json::json;
use serenity::model::Permissions;

use super::{
    Call, Checked, Outcome,
    arguments::{ensure, failed},
    checked,
    objects::Emoji,
    place::Place,
};
use crate::{
    ids::{self, Typed},
    rest::{Request, escape},
    wire,
};

const LONGEST_EMOJI: usize = 32;
/// Each kind of reaction takes a request of its own, and they share one tight bucket.
const KINDS_WITH_USERS: usize = 10;
const USERS_OF_KIND: usize = 25;

impl<'a> Call<'a> {
    pub(super) async fn list_reactions(self, message: &str) -> Outcome<Checked<'a>> {
        let place = self.place().await?;
        let (posted, path) = (self.message(&place, message).await?, place.message_path(message)?);
        checked(place.plan(), async move {
            let mut reactions = Vec::new();
            for reaction in posted.reactions {
                let (code, mut users) = (reaction.emoji.code(), None);
                if reactions.len() < KINDS_WITH_USERS {
                    let request = Request::get(format!("{path}/reactions/{}", escape(&code)));
                    let givers: Vec<wire::User> = self.fetch(request.query("limit", Some(USERS_OF_KIND))).await?;
                    let shown = |user: &wire::User| json!({"id": user.id.typed(), "name": user.shown_name()});
                    users = Some(givers.iter().map(shown).collect::<Vec<_>>());
                }
                reactions.push(json!({"emoji": code, "count": reaction.count, "users": users}));
            }
            Ok(json!({"reactions": reactions}))
        })
    }

    pub(super) async fn add_reaction(self, message: &str, emoji: &str) -> Outcome<Checked<'a>> {
        let emoji = read_emoji(emoji)?;
        let place = self.place().await?;
        place.require_to_change(Permissions::ADD_REACTIONS)?;
        self.message(&place, message).await?;
        self.require_use_of(&emoji, &place).await?;
        let path = format!("{}/reactions/{}/@me", place.message_path(message)?, escape(&emoji.code()));
        self.changing(place.plan(), Request::put(path), json!({"reacted": emoji.code()}))
    }

    async fn require_use_of(self, emoji: &Emoji, place: &Place) -> Outcome<()> {
        let (Some(_), Some(server)) = (emoji.id, &place.server) else { return Ok(()) };
        let own: Vec<Emoji> = self.get(server.path("emojis")).await?;
        let Some(own) = own.iter().find(|own| own.is(emoji)) else {
            return place.held.require(Permissions::USE_EXTERNAL_EMOJIS);
        };
        ensure(own.is_for(server.requester.roles()), "that emoji is unavailable, or for roles that the requester lacks")
    }
}

/// Reads a Unicode emoji, `name:id`, `<:name:id>` or `<a:name:id>`.
pub(super) fn read_emoji(text: &str) -> Outcome<Emoji> {
    let text = text.trim();
    let inner = text.strip_prefix('<').and_then(|inner| inner.strip_suffix('>')).unwrap_or(text);
    // A keycap starts with one of these.
    let fits = |character: char| !character.is_ascii() || matches!(character, '0'..='9' | '#' | '*');
    let (name, id) = match *inner.split(':').collect::<Vec<_>>() {
        [name] if !name.is_ascii() && name.chars().all(fits) && name.chars().count() <= LONGEST_EMOJI => (name, None),
        [name, id] | ["" | "a", name, id]
            if is_emoji_name(name)
                && let id @ Some(_) = ids::parse(id) =>
        {
            (name, id)
        }
        _ => return Err(failed("`emoji` must be a Unicode emoji, `name:id` or `<:name:id>`")),
    };
    Ok(Emoji { id, name: Some(name.to_owned()), ..Emoji::default() })
}

pub(super) fn is_emoji_name(name: &str) -> bool {
    (2..=LONGEST_EMOJI).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
