//! Presses on buttons, forms, and their answers.

use postern_chat::{Press, PressReply};
use postern_policy::Event;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Interaction, SHOW_FORM, SUBMITTED, UPDATE_MESSAGE,
    command::{LONGEST_NOTE, private_message},
    ticket::Ticket,
};
use crate::{
    account::Account,
    buttons, ids,
    origin::Origin,
    payload::{clip, silent},
    rest::Failure,
};

const LONGEST_TITLE: usize = 45;
const LONGEST_FORM_TEXT: usize = 2000;

const TEXT_INPUT: u8 = 4;
const LABEL: u8 = 18;
const PARAGRAPH_STYLE: u8 = 2;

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

impl Account {
    pub(super) fn read_press(&self, interaction: &Interaction, origin: &Origin<'_>, event: Event) -> Press {
        let component = Component::deserialize(&interaction.data).unwrap_or_default();
        let message_id = interaction.message.as_ref().map(|message| message.id.to_string()).unwrap_or_default();
        let is_form = interaction.kind == SUBMITTED;
        let mut ticket = Ticket::new(self, interaction);
        ticket.on_private_message = interaction.is_on_private_message(origin);
        Press {
            key: interaction.id.to_string(),
            event: Event { press: true, message_id, ..event },
            display_name: origin.display_name(),
            address: ids::address(origin.channel),
            text: is_form.then(|| component.text().unwrap_or_default().to_owned()),
            data: component.custom_id,
            takes_forms: !is_form,
            handle: ticket.write(),
        }
    }

    pub(crate) async fn answer_press(&self, press: &Press, reply: &PressReply) -> Result<(), Failure> {
        let ticket = Ticket::read(&press.handle)?;
        let body = match reply {
            PressReply::Note(note) => private_message(json!({"content": clip(note, LONGEST_NOTE)})),
            PressReply::Page { chunk, buttons } if ticket.on_private_message => {
                json!({"type": UPDATE_MESSAGE, "data": silent(buttons::under(&chunk.0, buttons))})
            }
            // A page is private, so it never takes the place of a message that others see.
            PressReply::Page { chunk, buttons } => private_message(buttons::under(&chunk.0, buttons)),
            PressReply::Form { title, data } => {
                let title = clip(title, LONGEST_TITLE);
                let input = json!({
                    "type": TEXT_INPUT, "custom_id": "text", "style": PARAGRAPH_STYLE, "max_length": LONGEST_FORM_TEXT,
                });
                let components = [json!({"type": LABEL, "label": title, "component": input})];
                json!({"type": SHOW_FORM, "data": {"custom_id": data, "title": title, "components": components}})
            }
        };
        self.rest.call_back(ticket.id, &ticket.token(), body).await
    }
}
