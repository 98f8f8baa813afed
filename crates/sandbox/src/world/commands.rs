//! Slash commands and menus.

use crate::{
    Platform, World, discord,
    error::{Result, require},
    state::Trigger,
    telegram,
};

impl World {
    /// Runs a registered Discord command, such as `help`, `access user` or `help@other`, where `other` names a bot.
    /// A user, role or channel is given by its name in the world.
    pub fn command(&self, person: &str, place: &str, name: &str, options: &[(&str, &str)]) -> Result<()> {
        self.invoke(Trigger::Command, person, place, name, options)
    }

    /// Starts typing into one option of a Discord command.
    pub fn autocomplete(&self, person: &str, place: &str, name: &str, option: &str, typed: &str) -> Result<()> {
        self.invoke(Trigger::Autocomplete, person, place, name, &[(option, typed)])
    }

    fn invoke(&self, trigger: Trigger, person: &str, place: &str, name: &str, options: &[(&str, &str)]) -> Result<()> {
        let state = &mut *self.lock();
        let (user, room) = (state.person(person)?, state.room(place)?);
        require(room.platform == Platform::Discord, "on Telegram a command is a message: say `/name`")?;
        require(state.can_write(&room, &user), format!("`{person}` cannot write in `{place}`"))?;
        discord::invocations::invoke(state, &room, &user, trigger, name, options)
    }

    /// The names in the Telegram menu that a person sees in a place, or those that a Discord bot has registered.
    pub fn menu(&self, bot: &str, person: &str, place: &str) -> Result<Vec<String>> {
        let state = &mut *self.lock();
        let ((bot, platform), (person, room)) = (state.bot(bot)?, state.visit(person, place)?);
        Ok(match platform {
            _ if state.bots_near(&room).iter().all(|near| near.name != bot.name) => Vec::new(),
            Platform::Discord => discord::commands::names(discord::commands::of(state, &bot)),
            Platform::Telegram => telegram::menus::seen(state, &bot, &person, &room),
        })
    }

    /// Ends the tokens of all Discord interactions so far, and Telegram's callback queries too.
    pub fn expire_interactions(&self) {
        self.lock().interactions.iter_mut().for_each(|interaction| interaction.at = 0);
    }
}
