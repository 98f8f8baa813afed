//! Presses on buttons, and their answers.

use postern_chat::{Address, Button, Chunk, Outgoing, PlatformError, Press, PressReply, SendError, Whisper};
use postern_policy::Event;
use serde::{Deserialize, de::IgnoredAny};

use crate::{account::Account, message, method::Call, whisper, wire};

/// In UTF-16 code units.
const LONGEST_NOTE: usize = 200;

/// Without its message, a press counts as made in the sender's DM, which assumes no standing in any group.
pub(crate) fn read(query: wire::CallbackQuery) -> Press {
    let (sender, display_name) = message::person(&query.from);
    let mut event = Event { press: true, sender: sender.clone(), ..Event::new("", sender.id) };
    let address = match wire::Message::deserialize(&query.message) {
        Ok(message) => message::locate(&message, &mut event),
        Err(_) => Address { place: query.from.id.to_string(), topic: None },
    };
    Press {
        key: query.id.clone(),
        event,
        display_name,
        address,
        data: query.data,
        text: None,
        takes_forms: false,
        handle: query.id,
    }
}

impl Account {
    pub(crate) async fn answer_press(&self, press: &Press, reply: &PressReply) -> Result<(), PlatformError> {
        let answer = Call::new("answerCallbackQuery").with("callback_query_id", press.handle.as_str());
        match reply {
            PressReply::Note(note) => {
                let answer = answer.with("text", fitting(note)).with("show_alert", true);
                Ok(self.call("presses", &answer).await.map(|IgnoredAny| ())?)
            }
            PressReply::Page { chunk, buttons } => {
                // This only stops the button's spinner, so a press that is too old for it still gets its page.
                self.call::<_, IgnoredAny>("presses", &answer).await.ok();
                self.show_page(press, chunk, buttons).await.map_err(|error| match error {
                    SendError::BadToken => PlatformError::BadToken,
                    SendError::Refused(why) => PlatformError::Refused(why),
                    other => PlatformError::Unavailable(other.to_string()),
                })
            }
            PressReply::Form { .. } => Err(PlatformError::Refused("Telegram has no forms".into())),
        }
    }

    /// A page is private, so it never takes the place of a message that others see.
    async fn show_page(&self, press: &Press, chunk: &Chunk, buttons: &[Button]) -> Result<(), SendError> {
        let (address, chunk) = (press.address.clone(), chunk.clone());
        let page = Outgoing { address, chunk, reply_to: None, nonce: String::new(), unsure_for: None };
        let (to, message) =
            (Whisper { person: press.event.sender.id, handle: None, private: true }, &press.event.message_id);
        if !message.is_empty() && whisper::can_replace(&press.address, &to, message) {
            return self.replace(&page, &to, message, buttons).await;
        }
        self.whisper(&page, &to, buttons).await.map(drop)
    }
}

fn fitting(note: &str) -> String {
    let mut units = 0;
    let fits = |letter: &char| {
        units += letter.len_utf16();
        units <= LONGEST_NOTE
    };
    note.chars().take_while(fits).collect()
}
