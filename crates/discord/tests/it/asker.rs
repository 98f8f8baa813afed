//! Calling tools as one of the sandbox's people.

use std::sync::atomic::{AtomicU32, Ordering};

use postern_chat::{
    Address, File,
    kit::now_ms,
    tools::{Act, ActionError, Plan, Requester, Run, Tool},
};
use postern_policy::{Chat, Event, Id, Platform};
use postern_sandbox::Event as Recorded;
use serde_json::Value;

use crate::rig::Rig;

pub const VIEW: u64 = 1 << 10;
pub const SEND: u64 = 1 << 11;
pub const HISTORY: u64 = 1 << 16;
pub const PNG: &[u8] = b"\x89PNG\r\n\x1a\n";

pub struct Asker<'a> {
    rig: &'a Rig,
    event: Event,
    address: Address,
}

impl Rig {
    pub fn asker(&self, person: &str, place: &str) -> Asker<'_> {
        let mut event = Event::new("", self.person(person));
        event.sender.name = person.into();
        event.chat = self.world.place(place).unwrap().chat.map(|chat| Chat::new(chat.parse().unwrap()));
        Asker { rig: self, event, address: self.address(place) }
    }

    /// The id of `#place`, `@person`, `&role` or `$guild`.
    pub fn id(&self, name: &str) -> Option<Id> {
        let id = match name.split_at_checked(1)? {
            ("#", place) => format!("discord:channel:{}", self.world.place(place).ok()?.address),
            ("@", person) => self.world.person(person).ok()?.discord_id,
            ("&", "everyone") => self.world.chat("guild").ok()?.id.replace("guild", "role"),
            ("&", role) => self.world.chat("guild").ok()?.roles.into_iter().find(|it| it.name == role)?.id,
            ("$", chat) => self.world.chat(chat).ok()?.id,
            _ => return None,
        };
        id.parse().ok()
    }

    /// Puts [ids](Self::id) in place of names.
    pub fn with_ids(&self, value: Value) -> Value {
        match value {
            Value::String(text) => self.id(&text).map_or(text, |id| id.to_string()).into(),
            Value::Array(items) => items.into_iter().map(|item| self.with_ids(item)).collect(),
            Value::Object(fields) => fields.into_iter().map(|(name, field)| (name, self.with_ids(field))).collect(),
            other => other,
        }
    }

    /// How many changes the bot has made.
    pub fn changes(&self) -> usize {
        let is_change =
            |event: &_| matches!(event, Recorded::Acted { .. } | Recorded::Stored { .. } | Recorded::Edited { .. });
        self.entries(is_change).len()
    }
}

impl Asker<'_> {
    pub async fn plan(&self, tool: &str, arguments: Value) -> Result<Plan, ActionError> {
        self.rig.bot.plan(&self.act(tool, arguments), self.requester()).await
    }

    pub async fn perform(&self, tool: &str, arguments: Value, run: &Run) -> Result<Value, ActionError> {
        self.rig.bot.perform(&self.act(tool, arguments), self.requester(), run).await
    }

    pub async fn verify(&self, tool: &str, arguments: Value, run: &Run) -> Option<bool> {
        self.rig.bot.verify(&self.act(tool, arguments), self.requester(), run).await
    }

    /// Plans and performs a call that must succeed.
    pub async fn call(&self, tool: &str, arguments: Value) -> Value {
        let changes = self.rig.changes();
        self.plan(tool, arguments.clone()).await.unwrap_or_else(|error| panic!("{tool}: {error}"));
        assert_eq!(self.rig.changes(), changes, "planning {tool} changed something");
        self.perform(tool, arguments, &run()).await.unwrap_or_else(|error| panic!("{tool}: {error}"))
    }

    /// Why a call can be neither planned nor performed.
    pub async fn refusal(&self, tool: &str, arguments: Value) -> ActionError {
        let changes = self.rig.changes();
        let error = self.plan(tool, arguments.clone()).await.expect_err(&format!("{tool} {arguments}"));
        assert_eq!(self.perform(tool, arguments, &run()).await.as_ref(), Err(&error));
        assert_eq!(self.rig.changes(), changes);
        error
    }

    pub async fn is_forbidden(&self, tool: &str, arguments: Value, cause: &str) {
        let error = self.refusal(tool, arguments).await;
        assert!(matches!(&error, ActionError::Forbidden(why) if why.contains(cause)), "{tool}: {error:?}");
    }

    pub async fn fails(&self, tool: &str, arguments: Value, cause: &str) {
        let error = self.refusal(tool, arguments).await;
        assert!(matches!(&error, ActionError::Failed(why) if why.contains(cause)), "{tool}: {error:?}");
    }

    /// One field of each entry in a tool's list.
    pub async fn list(&self, tool: &str, arguments: Value, field: &str) -> Vec<String> {
        let result = self.call(tool, arguments).await;
        let entries = result.as_object().unwrap().values().find_map(Value::as_array).unwrap();
        entries.iter().map(|entry| entry[field].as_str().unwrap().to_owned()).collect()
    }

    fn act(&self, tool: &str, arguments: Value) -> Act {
        Tool::on(Platform::Discord).find(|it| it.name == tool).unwrap().read(&self.rig.with_ids(arguments)).unwrap()
    }

    fn requester(&self) -> Requester<'_> {
        Requester { event: &self.event, address: &self.address }
    }
}

pub fn run() -> Run {
    static RUNS: AtomicU32 = AtomicU32::new(0);
    Run {
        nonce: format!("r{}", RUNS.fetch_add(1, Ordering::Relaxed)),
        started_at: now_ms(),
        image: Some(File { media_type: "image/png".into(), bytes: PNG.into() }),
    }
}
