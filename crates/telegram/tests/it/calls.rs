//! A person who calls tools as a model would.

use postern_chat::{
    Address, Bot,
    kit::now_ms,
    tools::{Act, ActionError, Plan, Requester, Run, Tool},
};
use postern_policy::{Channel, Chat, Event, Id, Platform};
use postern_sandbox::Standing;
use serde_json::Value;

use crate::{BOT, rig::Rig};

pub struct Caller<'a> {
    bot: &'a dyn Bot,
    event: Event,
    address: Address,
}

impl<'a> Caller<'a> {
    pub fn new(bot: &'a dyn Bot, sender: Id, address: Address) -> Self {
        let mut event = Event::new("", sender);
        event.business = address.topic.as_ref().is_some_and(|topic| topic.starts_with("business:"));
        if address.place.starts_with('-') {
            let topic = address.topic.as_ref().map_or(1, |topic| topic.parse().unwrap());
            event.chat = Some(Chat::new(Id::TelegramChat(address.place.parse().unwrap())));
            event.channel = Some(Channel::new(Id::TelegramTopic(topic)));
        }
        Self { bot, event, address }
    }

    pub async fn plan(&self, tool: &str, arguments: &Value) -> Result<Plan, ActionError> {
        self.bot.plan(&act(tool, arguments), self.requester()).await
    }

    pub async fn perform(&self, tool: &str, arguments: &Value) -> Result<Value, ActionError> {
        self.bot.perform(&act(tool, arguments), self.requester(), &run()).await
    }

    /// Plans and performs, and expects both to succeed.
    pub async fn call(&self, tool: &str, arguments: &Value) -> Value {
        self.plan(tool, arguments).await.unwrap_or_else(|error| panic!("{tool} was not planned: {error}"));
        self.perform(tool, arguments).await.unwrap_or_else(|error| panic!("{tool} was not performed: {error}"))
    }

    pub async fn verify(&self, tool: &str, arguments: &Value) -> Option<bool> {
        self.bot.verify(&act(tool, arguments), self.requester(), &run()).await
    }

    /// `ok`, `forbidden` or `failed`.
    pub async fn verdict(&self, tool: &str, arguments: &Value) -> &'static str {
        match self.plan(tool, arguments).await {
            Ok(_) => "ok",
            Err(ActionError::Forbidden(_)) => "forbidden",
            Err(ActionError::Failed(_)) => "failed",
            Err(ActionError::Unknown(cause)) => panic!("a plan changes nothing: {cause}"),
        }
    }

    fn requester(&self) -> Requester<'_> {
        Requester { event: &self.event, address: &self.address }
    }
}

impl Rig {
    /// A world whose bot may do everything, so that only the requester's rights stand in the way.
    pub async fn with_admin_bot() -> Self {
        let rig = Self::start().await;
        for chat in ["group", "forum"] {
            rig.world.set_member(chat, BOT, Standing::Admin, "ada").unwrap();
        }
        rig
    }

    pub fn caller(&self, person: &str, place: &str) -> Caller<'_> {
        Caller::new(&*self.bot, self.person(person), self.address(place))
    }
}

fn act(tool: &str, arguments: &Value) -> Act {
    // Its list has every tool, also those that Telegram only plans or must refuse.
    Tool::on(Platform::Discord).find(|known| known.name == tool).unwrap().read(arguments).unwrap()
}

fn run() -> Run {
    let file = postern_chat::File { media_type: "text/plain".into(), bytes: b"notes".into() };
    Run { nonce: "run".into(), started_at: now_ms(), image: Some(file) }
}
