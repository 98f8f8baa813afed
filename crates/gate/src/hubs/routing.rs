//! Hands each of the shared bot's updates to the one tenant that it is for.

use std::{slice, sync::Arc, time::Duration};

use postern_chat::{Acknowledgement, Message, Update};
use postern_cluster::{Budget, Notice, Rate};
use postern_policy::{Event, Id, Platform};
use postern_store::{Actor, StoreError, bots, hubs::Clue, inbox::Source, sources};

use super::Fenced;
use crate::{Gate, GateError, LiveBot, Result, owner_code::code_in};

/// The command by which a person picks the guild, and so the tenant, that their DMs go to.
pub const CHOOSE: &str = "server";
const CHOSEN: &str = "Your DMs with me now go to those who run me in this server.";
const HOW_TO_CHOOSE: &str = "Many servers share me. Run /server in the one that you want your DMs to go to.";
const TRY_AGAIN: &str = "Discord did not tell me which servers you are in. Please send that again in a moment.";
const NOT_BOUND: &str = "Nobody has set me up for this server.";

impl Gate {
    /// One tenant's fault holds up no other's messages, so only the database's failure is passed on.
    pub(crate) async fn take_in_for_hub(&self, hub: &LiveBot, updates: &[Update]) -> Result<()> {
        for update in updates {
            if matches!(update, Update::Chat(_) | Update::Left(_)) {
                self.take_news(hub, update).await?;
            }
            if hub.platform == Platform::Telegram {
                self.take_as_manager(hub, update).await?;
                continue;
            }
            for handle in self.addressees(hub, update).await? {
                match self.hand_over(&Fenced::handle(self, hub, handle), update).await {
                    Err(error @ GateError::Store(StoreError::Database(_))) => return Err(error),
                    Err(error) => tracing::debug!(%error, "a tenant of the shared bot takes no messages"),
                    Ok(()) => {}
                }
            }
            if let Update::Left(guild) = update
                && let Some(bound) = self.store.bound_guild(&guild.to_string()).await?
            {
                self.release_guild(&bound, &Actor::named("Discord")).await?;
            }
        }
        Ok(())
    }

    async fn hand_over(&self, bot: &LiveBot, update: &Update) -> Result<()> {
        self.head(&bot.row.tenant_id).await?;
        let instead = self.as_seen_by(&bot.row, update).await?;
        let update = instead.as_ref().unwrap_or(update);
        if !Box::pin(self.take_in(bot, Source::Webhook(&bot.row.id), slice::from_ref(update))).await?.is_empty() {
            self.cluster.publish(Notice::Work { bot: bot.row.id.clone() }).await;
        }
        Ok(())
    }

    async fn addressees(&self, hub: &LiveBot, update: &Update) -> Result<Vec<bots::Model>> {
        match update {
            Update::Message(message) => self.addressee_of(hub, message).await.map(Vec::from_iter),
            Update::Chat(postern_chat::ChatInfo { id, .. }) | Update::Left(id) => {
                Ok(self.store.handles(Some(Clue::Guild(&id.to_string()))).await?)
            }
            Update::Autocomplete(asked) => {
                let (found, _) = self.by_place(hub, &asked.event).await?;
                if found.is_none() {
                    hub.acknowledge(&asked.handle, Acknowledgement::Choices(Vec::new()));
                }
                Ok(Vec::from_iter(found))
            }
            Update::Press(press) => {
                // An owner of several tenants gets all their cards in one DM.
                let card = press.data.split(':').find(|part| part.len() > 16).filter(|_| press.event.chat.is_none());
                let found = match card {
                    Some(card) => self.store.handles(Some(Clue::Card(card))).await?,
                    None => Vec::from_iter(self.by_place(hub, &press.event).await?.0),
                };
                if found.is_empty() {
                    hub.answer_press(press, crate::presses::note(crate::presses::GONE));
                }
                Ok(found)
            }
            // An edit goes to whoever kept the message, so that no later tenant of that guild or DM sees it.
            Update::Edited(message) => self.keepers(slice::from_ref(&message.event.message_id)).await,
            // A deletion tells nothing, so it also goes to whoever may have read the message through a tool.
            Update::Deleted { chat, address, messages } => {
                let mut told = self.keepers(messages).await?;
                for source in messages.iter().map(|id| sources::Source::message(&crate::to_json(address), id)) {
                    told.extend(self.store.handles(source.thing().map(Clue::Source)).await?);
                }
                if let Some(guild) = chat {
                    told.extend(self.store.handles(Some(Clue::Guild(&guild.to_string()))).await?);
                }
                told.sort_by(|one, other| one.id.cmp(&other.id));
                told.dedup();
                Ok(told)
            }
            _ => Ok(Vec::new()),
        }
    }

    async fn keepers(&self, messages: &[String]) -> Result<Vec<bots::Model>> {
        self.flush_chat_log().await?;
        let mut keepers = Vec::new();
        for message in messages {
            keepers.extend(self.store.handles(Some(Clue::Message(message))).await?);
        }
        keepers.sort_by(|one, other| one.id.cmp(&other.id));
        keepers.dedup();
        Ok(keepers)
    }

    async fn addressee_of(&self, hub: &LiveBot, message: &Message) -> Result<Option<bots::Model>> {
        let (event, sender) = (&message.event, message.event.sender.id.to_string());
        if let Some(code) = code_in(&event.text).filter(|_| event.chat.is_none())
            && let Some(handle) = self.store.handles(Some(Clue::OwnerCode(&code))).await?.pop()
        {
            self.store.choose_for_dms(&sender, &handle).await?;
            return Ok(Some(handle));
        }
        // A private task's card may have come from a tenant other than the one that they picked.
        if let Some(card) = message.reply_to.as_deref().filter(|_| event.chat.is_none())
            && let Some(handle) = self.store.handles(Some(Clue::CardMessage(card))).await?.pop()
        {
            return Ok(Some(handle));
        }
        let chooses = event.command.as_deref() == Some(CHOOSE);
        let (found, in_doubt) = self.by_place(hub, event).await?;
        let words = match (found, &event.chat) {
            _ if in_doubt => TRY_AGAIN,
            (Some(handle), Some(_)) if chooses => {
                self.store.choose_for_dms(&sender, &handle).await?;
                CHOSEN
            }
            (Some(handle), _) if !chooses => return Ok(Some(handle)),
            (_, Some(_)) => NOT_BOUND,
            (_, None) => HOW_TO_CHOOSE,
        };
        let once =
            Budget { key: format!("choose:{sender}"), rate: Rate::Window { limit: 1, per: Duration::from_secs(60) } };
        if let Some(handle) = &message.extras.handle {
            hub.acknowledge(handle, Acknowledgement::Note(words.to_owned()));
        } else if event.chat.is_none() && !event.sender.bot && self.cluster.take(&[once]).await.is_ok() {
            self.say(hub, &message.address, words).await?;
        }
        Ok(None)
    }

    /// A guild's tenant; in a DM the one that the sender picked, while they are its owner or in one of its guilds.
    /// It also says whether Discord failed to tell.
    async fn by_place(&self, hub: &LiveBot, event: &Event) -> Result<(Option<bots::Model>, bool)> {
        let person: Id = event.sender.id;
        if let Some(chat) = &event.chat {
            return Ok((self.store.handles(Some(Clue::Guild(&chat.id.to_string()))).await?.pop(), false));
        }
        let Some(handle) = self.store.handles(Some(Clue::Chooser(&person.to_string()))).await?.pop() else {
            return Ok((None, false));
        };
        if self.head(&handle.tenant_id).await?.policy().is_ok_and(|policy| policy.is_owner(person)) {
            return Ok((Some(handle), false));
        }
        let guilds = self.store.bound_guilds(&handle.tenant_id).await?;
        match Fenced::new(self, &handle, Arc::clone(&hub.api)).has_member(&guilds, person).await {
            Ok(is_member) => Ok((is_member.then_some(handle), false)),
            Err(error) => {
                let news = format!("a DM from {person} was turned back, since their membership is unknown: {error}");
                self.note_incident(&Fenced::handle(self, hub, handle), "lookup_failed", &news);
                Ok((None, true))
            }
        }
    }

    /// An edit in a guild that has since gone to another tenant is, for the former, a deletion.
    async fn as_seen_by(&self, handle: &bots::Model, update: &Update) -> Result<Option<Update>> {
        let Update::Edited(message) = update else { return Ok(None) };
        let Some(guild) = &message.event.chat else { return Ok(None) };
        let is_theirs =
            self.store.bound_guild(&guild.id.to_string()).await?.is_some_and(|bound| bound.bot_id == handle.id);
        Ok((!is_theirs).then(|| Update::Deleted {
            chat: None,
            address: message.address.clone(),
            messages: vec![message.event.message_id.clone()],
        }))
    }
}
