//! The chat and topic that an action names, or that the requester is in.

use postern_chat::{
    Address,
    tools::{Act, ActionError, Requester},
};
use postern_policy::Id;

use super::{failed, forbidden};
use crate::{compose, wire::GENERAL};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Place {
    pub chat: i64,
    /// `None` for General.
    pub topic: Option<u64>,
}

impl Place {
    /// Where the requester asked.
    pub(super) fn current(requester: Requester<'_>) -> Result<Self, ActionError> {
        let chat = requester.address.place.parse().map_err(|_| out_of_reach())?;
        Ok(Self { chat, topic: compose::topic(requester.address) })
    }

    pub(super) fn of(act: &Act, requester: Requester<'_>) -> Result<Self, ActionError> {
        let current = Self::current(requester)?;
        let chat = match act.chat {
            None => current.chat,
            Some(Id::TelegramChat(chat)) => chat,
            Some(_) => return Err(out_of_reach()),
        };
        let topic = match act.channel {
            // A topic's number means nothing in another chat.
            None => current.topic.filter(|_| chat == current.chat),
            Some(Id::TelegramTopic(GENERAL)) => None,
            Some(Id::TelegramTopic(topic)) if i32::try_from(topic).is_ok_and(|topic| topic > 0) => Some(topic),
            Some(other) => return Err(failed(format!("`{other}` is not a Telegram topic"))),
        };

        let place = Self { chat, topic };
        let is_own_dm = u64::try_from(chat).is_ok_and(|user| requester.event.sender.id == Id::TelegramUser(user));
        match (place.is_private(), is_own_dm && chat == current.chat) {
            // Its id is also that of the requester's own DM with the bot, which is another chat.
            (true, _) if requester.event.business => Err(forbidden("tools do not act in a business chat")),
            (true, false) => Err(out_of_reach()),
            (true, true) if place != current => Err(failed("name the group of that topic in `chat`")),
            _ => Ok(place),
        }
    }

    pub(super) fn is_private(self) -> bool {
        self.chat >= 0
    }

    pub(super) fn topic_id(self) -> Id {
        Id::TelegramTopic(self.topic.unwrap_or(GENERAL))
    }

    pub(super) fn address(self) -> Address {
        Address { place: self.chat.to_string(), topic: self.topic.map(|topic| topic.to_string()) }
    }
}

/// One answer for every chat that the requester cannot see, so that it does not tell which of them exist.
pub(super) fn out_of_reach() -> ActionError {
    forbidden("there is no such chat that both the requester and the bot are in")
}
