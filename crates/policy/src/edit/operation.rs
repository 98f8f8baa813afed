//! The operations that can be asked for.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Id, Platform, Tier};

/// One change to a policy's text. In JSON it is tagged by `op`: `{"op": "remove_person", "person": "tg:user:7"}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
pub enum Edit {
    /// Lists a person or changes their tier. Without a `note`, the one that they have stays.
    SetTier {
        person: Id,
        tier: Tier,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        note: Option<String>,
    },
    /// Takes a person off `people`.
    RemovePerson { person: Id },
    /// Adds an agent, or replaces the one of that name. `agent` holds its fields.
    SetAgent { name: String, agent: Value },
    /// Adds a bot that the policy does not name yet.
    AddBot {
        name: String,
        platform: Platform,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        agent: Option<String>,
    },
    /// Gives a chat an entry. Of an entry that exists, the fields not given here stay.
    ServeChat {
        bot: String,
        chat: Id,
        agent: String,
        /// Selectors. With none, the field is not written.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        members: Vec<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        title: Option<String>,
        /// Channels to add to the chat's allow-list. With none, the field is not written.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        channels: Vec<Id>,
    },
    /// Removes a chat's entry.
    StopServing { bot: String, chat: Id },
    /// Sets any field, making its parents if need be.
    ///
    /// `path` is the keys from the top down. In a list a key is an index from 0, and the list's length appends.
    Set { path: Vec<String>, value: Value },
    /// Removes any field or list item. One that is absent stays so.
    Unset { path: Vec<String> },
    /// Appends to `grants`. `grant` holds its fields.
    AddGrant { grant: Value },
    /// Removes a grant by its index from 0.
    RemoveGrant { index: usize },
    /// Appends to `overrides`. `override` holds its fields.
    AddOverride { r#override: Value },
    /// Removes an override by its index from 0.
    RemoveOverride { index: usize },
    /// Renames a chat wherever the policy uses its id, as when Telegram turns a group into a supergroup.
    MoveChat { from: Id, to: Id },
}
