//! Slash commands and their autocompletes, and the first answer to each.

use std::{collections::BTreeMap, time::Duration};

use postern_chat::{Acknowledgement, Autocomplete, Extras, Handle, Message};
use postern_cluster::{Budget, Rate};
use postern_policy::{Event, Id};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{DEFER, EPHEMERAL, Interaction, SHOW_CHOICES, SHOW_MESSAGE, ticket::Ticket};
use crate::{
    account::Account,
    ids,
    menu::{ROLE_OPTION, USER_OPTION},
    origin::Origin,
    payload::{clip, merged, silent},
    rest::Failure,
};

const ALREADY_ANSWERED: u32 = 40060;
const MOST_CHOICES: usize = 25;
const LONGEST_CHOICE: usize = 100;
pub(super) const LONGEST_NOTE: usize = 2000;
const TOKEN_LIFETIME: Duration = Duration::from_secs(15 * 60);

#[derive(Deserialize)]
struct Command {
    name: String,
    options: Option<Vec<Argument>>,
}

#[derive(Deserialize)]
struct Argument {
    name: String,
    #[serde(default, rename = "type")]
    kind: u8,
    #[serde(default)]
    value: Value,
    #[serde(default)]
    focused: bool,
}

impl Argument {
    fn text(&self) -> String {
        let text = match &self.value {
            Value::String(text) => text.clone(),
            Value::Null => String::new(),
            other => other.to_string(),
        };
        match (self.kind, text.parse()) {
            (USER_OPTION, Ok(id)) => Id::DiscordUser(id).to_string(),
            (ROLE_OPTION, Ok(id)) => Id::DiscordRole(id).to_string(),
            _ => text,
        }
    }
}

impl Account {
    pub(super) fn read_command(&self, interaction: &Interaction, origin: &Origin<'_>, event: Event) -> Option<Message> {
        let Command { name, options } = Command::deserialize(&interaction.data).ok()?;
        let mut arguments: BTreeMap<_, _> = options.iter().flatten().map(|it| (it.name.clone(), it.text())).collect();
        let body = arguments.remove("text").unwrap_or_default();
        Some(Message {
            key: format!("{}:{}", self.id, interaction.id),
            event: Event { command: Some(name), text: body.clone(), ..event },
            display_name: origin.display_name(),
            body,
            address: ids::address(origin.channel),
            reply_to: None,
            attachments: Vec::new(),
            extras: Extras { handle: Some(Ticket::new(self, interaction).handle()), arguments, ..Extras::default() },
        })
    }

    pub(super) fn read_autocomplete(&self, interaction: &Interaction, event: Event) -> Option<Autocomplete> {
        let Command { name, options } = Command::deserialize(&interaction.data).ok()?;
        let focused = options?.into_iter().find(|option| option.focused)?;
        Some(Autocomplete {
            event: Event { command: Some(name), ..event },
            typed: focused.text(),
            option: focused.name,
            handle: Ticket::new(self, interaction).handle(),
        })
    }

    pub(crate) async fn acknowledge(&self, handle: &Handle, answer: &Acknowledgement) -> Result<(), Failure> {
        let ticket = Ticket::of(handle)?;
        let body = match answer {
            Acknowledgement::Later { private: true } => json!({"type": DEFER, "data": {"flags": EPHEMERAL}}),
            Acknowledgement::Later { private: false } => json!({"type": DEFER}),
            Acknowledgement::Note(note) => private_message(json!({"content": clip(note, LONGEST_NOTE)})),
            Acknowledgement::Choices(choices) => json!({"type": SHOW_CHOICES, "data": {"choices": fitting(choices)}}),
        };
        match self.rest.call_back(ticket.id, &ticket.token(), body).await {
            Err(Failure::Refused { code: ALREADY_ANSWERED, .. }) => return Ok(()),
            outcome => outcome?,
        }
        if *answer == (Acknowledgement::Later { private: true }) {
            self.rest.limiter.cluster().pause(&self.private_deferral(&ticket).key, TOKEN_LIFETIME).await;
        }
        Ok(())
    }

    /// Closed, for every worker, if the command was deferred privately.
    pub(super) fn private_deferral(&self, ticket: &Ticket) -> Budget {
        self.rest.limiter.budget(&format!("private:{}", ticket.id), Rate::Reported)
    }
}

/// An answer that only the sender sees.
pub(super) fn private_message(fields: Value) -> Value {
    json!({"type": SHOW_MESSAGE, "data": silent(merged([fields, json!({"flags": EPHEMERAL})]))})
}

/// One choice that does not fit would cost them all, and a value that was cut would mean something else.
fn fitting(choices: &[(String, String)]) -> Vec<Value> {
    let whole = choices.iter().filter(|(label, value)| !label.is_empty() && value.chars().count() <= LONGEST_CHOICE);
    whole
        .take(MOST_CHOICES)
        .map(|(label, value)| json!({"name": clip(label, LONGEST_CHOICE), "value": value}))
        .collect()
}
