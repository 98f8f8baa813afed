//! A sandbox with one world, and plain HTTP calls to it.

use std::time::Duration;

use postern_sandbox::{BotSettings, Effect, Event, Fault, Options, Sandbox, Target, World};
use reqwest::{Client, Method, RequestBuilder, header::HeaderMap, redirect::Policy};
use serde_json::{Value, json};

pub const KEY: &str = "ordinary-tests";
pub const PATIENCE: Duration = Duration::from_secs(90);

pub struct Rig {
    pub world: World,
    pub http: Client,
    pub sandbox: Sandbox,
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
    /// Null unless the text is JSON.
    pub body: Value,
}

impl Answer {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(|value| value.to_str().unwrap())
    }

    /// The status and Discord's error code.
    pub fn code(&self) -> (u16, u64) {
        (self.status, self.body["code"].as_u64().unwrap_or_default())
    }

    /// Telegram's description of an error.
    pub fn description(&self) -> &str {
        self.body["description"].as_str().unwrap_or_default()
    }

    #[track_caller]
    pub fn ok(self) -> Value {
        assert!((200..300).contains(&self.status), "{self:?}");
        self.body
    }

    #[track_caller]
    pub fn result(self) -> Value {
        self.ok()["result"].take()
    }
}

pub async fn try_send(request: RequestBuilder) -> reqwest::Result<Answer> {
    let response = request.send().await?;
    let (status, headers) = (response.status().as_u16(), response.headers().clone());
    let text = response.text().await?;
    Ok(Answer { status, headers, body: serde_json::from_str(&text).unwrap_or_default(), text })
}

pub async fn send(request: RequestBuilder) -> Answer {
    try_send(request).await.unwrap()
}

pub async fn soon<T>(task: impl Future<Output = T>) -> T {
    tokio::time::timeout(PATIENCE, task).await.expect("it took too long")
}

/// Repeats a call until it fails. How many fit under a rate limit depends on the machine's speed.
pub async fn until_refused(call: impl AsyncFn() -> Answer) -> (Vec<Answer>, Answer) {
    let mut taken = Vec::new();
    soon(async {
        loop {
            match call().await {
                answer if answer.status < 300 => taken.push(answer),
                refusal => return (taken, refusal),
            }
        }
    })
    .await
}

/// The number at the end of an id such as `discord:user:1`.
pub fn bare(id: &str) -> String {
    id.rsplit(':').next().unwrap().to_owned()
}

pub fn number(id: &str) -> i64 {
    bare(id).parse().unwrap()
}

/// What lies at a JSON pointer in each item of a list.
pub fn each(list: &Value, pointer: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item.pointer(pointer).cloned().unwrap_or_default()).collect()
}

/// `base` with the fields of `more`.
pub fn with(mut base: Value, more: Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

impl Rig {
    pub async fn start() -> Self {
        Self::with(Options::default()).await
    }

    /// For floods, which validation would only slow down.
    pub async fn unchecked() -> Self {
        Self::with(Options { specs: None, ..Options::default() }).await
    }

    pub async fn with(options: Options) -> Self {
        let sandbox = Sandbox::start(options).await.unwrap();
        let http = Client::builder().no_proxy().redirect(Policy::none()).timeout(PATIENCE).build().unwrap();
        Self { world: sandbox.world(KEY), http, sandbox }
    }

    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.sandbox.origin())
    }

    pub fn token(&self, bot: &str) -> String {
        self.world.bot(bot).unwrap().token
    }

    pub fn address(&self, place: &str) -> String {
        self.world.place(place).unwrap().address
    }

    pub fn say(&self, person: &str, place: &str, text: &str) -> String {
        self.world.say(person, place, text).unwrap().id
    }

    pub fn configure(&self, bot: &str, settings: Value) {
        self.world.configure(bot, serde_json::from_value::<BotSettings>(settings).unwrap()).unwrap();
    }

    pub fn inject_once(&self, on: Target, effect: Effect) {
        self.world.inject(Fault::new(on, effect).times(1)).unwrap();
    }

    pub fn written(&self, place: &str) -> Vec<String> {
        self.world.transcript(place).unwrap().messages.into_iter().map(|line| line.text).collect()
    }

    /// Whom the bots' latest message notified.
    pub fn pinged(&self) -> Vec<String> {
        let stored = self.world.record().into_iter().rev().find_map(|entry| match entry.event {
            Event::Stored { pinged, .. } => Some(pinged),
            _ => None,
        });
        stored.unwrap()
    }

    /// The fields of the record's events of one kind.
    pub fn noted(&self, kind: &str) -> Value {
        let events = self.world.record().into_iter().map(|entry| json!(entry.event));
        events.filter_map(|mut event| (event.as_object_mut()?.remove("kind")? == kind).then_some(event)).collect()
    }

    pub fn role(&self, name: &str) -> String {
        bare(&self.world.chat("guild").unwrap().roles.iter().find(|role| role.name == name).unwrap().id)
    }

    pub fn message_path(&self, place: &str, id: &str) -> String {
        format!("channels/{}/messages/{id}", self.address(place))
    }

    /// For a test that sent malformed requests on purpose. The sandbox's replies must still be well-formed.
    pub fn excuse_requests(&self) {
        let mut violations = self.world.take_violations();
        violations.retain(|violation| violation.contains(", reply") && violation.contains(" at `"));
        assert_eq!(violations, Vec::<String>::new());
    }

    pub fn discord_as(&self, token: &str, method: Method, path: &str) -> RequestBuilder {
        let request = self.http.request(method, self.url(&format!("/api/v10/{path}")));
        request.header("Authorization", format!("Bot {token}")).header("User-Agent", "DiscordBot (tests, 1)")
    }

    pub fn discord(&self, method: Method, path: &str) -> RequestBuilder {
        self.discord_as(&self.token("discord"), method, path)
    }

    pub async fn get(&self, path: &str) -> Answer {
        send(self.discord(Method::GET, path)).await
    }

    /// A null body is sent as none.
    pub async fn ask(&self, method: Method, path: &str, body: Value) -> Answer {
        let request = self.discord(method, path);
        send(if body.is_null() { request } else { request.json(&body) }).await
    }

    pub fn posting(&self, place: &str, body: Value) -> RequestBuilder {
        self.discord(Method::POST, &format!("channels/{}/messages", self.address(place))).json(&body)
    }

    /// Writes on Discord. It sits out the channel's rate limit, and no other.
    pub async fn post(&self, place: &str, body: Value) -> Answer {
        let answer = send(self.posting(place, body)).await;
        if answer.header("x-ratelimit-remaining") == Some("0") {
            let seconds: f64 = answer.header("x-ratelimit-reset-after").unwrap().parse().unwrap();
            tokio::time::sleep(Duration::from_secs_f64(seconds + 0.01)).await;
        }
        answer
    }

    pub fn telegram_as(&self, token: &str, method: &str, parameters: Value) -> RequestBuilder {
        self.http.post(self.url(&format!("/bot{token}/{method}"))).json(&parameters)
    }

    pub async fn call(&self, method: &str, parameters: Value) -> Answer {
        send(self.telegram_as(&self.token("telegram"), method, parameters)).await
    }

    pub async fn call_in(&self, place: &str, method: &str, parameters: Value) -> Answer {
        self.call(method, with(json!({"chat_id": number(&self.address(place))}), parameters)).await
    }

    /// Writes on Telegram.
    pub async fn tell(&self, place: &str, message: Value) -> Answer {
        self.call_in(place, "sendMessage", message).await
    }

    /// Takes and confirms the Telegram bot's updates.
    pub async fn updates(&self) -> Value {
        let updates = self.call("getUpdates", json!({})).await.result();
        if let Some(last) = updates.as_array().unwrap().last() {
            self.call("getUpdates", json!({"offset": last["update_id"].as_i64().unwrap() + 1})).await.result();
        }
        updates
    }

    pub fn control(&self, method: Method, key: &str, path: &str) -> RequestBuilder {
        self.http.request(method, self.url(&format!("/control/worlds/{key}{path}")))
    }
}
