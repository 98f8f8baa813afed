//! Cards and pages that agents make: who may see one, how it shows in a chat, and what comes of using it.

mod access;
mod content;
mod face;
mod form;
mod gesture;
mod limits;
mod mini_app;
mod pass;
mod presses;

use postern_chat::Message;
use postern_policy::Id;
use postern_store::kept::{self, Kind};
use serde::{Deserialize, Serialize};

pub(crate) use self::presses::Followed;
pub use self::{
    access::{Door, Refusal, View, Visitor},
    content::{Block, CardButton, Cell, Chart, ChartKind, Content, Field, FieldKind, Form, Series, Table, figure},
    form::LONGEST_ENTRY,
    gesture::{Gesture, Receipt},
    pass::{Pass, Purpose},
};
use crate::{Gate, Result, address_in};

/// What the outbox's `card` and a button's data start with. The widget's id follows.
pub const PREFIX: &str = "widget:";

/// The text of a kept widget. It is stored, so a later release must still read it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Widget {
    pub title: String,
    pub content: Content,
    /// Who asked for it and where, without their words.
    pub opened: Message,
    /// It was made in a private task, so what comes of it is private too.
    pub private: bool,
    /// It is for all of its chat's members.
    pub widened: bool,
}

/// A widget that is still open, and the item that holds it.
pub struct Open {
    pub item: kept::Model,
    pub widget: Widget,
}

impl Open {
    /// `None` if the item is no widget that this release can read.
    pub fn of(item: kept::Model) -> Option<Self> {
        let widget = serde_json::from_str(&item.text).ok().filter(|_| item.kind == Kind::Widget)?;
        Some(Self { item, widget })
    }

    /// Where the server shows it.
    pub fn path(&self) -> String {
        format!("/w/{}/{}", self.item.tenant_id, self.item.id)
    }
}

impl Gate {
    /// One of a bot's widgets, in the chat that its group has since become.
    pub async fn widget(&self, bot: &postern_store::bots::Model, id: &str) -> Result<Option<Open>> {
        let item = self.store.kept(&bot.tenant_id, id).await?.filter(|item| item.bot_id.as_ref() == Some(&bot.id));
        let Some(mut open) = item.and_then(Open::of) else { return Ok(None) };
        let opened = &mut open.widget.opened;
        if let Some(chat) = opened.event.chat.as_mut().filter(|chat| matches!(chat.id, Id::TelegramChat(_)))
            && let Some(id) = self.store.moved_to(bot, &chat.id.to_string()).await?.and_then(|id| id.parse().ok())
        {
            (chat.id, opened.address) = (id, address_in(id));
        }
        Ok(Some(open))
    }

    /// A widget's address, or that of one of its entrances. Only an installation with a public URL has them.
    pub fn widget_url(&self, open: &Open, entrance: &str) -> Option<String> {
        Some(self.public_url.as_ref()?.join(&format!("{}{entrance}", open.path())).ok()?.into())
    }
}
