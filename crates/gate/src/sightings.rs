//! News of the chats that a bot is in.

use postern_chat::{Address, ChatInfo, Update};
use postern_cluster::Notice;
use postern_policy::{Id, edit::Edit};
use postern_store::{Actor, chats::Sighting};

use tokio::time::timeout;

use crate::{Draft, Gate, GateError, LiveBot, Publication, Result, judge::LOOK_UP_PATIENCE, to_json};

impl Gate {
    /// Takes in an update that is not a message.
    pub(crate) async fn take_news(&self, bot: &LiveBot, update: &Update) -> Result<()> {
        match update {
            Update::Message(_)
            | Update::Edited(_)
            | Update::Deleted { .. }
            | Update::Press(_)
            | Update::Autocomplete(_)
            | Update::Managed { .. } => return Ok(()),
            Update::Unreadable(kind) => {
                self.note_incident(bot, "unreadable_event", &format!("the platform's `{kind}` could not be read"));
                return Ok(());
            }
            Update::Chat(chat) => self.sight(bot, chat.clone()).await?,
            Update::Left(chat) => {
                self.store.record_leaving(&bot.row, &chat.to_string()).await?;
                self.close_left_chat(bot, *chat).await?;
            }
            Update::Moved { from, to } => {
                self.follow_move(bot, *from, *to).await?;
            }
        }
        self.cluster.publish(Notice::Bots { tenant: bot.row.tenant_id.clone() }).await;
        Ok(())
    }

    async fn sight(&self, bot: &LiveBot, mut chat: ChatInfo) -> Result<()> {
        let known = self.store.chat(&bot.row, &chat.id.to_string()).await?;
        let is_new = known.is_none_or(|known| !known.present && known.moved_to.is_none());
        if is_new && !bot.is_hub() {
            timeout(LOOK_UP_PATIENCE, bot.api.complete(&mut chat)).await.ok();
        }
        self.store.record_chat(&bot.row, sighting(&chat)).await?;
        if is_new { self.meet_chat(bot, &chat).await } else { Ok(()) }
    }

    /// The group is the same under its new id, so its history and the policy follow. A second report changes nothing.
    async fn follow_move(&self, bot: &LiveBot, from: Id, to: Id) -> Result<()> {
        let (old, new) = (conversation_in(from), conversation_in(to));
        self.store.record_move(&bot.row, [&from.to_string(), &old], [&to.to_string(), &new]).await?;
        self.close_left_chat(bot, from).await?;
        let publication = Publication {
            draft: Draft { text: None, edits: vec![Edit::MoveChat { from, to }] },
            base: None,
            widen: true,
            summary: format!("Telegram moved {from} to {to}"),
        };
        match self.publish(&bot.row.tenant_id, publication, &Actor::named(format!("bot {}", bot.row.name))).await {
            Ok(_) => {}
            Err(error @ GateError::Store(_)) => return Err(error),
            Err(error) => {
                self.note_incident(
                    bot,
                    "chat_moved",
                    &format!("{from} is now {to}, but the policy can't follow: {error}"),
                );
            }
        }
        Ok(())
    }
}

fn conversation_in(group: Id) -> String {
    to_json(&address_in(group))
}

/// The address of a Telegram group without topics.
pub fn address_in(group: Id) -> Address {
    Address { place: group.to_string().rsplit(':').next().unwrap_or_default().to_owned(), topic: None }
}

fn sighting(chat: &ChatInfo) -> Sighting {
    Sighting {
        chat: chat.id.to_string(),
        name: chat.name.clone(),
        kind: to_json(&chat.kind).trim_matches('"').to_owned(),
        added_by: chat.added_by.map(|id| id.to_string()),
        bot_is_admin: chat.bot_is_admin,
        size: chat.size.map(i64::from),
        channels: chat.channels.as_ref().map(to_json),
    }
}
