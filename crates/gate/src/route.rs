//! Where a queue's replies go: to a place, or aside to one person there.

use postern_chat::{Address, Handle, Message, Whisper};
use postern_policy::Id;
use serde::{Deserialize, Serialize};

use crate::{Gate, LiveBot, Result, to_json};

/// A conversation's key, read back.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Route {
    /// Nested, so that a release that knows only addresses can't take it for one and post in the room.
    Aside {
        aside: Aside,
    },
    Open(Address),
}

/// The way to whoever sent one message or command.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Aside {
    pub address: Address,
    pub person: Id,
    /// Their native command's handle, sealed.
    handle: Option<String>,
    pub private: bool,
}

impl Route {
    /// The place that it leads to.
    pub fn address(&self) -> &Address {
        match self {
            Self::Aside { aside: Aside { address, .. } } | Self::Open(address) => address,
        }
    }
}

impl Aside {
    /// The key of its conversation.
    pub fn key(&self) -> String {
        to_json(&Route::Aside { aside: self.clone() })
    }

    /// Whether a native command waits for a reply on it.
    pub fn is_native(&self) -> bool {
        self.handle.is_some()
    }
}

impl Gate {
    pub(crate) fn aside(
        &self,
        bot: &LiveBot,
        message: &Message,
        handle: Option<&Handle>,
        private: bool,
    ) -> Result<Aside> {
        let handle = handle.map(|handle| self.store.seal_handle(&bot.row, &handle.0)).transpose()?;
        Ok(Aside { address: message.address.clone(), person: message.event.sender.id, handle, private })
    }

    /// What an adapter needs to follow an aside. A handle that no longer opens has expired anyway.
    pub fn whisper(&self, bot: &LiveBot, aside: &Aside) -> Whisper {
        let handle = aside.handle.as_ref().and_then(|sealed| self.store.open_handle(&bot.row, sealed).ok());
        Whisper { person: aside.person, handle: handle.map(Handle), private: aside.private }
    }
}
