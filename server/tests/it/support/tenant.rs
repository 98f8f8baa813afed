use postern_api::{
    BotSettings, Client, DecisionFilter, Delivery, LoggedDecision, Paging, ProviderKind, ProviderSettings, TenantClient,
};
use postern_sandbox::World;
use postern_server::admin;
use postern_store::{accounts::Role, bots};
use secrecy::ExposeSecret;
use serde_json::{Value, json};

use super::{App, Caller, Reply, typed};

pub const OWNER: u64 = 7001;
pub const MEMBER: u64 = 7002;
pub const STRANGER: u64 = 7003;
pub const GROUP: i64 = -1_005_550_001;

pub const POLICY: &str = "\
# Who may talk to our bot.
version: 1
people:
  tg:user:7001: { tier: owner }   # that's me
  tg:user:7002: { tier: member }
agents:
  assistant: { model: main/scripted }
bots:
  telegram:
    platform: telegram
    agent: assistant
    dm: { agent: assistant, members: [listed, list:subscribers] }
    chats:
      tg:chat:-1005550001: { agent: assistant, members: listed }
";

pub struct Tenant<'a> {
    pub id: String,
    pub token: String,
    /// Both are the admin's.
    pub api: TenantClient,
    pub raw: Caller,
    pub world: World,
    app: &'a App,
}

impl<'a> Tenant<'a> {
    pub(super) async fn new(app: &'a App, name: &str) -> Self {
        let admin::CreatedTenant { tenant: id, token } = admin::create_tenant(app.store(), name).await.unwrap();
        let api = Client::with_token(&app.origin, &token).unwrap().tenant(&id);
        Self { raw: app.bearer(&token), world: app.sandbox.world(&format!("ordinary-{name}")), id, token, api, app }
    }

    /// Adds the provider `main`.
    pub async fn with_model(self) -> Self {
        self.api.put_provider("main", &self.provider()).await.unwrap();
        self
    }

    /// Also publishes [`POLICY`].
    pub async fn with_policy(self) -> Self {
        let tenant = self.with_model().await;
        tenant.api.put_policy(POLICY, Some(0), true).await.unwrap();
        tenant
    }

    /// Also connects the bot `telegram`, by webhook.
    pub async fn with_bot(self) -> Self {
        let settings = BotSettings { delivery: Some(Delivery::Webhook), ..self.settings("telegram") };
        self.api.put_bot("telegram", &settings).await.unwrap();
        self.with_policy().await
    }

    pub fn path(&self, rest: &str) -> String {
        format!("/api/v1/tenants/{}{rest}", self.id)
    }

    pub fn provider(&self) -> ProviderSettings {
        let base_url = format!("{}/v1", self.app.sandbox.origin());
        ProviderSettings { kind: ProviderKind::Openai, base_url, api_key: Some(self.world.api_key()) }
    }

    /// What connects the world's bot `discord` or `telegram`.
    pub fn settings(&self, bot: &str) -> BotSettings {
        typed(json!({ "platform": bot, "token": self.world.bot(bot).unwrap().token }))
    }

    /// A browser of the Telegram user with this number, who now has `role` here.
    pub async fn member(&self, number: u64, role: Role) -> Caller {
        let user = self.app.user(number, &format!("Person {number}")).await;
        self.app.store().set_role(&self.id, &user, role, &admin::command_line()).await.unwrap();
        self.app.browser(&user).await
    }

    pub async fn stored_bot(&self, name: &str) -> bots::Model {
        self.app.store().bot(&self.id, name).await.unwrap().unwrap()
    }

    /// The path and the secret that Telegram would be given.
    pub async fn webhook(&self) -> (String, String) {
        let bot = self.stored_bot("telegram").await;
        let secret = self.app.store().bot_webhook_secret(&bot).unwrap().unwrap();
        (format!("/webhooks/telegram/{}", bot.id), secret.expose_secret().to_owned())
    }

    /// Posts an update as Telegram does.
    pub async fn deliver(&self, update: Value) -> Reply {
        let ((path, secret), telegram) = (self.webhook().await, self.app.visitor());
        let request = telegram.request("POST", &path).header("x-telegram-bot-api-secret-token", secret);
        telegram.send(request.json(&update)).await
    }

    /// Delivers an update, and gives the decision on it.
    pub async fn decide(&self, update: Value) -> LoggedDecision {
        let before = self.decisions().await.len();
        self.deliver(update).await.expect(200);
        for _ in 0..600 {
            let mut decisions = self.decisions().await;
            if decisions.len() > before {
                return decisions.swap_remove(0);
            }
            tokio::time::sleep(std::time::Duration::from_millis(100)).await;
        }
        panic!("no decision was logged");
    }

    pub async fn decisions(&self) -> Vec<LoggedDecision> {
        self.app.gate.flush_log().await;
        self.api.decisions(&DecisionFilter::default(), &Paging::default()).await.unwrap().items
    }

    /// The audit log's actions, oldest first.
    pub async fn audited(&self) -> Vec<String> {
        self.api.audit(&Paging::default()).await.unwrap().items.into_iter().rev().map(|entry| entry.action).collect()
    }
}

/// Telegram's update for a private message.
pub fn dm(update_id: u32, from: u64, text: &str) -> Value {
    json!({ "update_id": update_id, "message": {
        "message_id": update_id, "date": 1_800_000_000, "text": text,
        "chat": { "id": from, "type": "private" },
        "from": { "id": from, "is_bot": false, "first_name": "Kim", "username": "kim" },
    }})
}

/// Telegram's update for the bot's becoming a `member` or an `administrator` of a group, or having `left`.
pub fn joined_group(chat: i64, title: &str, status: &str) -> Value {
    let bot = json!({ "id": 1, "is_bot": true, "first_name": "Bot" });
    json!({ "update_id": 1, "my_chat_member": {
        "date": 1_800_000_000, "chat": { "id": chat, "type": "supergroup", "title": title },
        "from": { "id": OWNER, "is_bot": false, "first_name": "Ada" },
        "old_chat_member": { "status": "left", "user": bot }, "new_chat_member": { "status": status, "user": bot },
    }})
}

/// The event of a message that mentions the bot in the group's topic `general`.
pub fn in_group(from: u64, text: &str) -> Value {
    json!({
        "bot": "telegram", "text": text, "mentions_bot": true,
        "sender": { "id": format!("tg:user:{from}"), "name": format!("user{from}") },
        "chat": { "id": format!("tg:chat:{GROUP}"), "name": "Club" }, "channel": { "id": "tg:topic:1", "name": "general" },
    })
}
