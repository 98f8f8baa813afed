//! Whom an event came from, and where. Messages, commands and presses are all placed here, so alike.

use postern_policy::{Channel, Chat, Event, Id, Sender, Thread};
use serenity::model::{
    channel::ChannelType,
    id::{ChannelId, GuildId, WebhookId},
};

use crate::{account::Account, directory, ids::Typed, rest::Failure, wire};

pub(crate) struct Origin<'a> {
    pub guild: Option<GuildId>,
    pub channel: ChannelId,
    pub channel_kind: Option<ChannelType>,
    /// The channel as the event itself tells it. A command can come from a thread that the bot may not fetch.
    pub described: Option<directory::Channel>,
    pub author: &'a wire::User,
    pub member: Option<&'a wire::Member>,
    pub webhook: Option<WebhookId>,
}

impl Account {
    /// An event with just its sender and place, for which it fetches what it does not know.
    pub(crate) async fn event_from(&self, origin: &Origin<'_>) -> Result<Event, Failure> {
        if let Some(guild) = origin.guild {
            self.learn_guild(guild).await?;
            let place = match origin.described.clone() {
                None => self.channel(guild, origin.channel).await?,
                described => described,
            };
            if let Some(parent) = place.and_then(|place| place.parent) {
                self.channel(guild, parent).await?;
            }
        }
        self.event_as_known(origin)
    }

    /// The same without a request. A thread is judged by its parent's rule, so the parent is never guessed.
    pub(crate) fn event_as_known(&self, origin: &Origin<'_>) -> Result<Event, Failure> {
        let sender = origin.sender();
        let mut event = Event { sender: sender.clone(), ..Event::new("", sender.id) };
        let id = origin.channel.typed();
        let Some(guild_id) = origin.guild else {
            if origin.channel_kind == Some(ChannelType::GroupDm) {
                (event.chat, event.channel) = (Some(Chat::new(Id::DiscordGroupDms)), Some(Channel::new(id)));
            }
            return Ok(event);
        };

        let guilds = self.guilds.lock();
        let guild = guilds.get(&guild_id);
        let known = |channel| guild?.channels.get(&channel);
        let name = guild.map(|guild| guild.name.clone()).unwrap_or_default();
        event.chat = Some(Chat { name, ..Chat::new(guild_id.typed()) });
        event.channel = Some(match known(origin.channel).or(origin.described.as_ref()) {
            Some(place) if wire::is_thread(place.kind) => {
                let parent = place.parent.ok_or(Failure::Unreadable)?;
                event.thread = Some(Thread { id, opened_by_bot: place.opened_by_bot });
                Channel { id: parent.typed(), name: known(parent).map(|it| it.name.clone()).unwrap_or_default() }
            }
            Some(place) => Channel { id, name: place.name.clone() },
            None if origin.channel_kind.is_some_and(|kind| !wire::is_thread(kind)) => Channel::new(id),
            None => return Err(Failure::Unreadable),
        });
        Ok(event)
    }
}

impl Origin<'_> {
    pub(crate) fn display_name(&self) -> String {
        match self.webhook {
            Some(_) => format!("{} (webhook)", self.author.shown_name()),
            None => self.member.and_then(|it| it.nick.as_deref()).unwrap_or(self.author.shown_name()).to_owned(),
        }
    }

    fn sender(&self) -> Sender {
        // A webhook posts under any name it likes, so it has its own id and nothing that a person could have.
        if let Some(webhook) = self.webhook {
            return Sender { bot: true, ..Sender::new(Id::DiscordUser(webhook.get())) };
        }
        let mut sender =
            Sender { name: self.author.username.clone(), bot: self.author.bot, ..Sender::new(self.author.id.typed()) };
        if self.guild.is_some() {
            let roles = self.member.and_then(|member| member.roles.as_ref());
            sender.roles = roles.map(|roles| roles.iter().map(|role| role.typed()).collect());
        }
        sender
    }
}
