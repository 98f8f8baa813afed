//! Mentions in Discord's text, and whom they notify.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::{permissions, refusal::invalid};
use crate::{
    Platform,
    exchange::Outcome,
    state::{Message, Room, State, User},
};

/// Whom a message notifies.
#[derive(Clone, Default)]
pub struct Pings {
    pub users: Vec<Arc<User>>,
    /// Names and ids.
    pub roles: Vec<(String, i64)>,
    pub everyone: bool,
}

impl Pings {
    pub fn names(&self) -> Vec<String> {
        let named = self.users.iter().map(|user| &user.name).chain(self.roles.iter().map(|(name, _)| name));
        named.cloned().chain(self.everyone.then(|| "everyone".to_owned())).collect()
    }

    pub fn add_user(&mut self, user: &Arc<User>) {
        if !self.users.iter().any(|known| known.name == user.name) {
            self.users.push(user.clone());
        }
    }
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Users,
    Roles,
    Everyone,
}

/// A message's `allowed_mentions`.
#[derive(Deserialize)]
pub struct Allowed {
    parse: Option<Vec<Kind>>,
    users: Option<Vec<String>>,
    roles: Option<Vec<String>>,
    replied_user: Option<bool>,
}

impl Allowed {
    /// What applies when a message says nothing.
    pub fn everything() -> Self {
        let parse = Some(vec![Kind::Users, Kind::Roles, Kind::Everyone]);
        Self { parse, users: None, roles: None, replied_user: Some(true) }
    }

    /// The same in the answer to an interaction.
    pub fn users() -> Self {
        Self { parse: Some(vec![Kind::Users]), users: None, roles: None, replied_user: None }
    }

    /// What a request's body allows, or else `usual`.
    pub fn read(body: &Value, usual: Self) -> Outcome<Self> {
        let given = Option::<Self>::deserialize(body.get("allowed_mentions").unwrap_or(&Value::Null));
        let allowed = given.map_err(|error| invalid("allowed_mentions", &error.to_string()))?.unwrap_or(usual);
        allowed.check().map(|()| allowed)
    }

    fn check(&self) -> Outcome<()> {
        for (kind, listed) in [(Kind::Users, &self.users), (Kind::Roles, &self.roles)] {
            let count = listed.as_ref().map_or(0, Vec::len);
            if count > 100 || count > 0 && self.parses(&kind) {
                return Err(invalid("allowed_mentions", "List up to 100 ids, and do not also parse their kind."));
            }
        }
        Ok(())
    }

    fn parses(&self, kind: &Kind) -> bool {
        self.parse.iter().flatten().any(|parsed| parsed == kind)
    }

    fn permits(&self, kind: Kind, id: i64) -> bool {
        let listed = if kind == Kind::Users { &self.users } else { &self.roles };
        self.parses(&kind) || listed.iter().flatten().any(|listed| *listed == id.to_string())
    }
}

/// A stretch of a message.
pub enum Piece<'a> {
    Text(&'a str),
    User(i64),
    Role(i64),
}

pub fn pieces(text: &str) -> Vec<Piece<'_>> {
    let mut parts = text.split("<@");
    let mut pieces: Vec<Piece> = parts.next().map(Piece::Text).into_iter().collect();
    for part in parts {
        let mention = part.split_once('>').and_then(|(inside, rest)| {
            let mention = match inside.strip_prefix('&') {
                Some(role) => Piece::Role(role.parse().ok()?),
                None => Piece::User(inside.strip_prefix('!').unwrap_or(inside).parse().ok()?),
            };
            Some([mention, Piece::Text(rest)])
        });
        pieces.extend(mention.unwrap_or([Piece::Text("<@"), Piece::Text(part)]));
    }
    pieces
}

/// Turns `@username` and `@role` into mentions, as Discord's app does while one types.
pub fn link(state: &State, room: &Room, typed: &str) -> String {
    let mut parts = typed.split('@');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let end = part.find(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-');
        let (name, rest) = part.split_at(end.unwrap_or(part.len()));
        let user = state.user_by_username(Platform::Discord, name).map(|user| user.discord.to_string());
        let role = || Some(format!("&{}", state.chat_of(room)?.roles.get(name)?.id));
        match user.or_else(role).filter(|_| !text.ends_with(char::is_alphanumeric)) {
            Some(id) => text.extend(["<@", &id, ">", rest]),
            None => text.extend(["@", part]),
        }
    }
    text
}

pub fn pings(state: &State, room: &Room, message: &Message, allowed: &Allowed) -> Pings {
    let (author, text, reply_to) = (&message.author, &message.content.text, message.reply_to);
    let loud = permissions::in_room(state, room, author) & permissions::MENTION_EVERYONE != 0;
    let everyone = loud && allowed.parses(&Kind::Everyone) && (text.contains("@everyone") || text.contains("@here"));
    let mut pings = Pings { everyone, ..Pings::default() };
    for piece in pieces(text) {
        match piece {
            Piece::User(id) if allowed.permits(Kind::Users, id) => {
                state.user_by_id(Platform::Discord, id).iter().for_each(|user| pings.add_user(user));
            }
            Piece::Role(id) if loud && allowed.permits(Kind::Roles, id) && pings.roles.iter().all(|it| it.1 != id) => {
                let roles = state.chat_of(room).into_iter().flat_map(|guild| &guild.roles);
                pings.roles.extend(roles.filter(|(_, role)| role.id == id).map(|(name, _)| (name.clone(), id)));
            }
            _ => {}
        }
    }
    if let Some(target) = reply_to.filter(|_| allowed.replied_user == Some(true)).and_then(|id| state.message(room, id))
    {
        pings.add_user(&target.author);
    }
    pings
}
