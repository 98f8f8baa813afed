//! An agent's tools. The bot is nobody's way to do what they could not do by hand.
//!
//! Each tool is one function that checks the call and gives its work unstarted. Planning drops that work and
//! performing awaits it, so nothing runs but on checks that were just made.

mod arguments;
mod assignment;
mod call;
mod channels;
mod events;
mod expressions;
mod members;
mod moderation;
mod objects;
mod place;
mod presence;
mod reactions;
mod reading;
mod roles;
mod search;
mod server;
mod sight;
mod threads;
mod verify;
mod writing;

use futures_util::{FutureExt, future::BoxFuture};
use postern_chat::tools::{Action, ActionError, Plan};
use serde_json::Value;

pub(crate) use call::Call;
use roles::RoleFields;

type Outcome<T> = Result<T, ActionError>;

/// The most that any list holds.
const LONGEST_LIST: usize = 100;

/// A call that the requester may make.
pub(crate) struct Checked<'a> {
    pub plan: Plan,
    pub work: BoxFuture<'a, Outcome<Value>>,
}

fn checked<'a>(plan: Plan, work: impl Future<Output = Outcome<Value>> + Send + 'a) -> Outcome<Checked<'a>> {
    Ok(Checked { plan, work: work.boxed() })
}

impl<'a> Call<'a> {
    /// Checks the arguments and the requester, and changes nothing.
    pub(crate) fn check(self) -> BoxFuture<'a, Outcome<Checked<'a>>> {
        match &self.act.action {
            Action::ReadMessages { before, limit } => self.read_messages(before.as_deref(), *limit).boxed(),
            Action::SearchMessages { query, author } => self.search_messages(query, *author).boxed(),
            Action::SendMessage { text, reply_to } => self.send_message(text, reply_to.as_deref()).boxed(),
            Action::SendFile { name } => self.send_file(name).boxed(),
            Action::EditMessage { message, text } => self.edit_message(message, text).boxed(),
            Action::DeleteMessage { message } => self.delete_message(message).boxed(),
            Action::ListReactions { message } => self.list_reactions(message).boxed(),
            Action::ListEmojis { limit } => self.list_emojis(*limit).boxed(),
            Action::ListStickers {} => self.list_stickers().boxed(),
            Action::AddReaction { message, emoji } => self.add_reaction(message, emoji).boxed(),
            Action::ListPins {} => self.list_pins().boxed(),
            Action::PinMessage { message } => self.set_pinned(message, true).boxed(),
            Action::UnpinMessage { message } => self.set_pinned(message, false).boxed(),
            Action::ListThreads {} => self.list_threads().boxed(),
            Action::CreateThread { name, message } => self.create_thread(name, message.as_deref()).boxed(),
            Action::ReadPoll { message } => self.read_poll(message).boxed(),
            Action::CreatePoll { question, options, multiple, hours } => {
                self.create_poll(question, options, *multiple, *hours).boxed()
            }
            Action::ListEvents {} => self.list_events().boxed(),
            Action::CreateEvent { name, description, starts_at, ends_at, voice_channel, location, image: _ } => {
                let times = (*starts_at, *ends_at);
                self.create_event(name, description.as_deref(), times, *voice_channel, location.as_deref()).boxed()
            }
            Action::SendSticker { sticker } => self.send_sticker(sticker).boxed(),
            Action::UploadEmoji { name, image: _ } => self.upload_emoji(name).boxed(),
            Action::UploadSticker { name, description, tags, image: _ } => {
                self.upload_sticker(name, description.as_deref(), tags).boxed()
            }
            Action::GetMember { user } => self.get_member(*user).boxed(),
            Action::FindMembers { query } => self.find_members(query.as_deref()).boxed(),
            Action::ListRoles {} => self.list_roles().boxed(),
            Action::ListChannels {} => self.list_channels().boxed(),
            Action::GetPermissions { user } => self.get_permissions(*user).boxed(),
            Action::GetVoiceState { user } => self.get_voice_state(*user).boxed(),
            Action::CreateChannel { name, kind, topic, category } => {
                self.create_channel(name, *kind, topic.as_deref(), *category).boxed()
            }
            Action::EditChannel { name, topic, slowmode_seconds } => {
                self.edit_channel(name.as_deref(), topic.as_deref(), *slowmode_seconds).boxed()
            }
            Action::MoveChannel { category, position } => self.move_channel(*category, *position).boxed(),
            Action::DeleteChannel {} => self.delete_channel().boxed(),
            Action::CreateRole { name, color, permissions } => {
                self.create_role(RoleFields { name: Some(name), color, permissions }).boxed()
            }
            Action::EditRole { role, name, color, permissions } => {
                self.edit_role(*role, RoleFields { name: name.as_deref(), color, permissions }).boxed()
            }
            Action::AssignRoles { user, add, remove } => self.assign_roles(*user, add, remove).boxed(),
            Action::DeleteRole { role } => self.delete_role(*role).boxed(),
            Action::TimeoutMember { user, minutes, reason: _ } => self.timeout_member(*user, *minutes).boxed(),
            Action::KickMember { user, reason: _ } => self.kick_member(*user).boxed(),
            Action::BanMember { user, reason: _ } => self.ban_member(*user).boxed(),
            Action::UnbanMember { user } => self.unban_member(*user).boxed(),
            Action::SetPresence { status, text } => self.set_presence(*status, text.as_deref()).boxed(),
        }
    }
}
