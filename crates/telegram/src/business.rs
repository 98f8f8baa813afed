//! Business chats: a person's own DMs, which they have connected the bot to.
//!
//! Such a chat has the id of the counterpart's DM with the bot, so its address holds the connection as its topic.

use postern_chat::Address;
use postern_policy::Id;
use serde::Deserialize;

use crate::{account::Account, api::Failure, method::Call, wire::User};

const TOPIC_START: &str = "business:";

#[derive(Deserialize)]
struct Connection {
    user: User,
    #[serde(default)]
    is_enabled: bool,
    rights: Option<Rights>,
    /// Where servers from before `rights` say it.
    #[serde(flatten)]
    formerly: Rights,
}

#[derive(Deserialize)]
struct Rights {
    #[serde(default)]
    can_reply: bool,
}

pub(crate) fn address(chat: i64, connection: &str) -> Address {
    Address { place: chat.to_string(), topic: Some(format!("{TOPIC_START}{connection}")) }
}

pub(crate) fn connection(address: &Address) -> Option<&str> {
    address.topic.as_ref()?.strip_prefix(TOPIC_START)
}

impl Call {
    /// Makes the call through the address's business connection, if it has one.
    pub(crate) fn through(self, address: &Address) -> Self {
        self.with("business_connection_id", connection(address))
    }
}

impl Account {
    pub(crate) async fn business_owner(&self, address: &Address) -> Result<Option<Id>, Failure> {
        if connection(address).is_none() {
            return Ok(None);
        }
        match self.call("business", &Call::new("getBusinessConnection").through(address)).await {
            Ok(Connection { user, is_enabled, rights, formerly }) => {
                Ok((is_enabled && rights.unwrap_or(formerly).can_reply).then_some(Id::TelegramUser(user.id)))
            }
            Err(Failure::Refused { status: 400 | 403, .. }) => Ok(None),
            Err(failure) => Err(failure),
        }
    }
}
