//! What a handle holds: all that any worker needs to answer one interaction.

use postern_chat::{Handle, kit::now_ms};
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use serenity::model::id::{ApplicationId, InteractionId};

use super::Interaction;
use crate::{
    account::Account,
    rest::{Failure, escape},
};

/// A token lasts 15 minutes. The rest is for a request's own time, and for clocks that differ.
const LIFETIME_MS: i64 = 14 * 60 * 1000;

/// It holds a secret, so it is not `Debug`.
#[derive(Serialize, Deserialize)]
pub(super) struct Ticket {
    pub id: InteractionId,
    application: ApplicationId,
    token: String,
    /// In Unix milliseconds.
    issued_at: i64,
    /// It is a press on a message that nobody else sees.
    pub on_private_message: bool,
}

impl Ticket {
    pub(super) fn new(bot: &Account, interaction: &Interaction) -> Self {
        Self {
            id: interaction.id,
            application: interaction.application_id.unwrap_or_else(|| bot.usual_application()),
            token: interaction.token.clone(),
            issued_at: now_ms(),
            on_private_message: false,
        }
    }

    pub(super) fn read(handle: &str) -> Result<Self, Failure> {
        serde_json::from_str(handle).map_err(|_| Failure::refused("there is no such command or press"))
    }

    pub(super) fn of(handle: &Handle) -> Result<Self, Failure> {
        Self::read(handle.0.expose_secret())
    }

    pub(super) fn write(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    pub(super) fn handle(&self) -> Handle {
        Handle(self.write().into())
    }

    pub(super) fn is_live(&self) -> bool {
        now_ms().saturating_sub(self.issued_at) < LIFETIME_MS
    }

    pub(super) fn token(&self) -> SecretString {
        self.token.as_str().into()
    }

    /// Where its follow-ups go.
    pub(super) fn webhook(&self) -> String {
        format!("webhooks/{}/{}", self.application, escape(&self.token))
    }
}
