//! The application's slash commands.

use postern_chat::{MenuItem, MenuOption, OptionKind};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    account::Account,
    rest::{Failure, Request, unless_refused},
    wire::Application,
};

const SLASH_COMMAND: u8 = 1;
/// What starts an application's Activity. Discord refuses an overwrite that leaves it out.
const ENTRY_POINT: u8 = 4;

const TEXT_OPTION: u8 = 3;
const FLAG_OPTION: u8 = 5;
pub(crate) const USER_OPTION: u8 = 6;
pub(crate) const ROLE_OPTION: u8 = 8;

const IN_GUILD: u8 = 0;
const IN_BOT_DM: u8 = 1;
const INSTALLED_IN_GUILD: u8 = 0;

/// What Postern sets of a command. Discord adds fields, and leaves out those that are false or empty.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Command {
    #[serde(rename = "type")]
    kind: u8,
    name: String,
    description: String,
    options: Vec<Parameter>,
    contexts: Vec<u8>,
    integration_types: Vec<u8>,
    /// Never set: the policy alone says who may run a command.
    default_member_permissions: Option<String>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Parameter {
    #[serde(rename = "type")]
    kind: u8,
    name: String,
    description: String,
    required: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    autocomplete: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    choices: Vec<Choice>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Choice {
    name: String,
    value: String,
}

impl Account {
    /// Discord limits how many commands are made in a day, so a menu that is already there is left alone.
    pub(crate) async fn set_menu(&self, items: &[MenuItem]) -> Result<(), Failure> {
        let application = unless_refused(self.rest.get::<Application>("applications/@me").await)?;
        let application = application.and_then(|it| it.id).unwrap_or_else(|| self.usual_application());
        let path = format!("applications/{application}/commands");
        let registered: Vec<Value> = self.rest.get(path.clone()).await?;
        let (mut menu, ours): (Vec<_>, Vec<_>) =
            registered.into_iter().partition(|command| command.get("type").is_some_and(|kind| kind == ENTRY_POINT));

        let wanted: Vec<Command> = items.iter().map(command).collect();
        let is_wanted = |command| Command::deserialize(command).is_ok_and(|command| wanted.contains(&command));
        if ours.len() == wanted.len() && ours.iter().all(is_wanted) {
            return Ok(());
        }
        menu.extend(wanted.iter().map(|command| json!(command)));
        self.rest.make(&Request::put(path).json(menu.into())).await
    }
}

fn command(item: &MenuItem) -> Command {
    Command {
        kind: SLASH_COMMAND,
        name: item.name.to_owned(),
        description: item.description.to_owned(),
        options: item.options.iter().map(parameter).collect(),
        contexts: vec![IN_GUILD, IN_BOT_DM],
        integration_types: vec![INSTALLED_IN_GUILD],
        default_member_permissions: None,
    }
}

fn parameter(option: &MenuOption) -> Parameter {
    let (kind, choices): (_, &[&str]) = match option.kind {
        OptionKind::Text | OptionKind::Suggested => (TEXT_OPTION, &[]),
        OptionKind::OneOf(choices) => (TEXT_OPTION, choices),
        OptionKind::Flag => (FLAG_OPTION, &[]),
        OptionKind::User => (USER_OPTION, &[]),
        OptionKind::Role => (ROLE_OPTION, &[]),
    };
    Parameter {
        kind,
        name: option.name.to_owned(),
        description: option.description.to_owned(),
        required: option.required,
        autocomplete: option.kind == OptionKind::Suggested,
        choices: choices.iter().map(|&choice| Choice { name: choice.to_owned(), value: choice.to_owned() }).collect(),
    }
}
