//! Commands, autocompletes and presses, each of which wants an answer within three seconds.

mod command;
mod press;
mod ticket;
mod whisper;

use std::time::Duration;

use postern_chat::Update;
use postern_policy::Event;
use serde::Deserialize;
use serde_json::Value;
use serenity::model::{
    channel::ChannelType,
    id::{ApplicationId, ChannelId, GuildId, InteractionId, MessageId},
};
use tokio::time::timeout;

use crate::{
    account::Account,
    directory::Channel,
    origin::Origin,
    wire::{self, Member, User},
};

/// How much of the three seconds may go to fetching the names of a place.
const PATIENCE: Duration = Duration::from_millis(800);

// A message's flags.
const EPHEMERAL: u64 = 1 << 6;
const LOADING: u64 = 1 << 7;

// Kinds of interaction.
const COMMANDED: u8 = 2;
const TYPING: u8 = 4;
const SUBMITTED: u8 = 5;

// Kinds of answer.
const SHOW_MESSAGE: u8 = 4;
const DEFER: u8 = 5;
const UPDATE_MESSAGE: u8 = 7;
const SHOW_CHOICES: u8 = 8;
const SHOW_FORM: u8 = 9;

/// It holds a secret, so it is not `Debug`.
#[derive(Deserialize)]
pub(crate) struct Interaction {
    id: InteractionId,
    application_id: Option<ApplicationId>,
    #[serde(rename = "type")]
    kind: u8,
    token: String,
    guild_id: Option<GuildId>,
    channel_id: Option<ChannelId>,
    /// Discord promises only a part of it.
    #[serde(default)]
    channel: Value,
    member: Option<Member>,
    user: Option<User>,
    message: Option<Flagged>,
    #[serde(default)]
    data: Value,
}

/// A message, as far as who sees it.
#[derive(Deserialize)]
struct Flagged {
    id: MessageId,
    #[serde(default)]
    flags: u64,
}

impl Flagged {
    fn is(&self, flag: u64) -> bool {
        self.flags & flag != 0
    }
}

impl Interaction {
    fn origin(&self, bot: &Account) -> Option<Origin<'_>> {
        let channel = wire::Channel::deserialize(&self.channel).ok();
        let named = wire::Identified::deserialize(&self.channel).ok().map(|channel| channel.id);
        let member = self.member.as_ref();
        Some(Origin {
            guild: self.guild_id,
            channel: named.or(self.channel_id)?,
            channel_kind: channel.as_ref().map(|channel| channel.kind),
            described: channel.map(|channel| Channel::new(&channel, bot.id)).filter(Channel::is_placed),
            author: member.and_then(|member| member.user.as_ref()).or(self.user.as_ref())?,
            member,
            webhook: None,
        })
    }

    /// Whether nobody but the one who pressed sees the message that has the button.
    fn is_on_private_message(&self, origin: &Origin<'_>) -> bool {
        let in_dm = origin.guild.is_none() && origin.channel_kind != Some(ChannelType::GroupDm);
        self.message.as_ref().is_some_and(|message| in_dm || message.is(EPHEMERAL))
    }
}

impl Account {
    /// `None` for a kind that Postern has no use for.
    pub(crate) async fn read_interaction(&self, interaction: &Interaction) -> Option<Update> {
        if !(COMMANDED..=SUBMITTED).contains(&interaction.kind) {
            return None;
        }
        let read = async {
            let origin = interaction.origin(self)?;
            let event = self.event_in_time(&origin).await?;
            match interaction.kind {
                COMMANDED => Some(Update::Message(Box::new(self.read_command(interaction, &origin, event)?))),
                TYPING => Some(Update::Autocomplete(Box::new(self.read_autocomplete(interaction, event)?))),
                _ => Some(Update::Press(Box::new(self.read_press(interaction, &origin, event)))),
            }
        };
        Some(read.await.unwrap_or_else(|| Update::Unreadable("INTERACTION_CREATE".to_owned())))
    }

    /// An interaction carries the ids of its place, so a name that does not come in time can stay blank.
    async fn event_in_time(&self, origin: &Origin<'_>) -> Option<Event> {
        let learned = timeout(PATIENCE, self.event_from(origin)).await.ok().and_then(Result::ok);
        learned.or_else(|| self.event_as_known(origin).ok())
    }
}
