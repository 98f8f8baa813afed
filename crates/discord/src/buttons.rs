//! Buttons and forms, and presses on them.

use postern_chat::{Button, Press, PressReply, Tone};
use serde::Deserialize;
use serde_json::{Value, json};
use serenity::model::{
    channel::ChannelType,
    id::{ChannelId, GuildId, InteractionId, MessageId},
};

use crate::{
    account::Account,
    ids,
    message::Origin,
    payload::{clip, silent},
    rest::Failure,
    wire::{Identified, Member, User},
};

const BUTTONS_IN_ROW: usize = 5;
const LONGEST_TITLE: usize = 45;
const LONGEST_FORM_TEXT: usize = 2000;
const EPHEMERAL: u8 = 1 << 6;

// Kinds of component.
const ROW: u8 = 1;
const BUTTON: u8 = 2;
const TEXT_INPUT: u8 = 4;
const LABEL: u8 = 18;
const PARAGRAPH_STYLE: u8 = 2;

// Kinds of interaction, and of answer to one.
const PRESSED: u8 = 3;
const SUBMITTED: u8 = 5;
const SHOW_MESSAGE: u8 = 4;
const SHOW_FORM: u8 = 9;

/// It holds a secret, so it is not `Debug`.
#[derive(Deserialize)]
pub(crate) struct Interaction {
    id: InteractionId,
    #[serde(rename = "type")]
    kind: u8,
    token: String,
    guild_id: Option<GuildId>,
    channel_id: Option<ChannelId>,
    channel: Option<PartialChannel>,
    member: Option<Member>,
    user: Option<User>,
    message: Option<Identified<MessageId>>,
    #[serde(default)]
    data: Component,
}

#[derive(Deserialize)]
struct PartialChannel {
    id: ChannelId,
    #[serde(rename = "type")]
    kind: Option<ChannelType>,
}

/// What was pressed or sent, or a part of it.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Component {
    custom_id: String,
    value: Option<Value>,
    /// A label has one component, a row or a form several.
    component: Option<Box<Component>>,
    components: Vec<Component>,
}

impl Component {
    fn text(&self) -> Option<&str> {
        let mut parts = self.component.as_deref().into_iter().chain(&self.components);
        self.value.as_ref().and_then(Value::as_str).or_else(|| parts.find_map(Self::text))
    }
}

impl Interaction {
    pub(crate) fn is_press(&self) -> bool {
        matches!(self.kind, PRESSED | SUBMITTED)
    }
}

impl Account {
    pub(crate) async fn read_press(&self, interaction: &Interaction) -> Result<Press, Failure> {
        let (member, channel) = (interaction.member.as_ref(), interaction.channel.as_ref());
        let author = member.and_then(|member| member.user.as_ref()).or(interaction.user.as_ref());
        let origin = Origin {
            guild: interaction.guild_id,
            channel: channel.map(|channel| channel.id).or(interaction.channel_id).ok_or(Failure::Unreadable)?,
            channel_kind: channel.and_then(|channel| channel.kind),
            author: author.ok_or(Failure::Unreadable)?,
            member,
            is_webhook: false,
        };
        let mut event = self.event_from(&origin).await?;
        event.press = true;
        event.message_id = interaction.message.as_ref().map(|message| message.id.to_string()).unwrap_or_default();
        let is_form = interaction.kind == SUBMITTED;
        Ok(Press {
            event,
            display_name: origin.display_name(),
            address: ids::address(origin.channel),
            data: interaction.data.custom_id.clone(),
            text: is_form.then(|| interaction.data.text().unwrap_or_default().to_owned()),
            takes_forms: !is_form,
            handle: format!("{}/{}", interaction.id, interaction.token),
        })
    }

    pub(crate) async fn answer_press(&self, press: &Press, reply: &PressReply) -> Result<(), Failure> {
        let handle = press.handle.split_once('/').and_then(|(id, token)| Some((ids::parse(id)?, token)));
        let (id, token) = handle.ok_or_else(|| Failure::Refused { code: 0, message: "no such press".into() })?;
        let body = match reply {
            PressReply::Note(note) => {
                json!({"type": SHOW_MESSAGE, "data": silent(json!({"content": note, "flags": EPHEMERAL}))})
            }
            PressReply::Page { chunk, .. } => {
                json!({"type": SHOW_MESSAGE, "data": silent(json!({"content": chunk.0, "flags": EPHEMERAL}))})
            }
            PressReply::Form { title, data } => {
                let title = clip(title, LONGEST_TITLE);
                let input = json!({
                    "type": TEXT_INPUT, "custom_id": "text", "style": PARAGRAPH_STYLE, "max_length": LONGEST_FORM_TEXT,
                });
                let components = [json!({"type": LABEL, "label": title, "component": input})];
                json!({"type": SHOW_FORM, "data": {"custom_id": data, "title": title, "components": components}})
            }
        };
        self.rest.call_back(id, &token.into(), body).await
    }
}

/// A message's `components`.
pub(crate) fn rows(buttons: &[Button]) -> Vec<Value> {
    let button = |button: &Button| {
        let style = match button.tone {
            Tone::Neutral => 2,
            Tone::Yes => 3,
            Tone::No => 4,
        };
        json!({"type": BUTTON, "style": style, "label": button.label, "custom_id": button.data})
    };
    let row = |row: &[Button]| json!({"type": ROW, "components": row.iter().map(button).collect::<Vec<_>>()});
    buttons.chunks(BUTTONS_IN_ROW).map(row).collect()
}
