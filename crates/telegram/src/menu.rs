//! The menus of commands. They only suggest: anyone can type any command.

use postern_chat::{MenuItem, MenuScope, PlatformError, kit::acquire};
use postern_policy::Id;
use serde::{Deserialize, Serialize, de::IgnoredAny};
use serde_json::{Value, json};

use crate::{account::Account, method::Call};

#[derive(PartialEq, Serialize, Deserialize)]
struct Command {
    command: String,
    description: String,
}

impl Account {
    pub(crate) async fn set_menu(&self, scope: MenuScope, items: &[MenuItem]) -> Result<(), PlatformError> {
        let scope = written(scope).ok_or_else(|| PlatformError::Refused("Telegram has no such menu".into()))?;
        let call = |method| Call::new(method).with("scope", scope.clone());
        let command = |item: &MenuItem| Command { command: item.name.into(), description: item.description.into() };
        let wanted: Vec<_> = items.iter().map(command).collect();

        acquire(self.api.cluster(), &[self.budgets.menus()]).await;
        if self.call::<_, Vec<Command>>("menus", &call("getMyCommands")).await? == wanted {
            return Ok(());
        }
        let change = if wanted.is_empty() {
            call("deleteMyCommands")
        } else {
            call("setMyCommands").with("commands", json!(wanted))
        };
        Ok(self.call("menus", &change).await.map(|IgnoredAny| ())?)
    }
}

fn written(scope: MenuScope) -> Option<Value> {
    Some(match scope {
        MenuScope::Dms => json!({"type": "all_private_chats"}),
        MenuScope::Groups => json!({"type": "all_group_chats"}),
        MenuScope::Chat(Id::TelegramChat(chat)) => json!({"type": "chat", "chat_id": chat}),
        MenuScope::Chat(Id::TelegramUser(user)) => json!({"type": "chat", "chat_id": user}),
        MenuScope::Member { chat: Id::TelegramChat(chat), person: Id::TelegramUser(user) } => {
            json!({"type": "chat_member", "chat_id": chat, "user_id": user})
        }
        _ => return None,
    })
}
