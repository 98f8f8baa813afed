//! Becoming an owner by sending a bot a one-time code.

use postern_chat::Message;
use postern_policy::{Tier, edit::Edit};
use postern_store::{Actor, bots, now};
use rand::seq::IndexedRandom;

use crate::{Draft, Gate, GateError, LiveBot, Publication, Result};

const PREFIX: &str = "OWNER-";
/// No letter that looks like a digit, since people type the code.
const ALPHABET: &[u8] = b"23456789ABCDEFGHJKMNPQRSTUVWXYZ";
/// Twelve of those are 59 bits, far past guessing at a platform's rate.
const LENGTH: usize = 12;
const LIFE: i64 = 15 * 60_000;

/// A code that makes whoever sends it to the bot, in a DM, an owner.
pub struct OwnerCode {
    pub code: String,
    pub expires_at: i64,
}

impl Gate {
    /// Makes a new code for a bot, in place of its last.
    pub async fn create_owner_code(&self, bot: &bots::Model, actor: &Actor) -> Result<OwnerCode> {
        let code = OwnerCode { code: format!("{PREFIX}{}", random_code(LENGTH)), expires_at: now() + LIFE };
        self.store.put_owner_code(bot, &code.code, code.expires_at, actor).await?;
        Ok(code)
    }

    /// If the message holds the bot's code, makes its sender an owner, blanks it, and says what to reply.
    pub(crate) async fn redeem_owner_code(&self, bot: &LiveBot, message: &mut Message) -> Result<Option<String>> {
        let (event, sender) = (&message.event, message.event.sender.id);
        if event.chat.is_some() || event.sender.bot {
            return Ok(None);
        }
        let Some(code) = code_in(&event.text) else { return Ok(None) };
        if bot.head.get().policy()?.document().tier_of(sender) == Some(Tier::Blocked) {
            return Ok(None);
        }
        let Some(used) = self.store.use_owner_code(&bot.row, &code, &sender.to_string(), &message.key).await? else {
            return Ok(None);
        };
        message.event.text.clear();
        let edit = Edit::SetTier { person: sender, tier: Tier::Owner, note: Some(message.display_name.clone()) };
        let publication = Publication {
            draft: Draft { text: None, edits: vec![edit] },
            base: None,
            widen: true,
            summary: format!("{sender} became an owner by a one-time code"),
        };
        let reply = match self.publish(&bot.row.tenant_id, publication, &Actor::named(used.made_by)).await {
            Ok(_) => "You are now an owner of this bot.",
            Err(error @ GateError::Store(_)) => return Err(error),
            Err(error) => {
                self.note_incident(bot, "owner_code_failed", &format!("{sender} could not be made an owner: {error}"));
                "The code is right, but the policy could not be changed. The dashboard says why."
            }
        };
        Ok(Some(reply.to_owned()))
    }
}

pub(crate) fn random_code(length: usize) -> String {
    (0..length).filter_map(|_| ALPHABET.choose(&mut rand::rng()).copied().map(char::from)).collect()
}

/// Finds a code however it was pasted: in either case, in backticks, or after `/start`.
pub(crate) fn code_in(text: &str) -> Option<String> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-')
        .filter(|word| word.len() == PREFIX.len() + LENGTH)
        .map(str::to_ascii_uppercase)
        .find(|word| word.starts_with(PREFIX))
}
