//! Changes to a channel and its messages.

use postern_chat::tools::Action;
use serenity::model::{channel::ChannelType, id::ChannelId};

use super::{all_hold, is_named};
use crate::{
    ids::{self, Typed},
    rest::Request,
    tools::{Call, LONGEST_LIST, arguments, objects::Posted, place::Place, reactions::read_emoji},
};

const UNKNOWN_CHANNEL: u32 = 10003;
const UNKNOWN_MESSAGE: u32 = 10008;

impl Call<'_> {
    pub(super) async fn verify_in_channel(self, place: &Place) -> Option<bool> {
        let channel = &place.channel;
        match &self.act.action {
            Action::SendMessage { text, .. } => {
                let content = arguments::content(text).ok()?;
                let found = self.posted(place, |posted| posted.message.content.trim() == content.trim()).await?;
                (found || !may_be_rewritten(&content)).then_some(found)
            }
            Action::CreatePoll { question, .. } => {
                let asks = |posted: &Posted| posted.poll.as_ref().and_then(|poll| poll.question.text.clone());
                self.posted(place, |posted| asks(posted).as_deref() == Some(question.trim())).await
            }
            Action::SendFile { name } => {
                let has_it = |posted: &Posted| {
                    posted.message.attachments.iter().flatten().any(|file| is_named(&file.filename, name))
                };
                // Discord drops some letters from a file's name.
                self.posted(place, has_it).await.filter(|found| *found || name.is_ascii())
            }
            Action::SendSticker { sticker } => {
                let id = Some(ids::parse(sticker)?);
                self.posted(place, |posted| posted.message.sticker_items.iter().flatten().any(|it| it.id == id)).await
            }
            Action::EditMessage { message, text } => {
                let (message, content) =
                    (self.message(place, message).await.ok()?.message, arguments::content(text).ok()?);
                let is_there = message.content.trim() == content.trim();
                // A later edit may have replaced it.
                let is_touched =
                    message.edited_timestamp.is_some_and(|at| at.unix_timestamp() >= self.earliest() / 1000);
                (is_there || !is_touched).then_some(is_there)
            }
            Action::DeleteMessage { message } => {
                Some(!self.exists(place.message_path(message).ok()?, UNKNOWN_MESSAGE).await?)
            }
            Action::AddReaction { message, emoji } => {
                let (posted, emoji) = (self.message(place, message).await.ok()?, read_emoji(emoji).ok()?);
                Some(posted.reactions.iter().any(|reaction| reaction.me && reaction.emoji.is(&emoji)))
            }
            Action::PinMessage { message } => Some(self.message(place, message).await.ok()?.pinned),
            Action::UnpinMessage { message } => Some(!self.message(place, message).await.ok()?.pinned),
            Action::CreateThread { name, message } => {
                let threads = self.active_threads(place.server.as_ref()?).await.ok()?;
                let own =
                    threads.iter().filter(|it| it.parent_id == Some(channel.id) && it.owner_id == Some(self.bot.id));
                let mut named = own.filter(|thread| is_named(thread.name(), name)).map(|thread| thread.id.get());
                match message {
                    // Such a thread has its message's id, which says nothing of when it was opened.
                    Some(message) => Some(named.any(|id| Ok(id) == message.parse())),
                    None => self.made_one_of(named),
                }
            }
            Action::EditChannel { name, topic, slowmode_seconds } => {
                let is_normalised = matches!(channel.kind, ChannelType::Text | ChannelType::News | ChannelType::Forum);
                let name = name.as_deref().map(str::trim);
                let holds = all_hold([
                    name.map(|name| is_named(channel.name(), name)),
                    topic.as_ref().map(|topic| channel.topic.as_deref().unwrap_or_default() == topic.trim()),
                    slowmode_seconds.map(|seconds| channel.rate_limit_per_user.unwrap_or(0) == u32::from(seconds)),
                ]);
                match name {
                    // A name that is only alike may be the old one.
                    Some(name) if holds && name != channel.name() => {
                        (is_normalised && name.to_lowercase().replace(' ', "-") == channel.name()).then_some(true)
                    }
                    _ => Some(holds),
                }
            }
            Action::MoveChannel { category, position } => {
                let is_inside = category.is_none_or(|category| channel.parent_id.map(Typed::typed) == Some(category));
                // Discord renumbers positions, so another one proves nothing.
                let is_at = position.is_none_or(|position| channel.position == Some(position.into()));
                (is_at || !is_inside).then_some(is_inside)
            }
            _ => None,
        }
    }

    pub(super) async fn verify_channel_is_gone(self) -> Option<bool> {
        let id = ChannelId::from_typed(self.act.channel?)?;
        Some(!self.exists(format!("channels/{id}"), UNKNOWN_CHANNEL).await?)
    }

    /// Whether the bot posted such a message in this run.
    async fn posted(self, place: &Place, is_it: impl Fn(&Posted) -> bool) -> Option<bool> {
        // Without that permission, Discord gives an empty history.
        if !place.held.bot.read_message_history() {
            return None;
        }
        let request = Request::get(place.path("messages")).query("after", Some(ids::last_id_before(self.earliest())));
        let page: Vec<Posted> = self.fetch(request.query("limit", Some(LONGEST_LIST))).await.ok()?;
        let alike = page.iter().filter(|posted| posted.message.author.id == self.bot.id && is_it(posted));
        self.made_one_of(alike.map(|posted| posted.message.id.get()))
            .filter(|&found| found || page.len() < LONGEST_LIST)
    }
}

/// Discord respells a custom emoji that the bot may not use.
fn may_be_rewritten(content: &str) -> bool {
    content.contains("<:") || content.contains("<a:")
}
