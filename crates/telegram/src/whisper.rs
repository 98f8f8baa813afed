//! Replies to one person: an ephemeral message where the group takes one, or else an ordinary one.

use postern_chat::{Address, Button, Outgoing, SendError, Whisper};
use postern_policy::Id;

use crate::{account::Account, ephemeral, send::not_ours};

/// How the name of a reply starts that went to the person's DM in place of its address.
const IN_DM: &str = "dm:";

impl Account {
    pub(crate) async fn whisper(
        &self,
        outgoing: &Outgoing,
        to: &Whisper,
        buttons: &[Button],
    ) -> Result<Option<String>, SendError> {
        let chat: i64 = outgoing.address.place.parse().map_err(|_| not_ours())?;
        if let (true, Ok(receiver)) = (chat < 0, receiver(to))
            && let name @ Some(_) = self.post_ephemeral(chat, receiver, outgoing, buttons).await?
        {
            return Ok(name);
        }
        let (outgoing, start) =
            if may_go_to(&outgoing.address, to) { (outgoing, "") } else { (&in_dm(outgoing, to)?, IN_DM) };
        self.reserve(&outgoing.address).await;
        Ok(self.post(outgoing, buttons).await?.map(|id| format!("{start}{id}")))
    }

    /// Edits the reply that [`Account::whisper`] gave this name.
    pub(crate) async fn replace(
        &self,
        outgoing: &Outgoing,
        to: &Whisper,
        name: &str,
        buttons: &[Button],
    ) -> Result<(), SendError> {
        let (outgoing, message) = match name.strip_prefix(IN_DM) {
            Some(message) => (&in_dm(outgoing, to)?, message),
            None if can_replace(&outgoing.address, to, name) => (outgoing, name),
            None => return Err(SendError::Refused("a private reply can't replace a message that others see".into())),
        };
        self.reserve(&outgoing.address).await;
        match ephemeral::id(message) {
            Some(id) => self.edit_ephemeral(outgoing, receiver(to)?, id, buttons).await,
            None => self.edit(outgoing, message, buttons).await,
        }
    }
}

/// Whether the reply stays as private as it must be, in place of this message at this address.
pub(crate) fn can_replace(address: &Address, to: &Whisper, name: &str) -> bool {
    ephemeral::id(name).is_some() || may_go_to(address, to)
}

fn may_go_to(address: &Address, to: &Whisper) -> bool {
    !to.private || receiver(to).is_ok_and(|person| address.place == person.to_string())
}

fn receiver(to: &Whisper) -> Result<u64, SendError> {
    match to.person {
        Id::TelegramUser(user) => Ok(user),
        _ => Err(SendError::Refused("someone who posts as a chat can't be answered privately".into())),
    }
}

fn in_dm(outgoing: &Outgoing, to: &Whisper) -> Result<Outgoing, SendError> {
    let address = Address { place: receiver(to)?.to_string(), topic: None };
    Ok(Outgoing { address, reply_to: None, ..outgoing.clone() })
}
