//! The things about a sender that a policy can single out.

use crate::{Event, Id, LookUp, Platform, document::Selector};

/// The standings that a hook may look for, but `member`, which is also a tier.
const STATUSES: &[&str] = &["creator", "administrator", "restricted", "left", "kicked"];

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
    /// Their standing in the chat, such as `administrator`.
    Status(String),
    Bot,
}

impl Mark {
    /// The mark of whoever is or holds `id`.
    pub fn of_id(id: Id) -> Self {
        if id.is_role() { Self::Role(id) } else { Self::Sender(id) }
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

    /// The mark that a hook's condition may be after when it quotes `text`.
    pub fn of_quote(text: &str) -> Option<Self> {
        match text.split_once(':') {
            None => STATUSES.contains(&text).then(|| Self::Status(text.to_owned())),
            Some(("member-of", chat)) => chat.parse().ok().map(LookUp::MemberOf).map(Self::Fact),
            Some(("can-view", channel)) => channel.parse().ok().map(LookUp::CanView).map(Self::Fact),
            Some(("list", name)) => Some(Self::Fact(LookUp::List(name.to_owned()))),
            Some(_) => text.parse().ok().filter(|id: &Id| can_send(*id) || id.is_role()).map(Self::of_id),
        }
    }

    /// Whether a sender on `platform` could bear it.
    pub fn suits(&self, platform: Platform) -> bool {
        match self {
            Self::Sender(id) => can_send(*id) && id.platform() == platform,
            Self::Role(id) | Self::Fact(LookUp::MemberOf(id) | LookUp::CanView(id)) => id.platform() == platform,
            Self::Name(_) | Self::Fact(_) | Self::Status(_) | Self::Bot => true,
        }
    }

    /// Whether nobody can bear both it and `other`.
    pub fn excludes(&self, other: &Self) -> bool {
        matches!(
            (self, other),
            (Self::Sender(_), Self::Sender(_)) | (Self::Name(_), Self::Name(_)) | (Self::Status(_), Self::Status(_))
        )
    }

    /// Makes it true of the sender of `event`.
    pub fn put_on(&self, event: &mut Event) {
        match self {
            Self::Sender(id) => event.sender.id = *id,
            Self::Role(role) => event.sender.roles.get_or_insert_default().push(*role),
            Self::Name(slug) => event.sender.name.clone_from(slug),
            Self::Fact(look_up) => drop(event.facts.insert(look_up.to_string(), true)),
            Self::Status(status) => event.sender.status = Some(status.clone()),
            Self::Bot => event.sender.bot = true,
        }
    }

    /// `event`, from a sender who also bears it.
    pub fn on(&self, event: &Event) -> Event {
        let mut event = event.clone();
        self.put_on(&mut event);
        event
    }

    /// Makes it untrue of the sender of `event`, who becomes `nobody` if it was their id.
    pub fn take_off(&self, event: &mut Event, nobody: Id) {
        match self {
            Self::Sender(_) => event.sender.id = nobody,
            Self::Role(role) => event.sender.roles.iter_mut().for_each(|roles| roles.retain(|held| held != role)),
            Self::Name(_) => event.sender.name.clear(),
            Self::Fact(look_up) => drop(event.facts.insert(look_up.to_string(), false)),
            Self::Status(_) => event.sender.status = None,
            Self::Bot => event.sender.bot = false,
        }
    }
}

fn can_send(id: Id) -> bool {
    id.is_user() || matches!(id, Id::TelegramChat(_))
}
