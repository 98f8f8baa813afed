//! What a person may do by hand in a group or a channel.

use super::deed::{Change, Deed, Read};
use crate::wire::{FullChat, Member};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Right {
    Send,
    Poll,
    Sticker,
    Document,
    React,
    Pin,
    CreateTopics,
    ManageTopics,
    EditMessages,
    DeleteMessages,
    Restrict,
    SeeMembers,
    SeeRights,
}

impl Right {
    pub(super) const ALL: [Self; 13] = [
        Self::Send,
        Self::Poll,
        Self::Sticker,
        Self::Document,
        Self::React,
        Self::Pin,
        Self::CreateTopics,
        Self::ManageTopics,
        Self::EditMessages,
        Self::DeleteMessages,
        Self::Restrict,
        Self::SeeMembers,
        Self::SeeRights,
    ];

    /// What `requester` needs for a deed, besides being in the chat.
    pub(super) fn needed_for(deed: &Deed, requester: u64) -> &'static [Self] {
        let names_another = deed.user().is_some_and(|user| user != requester);
        match deed {
            Deed::Read(Read::Member(_)) if names_another => &[Self::SeeMembers],
            Deed::Read(Read::Permissions(_)) if names_another => &[Self::SeeRights],
            Deed::Read(Read::Member(_) | Read::Permissions(_) | Read::Messages | Read::Pins | Read::Chat) => &[],
            Deed::Read(Read::Administrators(_)) => &[Self::SeeMembers],
            Deed::Change(Change::Send { .. }) => &[Self::Send],
            Deed::Change(Change::Poll { .. }) => &[Self::Poll],
            Deed::Change(Change::Sticker(_)) => &[Self::Sticker],
            Deed::Change(Change::Document(_)) => &[Self::Document],
            Deed::Change(Change::React { .. }) => &[Self::React],
            Deed::Change(Change::Pin(_) | Change::Unpin(_)) => &[Self::Pin],
            Deed::Change(Change::Edit { .. }) => &[Self::EditMessages],
            Deed::Change(Change::Delete(_)) => &[Self::DeleteMessages],
            Deed::Change(Change::CreateTopic(_)) => &[Self::CreateTopics],
            Deed::Change(Change::RenameTopic(_)) => &[Self::ManageTopics],
            Deed::Change(Change::DeleteTopic) => &[Self::ManageTopics, Self::DeleteMessages],
            Deed::Change(Change::Moderate(..)) => &[Self::Restrict],
        }
    }

    /// It completes "may …".
    pub(super) fn words(self) -> &'static str {
        match self {
            Self::Send => "send messages",
            Self::Poll => "send polls",
            Self::Sticker => "send stickers",
            Self::Document => "send files",
            Self::React => "react",
            Self::Pin => "pin messages",
            Self::CreateTopics => "create topics",
            Self::ManageTopics => "manage topics",
            Self::EditMessages => "edit the bot's messages",
            Self::DeleteMessages => "delete messages",
            Self::Restrict => "restrict members",
            Self::SeeMembers => "see the members",
            Self::SeeRights => "see others' rights",
        }
    }

    pub(super) fn is_held(self, member: &Member, chat: &FullChat) -> bool {
        match member.status.as_str() {
            "creator" => true,
            "administrator" => self.is_held_by_administrator(member, chat),
            "member" => self.is_held_by_all(chat),
            "restricted" => member.is_in() && self.is_held_by_all(chat) && self.survives_restriction(member),
            _ => false,
        }
    }

    fn is_held_by_administrator(self, member: &Member, chat: &FullChat) -> bool {
        let has = |name| member.flags.get(name) == Some(true);
        match (self, chat.basics.is_channel()) {
            (Self::Send | Self::Poll | Self::Sticker | Self::Document, true) => has("can_post_messages"),
            (Self::Send | Self::Poll | Self::Sticker | Self::Document, false) => true,
            (Self::React | Self::SeeMembers | Self::SeeRights, _) => true,
            (Self::Pin, true) => has("can_edit_messages"),
            (Self::Pin, false) => has("can_pin_messages") || self.is_held_by_all(chat),
            (Self::CreateTopics, _) => has("can_manage_topics") || self.is_held_by_all(chat),
            (Self::ManageTopics, _) => has("can_manage_topics"),
            (Self::EditMessages, true) => has("can_delete_messages") && has("can_edit_messages"),
            // Nobody can edit another's message in a group, but whoever may delete it decides over its words.
            (Self::EditMessages, false) | (Self::DeleteMessages, _) => has("can_delete_messages"),
            (Self::Restrict, _) => has("can_restrict_members"),
        }
    }

    fn is_held_by_all(self, chat: &FullChat) -> bool {
        match self {
            _ if chat.basics.is_channel() => self == Self::React,
            Self::SeeMembers => !chat.has_hidden_members,
            // Telegram ignores this permission in a public group.
            Self::Pin if chat.basics.username.is_some() => false,
            _ => self.permission().iter().find_map(|name| chat.permissions.get(name)) == Some(true),
        }
    }

    fn survives_restriction(self, member: &Member) -> bool {
        self == Self::SeeMembers || self.permission().iter().find_map(|name| member.flags.get(name)) == Some(true)
    }

    /// The member's permission that gives it, and then the one that stands in where Telegram leaves that out.
    fn permission(self) -> &'static [&'static str] {
        match self {
            Self::Send => &["can_send_messages"],
            Self::Poll => &["can_send_polls"],
            Self::Sticker => &["can_send_other_messages"],
            Self::Document => &["can_send_documents"],
            Self::React => &["can_react_to_messages", "can_send_messages"],
            Self::Pin => &["can_pin_messages"],
            Self::CreateTopics => &["can_manage_topics", "can_pin_messages"],
            _ => &[],
        }
    }
}
