//! Discord's forum channels.

use super::messages::check_text;
use crate::{
    ChatKind, Place, World,
    discord::{self, channels::FORUM, permissions},
    error::{Result, require},
    state::{Message, vacant},
    transcript::Styled,
};

impl World {
    /// Adds a forum channel to a guild. It holds posts, and no messages of its own.
    pub fn add_forum(&self, name: &str, chat: &str) -> Result<Place> {
        let state = &mut *self.lock();
        let guild = state.chat(chat)?.clone();
        require(guild.kind == ChatKind::Guild, "only guilds have forum channels")?;
        let forum = discord::channels::add(state, &guild, name, FORUM)?;
        Ok(state.describe_room(&forum))
    }

    /// Has a person start a post: a thread whose first message has the thread's id.
    pub fn add_forum_post(&self, name: &str, forum: &str, person: &str, text: &str) -> Result<Place> {
        let state = &mut *self.lock();
        vacant(&state.rooms, name)?;
        let (author, channel) = state.visit(person, forum)?;
        require(discord::objects::channel_type(&channel) == FORUM, format!("`{forum}` is not a forum channel"))?;
        let may_post = permissions::in_room(state, &channel, &author) & permissions::SEND_MESSAGES != 0;
        require(may_post, format!("`{person}` cannot post in `{forum}`"))?;
        check_text(&channel, text, false)?;
        let first = Message::new(channel.platform, &author, Styled::default(), None);
        let post = state.add_room(channel.thread(name, first.id, &author));
        discord::events::room_changed(state, &post, "CREATE");
        discord::messages::say(state, &post, first, text);
        Ok(state.describe_room(&post))
    }
}
