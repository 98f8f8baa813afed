//! The requester's place in a chat, as Telegram gives it now.

use postern_chat::tools::{ActionError, Requester};
use postern_policy::Id;

use super::{deed::Deed, forbidden, place::out_of_reach, rights::Right};
use crate::{
    account::Account,
    api::Failure,
    method::Call,
    wire::{FullChat, Member},
};

/// Someone who is in a group or a channel.
pub(super) struct Standing {
    pub user: u64,
    pub member: Member,
    pub chat: FullChat,
}

impl Account {
    /// Refuses a requester who is not in the chat, or lacks a right that the deed needs.
    pub(super) async fn standing_for(
        &self,
        deed: &Deed,
        chat: i64,
        requester: Requester<'_>,
    ) -> Result<Standing, ActionError> {
        let Id::TelegramUser(user) = requester.event.sender.id else {
            return Err(forbidden("a sender who posts as a chat has no rights that can be checked"));
        };
        let member = match self.member(chat, user).await {
            Ok(Some(member)) if member.is_in() => member,
            Ok(_) | Err(Failure::Refused { .. } | Failure::Moved(_)) => return Err(out_of_reach()),
            Err(failure) => return Err(failure.into()),
        };
        let chat = self.chat(chat).await?;
        match Right::needed_for(deed, user).iter().find(|right| !right.is_held(&member, &chat)) {
            Some(lacking) => Err(forbidden(format!("the requester may not {} in that chat", lacking.words()))),
            None => Ok(Standing { user, member, chat }),
        }
    }

    pub(super) async fn chat(&self, chat: i64) -> Result<FullChat, Failure> {
        self.call("chats", &Call::in_chat("getChat", chat)).await
    }
}
