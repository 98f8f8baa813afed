//! Pressing buttons, and filling in forms.

use crate::{
    Error, Platform, World, discord,
    error::{Result, require},
    telegram,
};

impl World {
    /// Presses the button with this label under a bot's message.
    pub fn press(&self, person: &str, place: &str, message: &str, label: &str) -> Result<()> {
        let (_, _, found) = self.lock().seen_by(person, place, message)?;
        let button = found.keyboard.buttons.into_iter().find(|button| button.label == label);
        let button = button.ok_or_else(|| Error::Unknown { kind: "button", name: label.to_owned() })?;
        let data = button.data.ok_or_else(|| Error::Refused(format!("the button `{label}` is disabled or a link")))?;
        self.press_data(person, place, message, &data)
    }

    /// Presses with data that no button of the message need have, as a stale or modified client does.
    pub fn press_data(&self, person: &str, place: &str, message: &str, data: &str) -> Result<()> {
        let state = &mut *self.lock();
        let (person, room, message) = state.seen_by(person, place, message)?;
        require(message.author.is_bot(), "only a bot's message has buttons")?;
        match room.platform {
            Platform::Discord => discord::presses::press(state, &room, &person, &message, data),
            Platform::Telegram => telegram::buttons::press(state, &room, &person, &message, data),
        }
    }

    /// Fills in the first text input of the Discord modal that a person was last shown, and submits it.
    pub fn submit(&self, person: &str, text: &str) -> Result<()> {
        let state = &mut *self.lock();
        let form = state.forms.get(&state.person(person)?.name).cloned();
        let form = form.ok_or_else(|| Error::Refused(format!("`{person}` has no form open")))?;
        discord::presses::submit(state, &form, text)?;
        state.forms.remove(person);
        Ok(())
    }
}
