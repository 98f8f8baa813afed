//! Presses on buttons, and their answers.

use postern_chat::{Address, PlatformError, Press, PressReply};
use postern_policy::Event;
use serde::{Deserialize, de::IgnoredAny};

use crate::{account::Account, message, method::Call, wire};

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
    Press { event, display_name, address, data: query.data, text: None, takes_forms: false, handle: query.id }
}

impl Account {
    pub(crate) async fn answer_press(&self, press: &Press, reply: &PressReply) -> Result<(), PlatformError> {
        let PressReply::Note(note) = reply else { return Err(PlatformError::Refused("Telegram has no forms".into())) };
        let mut units = 0;
        let fitting = note.chars().take_while(|letter| {
            units += letter.len_utf16();
            units <= LONGEST_NOTE
        });
        let answer = Call::new("answerCallbackQuery")
            .with("callback_query_id", press.handle.as_str())
            .with("text", fitting.collect::<String>())
            .with("show_alert", true);
        Ok(self.call("presses", &answer).await.map(|_: IgnoredAny| ())?)
    }
}
