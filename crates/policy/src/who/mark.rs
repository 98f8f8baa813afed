//! The things about a sender that a policy can single out.

use crate::{Event, Id, LookUp, document::Selector};

/// One thing that is true of a sender.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    /// They are this user, or post as this chat.
    Sender(Id),
    Role(Id),
    /// Their user name has this slug.
    Name(String),
    /// This look-up says yes.
    Fact(LookUp),
}

impl Mark {
    /// The mark of whoever is or holds `id`.
    pub fn of_id(id: Id) -> Self {
        if matches!(id, Id::DiscordRole(_)) { Self::Role(id) } else { Self::Sender(id) }
    }

    /// The mark that `selector` asks for, if it asks for just one.
    pub fn of_selector(selector: &Selector) -> Option<Self> {
        match selector {
            Selector::Id(id) => Some(Self::of_id(*id)),
            Selector::Name(slug) => Some(Self::Name(slug.clone())),
            Selector::LookUp(look_up) => Some(Self::Fact(look_up.clone())),
            Selector::Owners | Selector::Everyone | Selector::Listed | Selector::Group(_) => None,
        }
    }

    /// Whether the sender of `event` could bear it, on their platform.
    pub fn suits(&self, event: &Event) -> bool {
        match self {
            Self::Sender(id) | Self::Role(id) | Self::Fact(LookUp::MemberOf(id) | LookUp::CanView(id)) => {
                id.platform() == event.sender.id.platform()
            }
            Self::Name(_) | Self::Fact(_) => true,
        }
    }

    /// Makes it true of the sender of `event`.
    pub fn put_on(&self, event: &mut Event) {
        match self {
            Self::Sender(id) => event.sender.id = *id,
            Self::Role(role) => event.sender.roles.get_or_insert_default().push(*role),
            Self::Name(slug) => event.sender.name.clone_from(slug),
            Self::Fact(look_up) => drop(event.facts.insert(look_up.to_string(), true)),
        }
    }

    /// Makes it untrue of the sender of `event`, who becomes `nobody` if it was their id.
    pub fn take_off(&self, event: &mut Event, nobody: Id) {
        match self {
            Self::Sender(_) => event.sender.id = nobody,
            Self::Role(role) => event.sender.roles.iter_mut().for_each(|roles| roles.retain(|held| held != role)),
            Self::Name(_) => event.sender.name.clear(),
            Self::Fact(look_up) => drop(event.facts.insert(look_up.to_string(), false)),
        }
    }
}
