//! A tenant, and the made-up world that its bots are in.

use std::sync::Arc;

use postern_api::{
    Bot, BotSettings, Client, DecisionFilter, Incident, LoggedDecision, Paging, ProviderKind, ProviderSettings,
    TenantClient,
};
use postern_sandbox::{Event, World};

use super::{Process, Site, readout::Readout, until};

/// The bots' names, in the world and in the policy, which are also those of their platforms.
pub const BOTS: [&str; 2] = ["discord", "telegram"];

pub struct Tenant {
    pub id: String,
    pub api: TenantClient,
    pub world: World,
    pub token: String,
    readout: Readout,
}

impl Tenant {
    pub(super) async fn new(id: String, token: String, world: World, server: &Process, site: &Site) -> Self {
        let api = Client::with_token(&server.origin, &token).unwrap().tenant(&id);
        let base_url = format!("{}/v1", site.sandbox.origin());
        let provider = ProviderSettings { kind: ProviderKind::Openai, base_url, api_key: Some(world.api_key()) };
        api.put_provider("main", &provider).await.unwrap();
        let (server, file) = (Arc::downgrade(&server.origin), site.home.path().join(format!("readout-{id}.log")));
        let readout = Readout { server, tenant: id.clone(), token: token.clone(), file };
        Self { id, api, world, token, readout }
    }

    /// Calls this server from now on.
    pub fn turn_to(&mut self, server: &Process) {
        self.api = Client::with_token(&server.origin, &self.token).unwrap().tenant(&self.id);
        self.readout.server = Arc::downgrade(&server.origin);
    }

    /// Ada owns the bots. Ben is a member, in DMs, in the guild's `general` and in `group`. Others are strangers.
    pub fn policy(&self) -> String {
        let [ada, ben] = ["ada", "ben"].map(|name| self.world.person(name).unwrap());
        let [guild, group] = ["guild", "group"].map(|name| self.world.chat(name).unwrap().id);
        let general = self.world.place("general").unwrap().channel.unwrap();
        format!(
            "version: 1
people:
  {}: {{ tier: owner }}
  {}: {{ tier: owner }}
  {}: {{ tier: member }}
  {}: {{ tier: member }}
agents:
  assistant: {{ model: main/scripted, fallback: main/scripted-fallback }}
default: {{ limit: {{ turns_per_hour: 0 }} }}
dm: {{ agent: assistant, members: listed }}
bots:
  discord:
    platform: discord
    agent: assistant
    chats:
      {guild}:
        agent: assistant
        members: listed
        channels:
          {general}: {{}}
  telegram:
    platform: telegram
    unknown_chats: ignore
    agent: assistant
    chats:
      {group}: {{ agent: assistant, members: listed }}
",
            ada.discord_id, ada.telegram_id, ben.discord_id, ben.telegram_id
        )
    }

    /// Publishes [`Self::policy`], and connects both bots.
    pub async fn ready(self) -> Self {
        self.publish(&self.policy()).await;
        for bot in BOTS {
            self.connect(bot).await;
        }
        self
    }

    /// Publishes a policy, and waits until every bot has it in force.
    pub async fn publish(&self, policy: &str) -> i64 {
        let base = self.api.policy().await.unwrap().revision;
        let revision = self.api.put_policy(policy, Some(base), true).await.unwrap().revision;
        until(async || self.api.bots().await.unwrap(), |bots| bots.iter().all(|bot| bot.revision == revision)).await;
        revision
    }

    /// What connects the world's bot of this name.
    pub fn settings(&self, bot: &str) -> BotSettings {
        let bot = self.world.bot(bot).unwrap();
        let platform = serde_json::from_value(serde_json::json!(bot.platform)).unwrap();
        BotSettings { platform, token: bot.token, delivery: None }
    }

    pub async fn connect(&self, bot: &str) {
        self.api.put_bot(bot, &self.settings(bot)).await.unwrap();
        self.status(bot, "connected").await;
        self.world.connected(bot).await.unwrap();
    }

    /// Waits for a bot to have this status.
    pub async fn status(&self, bot: &str, status: &str) -> Bot {
        until(async || self.api.bot(bot).await.unwrap(), |bot| bot.status == status).await
    }

    /// What the bots have written in a place.
    pub fn replies(&self, place: &str) -> Vec<String> {
        let messages = self.world.transcript(place).unwrap().messages.into_iter().filter(|line| line.bot);
        messages.map(|line| line.spans.into_iter().map(|span| span.text).collect()).collect()
    }

    /// Waits for a reply that holds `text`.
    pub async fn reply_with(&self, place: &str, text: &str) -> String {
        let found = |replies: &Vec<String>| replies.iter().find(|reply| reply.contains(text)).cloned();
        found(&until(async || self.replies(place), |replies| found(replies).is_some()).await).unwrap()
    }

    /// Says something, and gives the next reply in that place.
    pub async fn ask(&self, person: &str, place: &str, text: &str) -> String {
        let before = self.replies(place).len();
        self.world.say(person, place, text).unwrap();
        until(async || self.replies(place), |replies| replies.len() > before).await.swap_remove(before)
    }

    /// Says something, and gives what the log has on it.
    pub async fn decision_on(&self, person: &str, place: &str, text: &str) -> LoggedDecision {
        // The record of a press may be written after its answer was seen.
        let on_messages =
            async || self.decisions().await.into_iter().filter(|decision| !decision.press).collect::<Vec<_>>();
        let before = on_messages().await.len();
        self.world.say(person, place, text).unwrap();
        until(on_messages, |decisions| decisions.len() > before).await.swap_remove(0)
    }

    pub async fn decisions(&self) -> Vec<LoggedDecision> {
        let paging = Paging { cursor: None, limit: Some(500) };
        self.api.decisions(&DecisionFilter::default(), &paging).await.unwrap().items
    }

    pub async fn incident(&self, kind: &str) -> Incident {
        let find = async || self.api.incidents().await.unwrap().into_iter().find(|incident| incident.kind == kind);
        until(find, Option::is_some).await.unwrap()
    }

    /// How many of the record's events are `wanted`.
    pub fn count(&self, wanted: impl Fn(&Event) -> bool) -> usize {
        self.world.record().iter().filter(|entry| wanted(&entry.event)).count()
    }

    pub fn identifies(&self) -> usize {
        self.count(|event| matches!(event, Event::Identify { .. }))
    }

    /// How often the model was asked something that ends with `text`.
    pub fn turns_on(&self, text: &str) -> usize {
        let ends_so = |messages: &[postern_sandbox::Turn]| messages.last().is_some_and(|turn| turn.text.contains(text));
        self.count(|event| matches!(event, Event::Model { messages, .. } if ends_so(messages)))
    }
}
