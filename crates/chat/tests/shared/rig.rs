//! What both adapters' tests stand on. Each names its own `BOT` and `adapter`.

use std::{
    collections::VecDeque,
    fmt::Debug,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
    time::Duration,
};

use postern_chat::{
    Adapter, Address, Bot, Connection, Delivery, Identity, Inspection, Message, Outgoing, PlatformError, SendError,
    Shard, Signal, State, Status, Update,
};
use postern_cluster::LocalCluster;
use postern_policy::Id;
use postern_sandbox::{BotSettings, Disruption, Effect, Entry, Event, Fault, Options, Sandbox, Target, World};
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::Value;

use crate::{BOT, adapter, log};

pub const ONLY_SHARD: Shard = Shard { index: 0, total: 1 };
const PATIENCE: Duration = Duration::from_secs(90);

/// A bot in a sandbox world. When it goes, it checks that every request matched the API's description,
/// and that the token reached no log, status or error.
pub struct Rig {
    pub world: World,
    pub bot: Arc<dyn Bot>,
    cluster: Arc<LocalCluster>,
    sandbox: Sandbox,
}

impl Rig {
    pub async fn start() -> Self {
        log::capture();
        let sandbox = Sandbox::start(Options::default()).await.unwrap();
        let (world, cluster) = (sandbox.world("ordinary-adapters"), Arc::new(LocalCluster::new()));
        Self { bot: handle(&sandbox, world.bot(BOT).unwrap(), &cluster), world, cluster, sandbox }
    }

    /// The same bot on another worker, which shares only the cluster.
    pub fn other_worker(&self) -> Arc<dyn Bot> {
        handle(&self.sandbox, self.world.bot(BOT).unwrap(), &self.cluster)
    }

    /// Another bot on the same platform and cluster.
    pub fn add_bot(&self, name: &str) -> Arc<dyn Bot> {
        let platform = self.world.bot(BOT).unwrap().platform;
        handle(&self.sandbox, self.world.add_bot(name, platform).unwrap(), &self.cluster)
    }

    pub async fn inspect(&self, token: &str) -> Result<Inspection, PlatformError> {
        logged(adapter(self.sandbox.origin(), self.cluster.clone()).unwrap().inspect(&token.into()).await)
    }

    pub fn token(&self) -> String {
        self.world.bot(BOT).unwrap().token
    }

    pub async fn connect(&self) -> Feed {
        let mut feed = Feed::new(&*self.bot, None);
        feed.status(State::Connected).await;
        feed
    }

    pub fn configure(&self, settings: BotSettings) {
        self.world.configure(BOT, settings).unwrap();
    }

    pub fn inject(&self, on: Target, effect: Effect, times: u32) {
        self.world.inject(Fault::new(on, effect).times(times)).unwrap();
    }

    pub fn disrupt(&self, disruption: Disruption) {
        self.world.disrupt(BOT, disruption).unwrap();
    }

    pub fn say(&self, person: &str, place: &str, text: &str) -> String {
        self.world.say(person, place, text).unwrap().id
    }

    pub fn address(&self, place: &str) -> Address {
        let place = self.world.place(place).unwrap();
        Address { place: place.address, topic: place.topic }
    }

    pub fn chat(&self, name: &str) -> Id {
        self.world.chat(name).unwrap().id.parse().unwrap()
    }

    pub fn channel(&self, place: &str) -> Id {
        self.world.place(place).unwrap().channel.unwrap().parse().unwrap()
    }

    pub fn person(&self, name: &str) -> Id {
        let person = self.world.person(name).unwrap();
        if BOT == "discord" { person.discord_id } else { person.telegram_id }.parse().unwrap()
    }

    pub fn outgoing(&self, place: &str, markdown: &str) -> Outgoing {
        outgoing(&*self.bot, self.address(place), markdown)
    }

    pub async fn send(&self, outgoing: &Outgoing) -> Result<(), SendError> {
        soon(self.bot.reserve(&outgoing.address)).await;
        logged(self.bot.send(outgoing).await)
    }

    /// Sends from a new worker each time, and checks that the only 429s were the injected ones.
    pub async fn weather_429s(&self, place: &str) {
        let texts = ["one", "two", "three", "four", "five", "six"];
        for text in texts {
            let outgoing = self.outgoing(place, text);
            loop {
                let bot = self.other_worker();
                bot.show_typing(&outgoing.address).await;
                soon(bot.reserve(&outgoing.address)).await;
                match bot.send(&outgoing).await {
                    Err(SendError::RateLimited) => {}
                    outcome => break outcome.unwrap(),
                }
            }
        }
        assert_eq!(self.written(place), texts);
        let refused = self.answered_with(429);
        let was_injected = |entry: &Entry| matches!(entry.event, Event::Request { injected: true, .. });
        assert!(!refused.is_empty() && refused.iter().all(was_injected), "{refused:?}");
    }

    /// What the bot has written there.
    pub fn written(&self, place: &str) -> Vec<String> {
        let lines = self.world.transcript(place).unwrap().messages;
        lines.into_iter().filter(|line| line.bot).map(|line| line.text).collect()
    }

    /// What only this person sees.
    pub fn whispered(&self, person: &str) -> Vec<String> {
        self.world.whispers(person).unwrap().into_iter().map(|line| line.text).collect()
    }

    pub fn entries(&self, wanted: impl Fn(&Event) -> bool) -> Vec<Entry> {
        self.world.record().into_iter().filter(|entry| wanted(&entry.event)).collect()
    }

    pub fn answered_with(&self, wanted: u16) -> Vec<Entry> {
        self.entries(|event| matches!(event, Event::Request { status, .. } if *status == wanted))
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(self.world.violations(), Vec::<String>::new());
            assert_eq!(log::line_with(self.token().rsplit([':', '.']).next().unwrap()), None);
        }
    }
}

fn logged<T: Debug>(outcome: T) -> T {
    tracing::info!(?outcome);
    outcome
}

fn handle(sandbox: &Sandbox, bot: postern_sandbox::Bot, cluster: &Arc<LocalCluster>) -> Arc<dyn Bot> {
    let identity = Identity { id: bot.id.parse().unwrap(), username: bot.username };
    adapter(sandbox.origin(), cluster.clone()).unwrap().bot(identity, bot.token.into())
}

/// The bot 42, `demo_bot`, at a server of the test's own.
pub fn bot_at(origin: &str) -> Arc<dyn Bot> {
    let id = if BOT == "discord" { Id::DiscordUser(42) } else { Id::TelegramUser(42) };
    let identity = Identity { id, username: "demo_bot".into() };
    adapter(origin, Arc::new(LocalCluster::new())).unwrap().bot(identity, "42:s3cret".into())
}

pub fn outgoing(bot: &dyn Bot, address: Address, markdown: &str) -> Outgoing {
    static NONCES: AtomicU32 = AtomicU32::new(0);
    let nonce = format!("n{}", NONCES.fetch_add(1, Ordering::Relaxed));
    Outgoing { address, chunk: bot.render(markdown).remove(0), reply_to: None, nonce, unsure_for: None }
}

/// `object` with these fields added or replaced.
pub fn with(mut object: Value, fields: &Value) -> Value {
    object.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    object
}

pub async fn soon<T>(task: impl Future<Output = T>) -> T {
    tokio::time::timeout(PATIENCE, task).await.expect("it took too long")
}

/// A connection, read as a worker reads it.
pub struct Feed {
    pub connection: Box<dyn Connection>,
    pub cursor: Option<String>,
    pub statuses: Vec<Status>,
    /// Signals other than batches and statuses.
    pub others: Vec<Signal>,
    updates: VecDeque<Update>,
}

impl Feed {
    pub fn new(bot: &dyn Bot, cursor: Option<String>) -> Self {
        Self::with(bot, ONLY_SHARD, Delivery::Pull, cursor)
    }

    pub fn with(bot: &dyn Bot, shard: Shard, delivery: Delivery, cursor: Option<String>) -> Self {
        let connection = bot.connect(shard, delivery, cursor.clone());
        Self { connection, cursor, statuses: Vec::new(), others: Vec::new(), updates: VecDeque::new() }
    }

    /// Reads signals until `found` finds something.
    pub async fn until<T>(&mut self, mut found: impl FnMut(&mut Self) -> Option<T>) -> T {
        soon(async {
            loop {
                if let Some(found) = found(self) {
                    return found;
                }
                match self.connection.next().await {
                    Signal::Batch(batch) => {
                        self.updates.extend(batch.updates);
                        self.cursor = Some(batch.cursor);
                    }
                    Signal::Status(status) => self.statuses.push(logged(status)),
                    other => self.others.push(other),
                }
            }
        })
        .await
    }

    pub async fn update(&mut self) -> Update {
        self.until(|feed| feed.updates.pop_front()).await
    }

    pub async fn message(&mut self) -> Message {
        loop {
            match self.update().await {
                Update::Message(message) => return *message,
                Update::Unreadable(kind) => panic!("a {kind} could not be read"),
                _ => {}
            }
        }
    }

    /// Waits for a status in this state, and gives the code of its finding.
    pub async fn status(&mut self, state: State) -> Option<String> {
        let known = self.statuses.len();
        let status = self.until(|feed| feed.statuses[known..].iter().find(|status| status.state == state).cloned());
        status.await.finding.map(|finding| finding.code)
    }
}

pub fn seeded() -> ProptestConfig {
    ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() }
}

/// Long, badly formed Markdown. Each `§` stands in text, where no rendering may lose it.
pub fn messy_markdown() -> impl Strategy<Value = String> {
    let long_word = "x".repeat(900);
    let atoms = [
        "§",
        "word§ ",
        " ",
        "\n",
        "\n\n",
        "**",
        "*",
        "_",
        "~~",
        "`",
        "``",
        " ``` \n",
        "\n```rust\n",
        "\n~~~\n",
        "\n````\n",
        "\n> ",
        "\n- ",
        "\n  1. ",
        "\n# ",
        "\n    ",
        "<b>",
        "&amp;",
        "\\",
        "😀",
        "語。",
        "\r\n",
        "\n---\n",
        "\n\n| a | b |\n|-|-|\n",
        "| § | c | § |\n",
        " [§](https://example.com/a_b) ",
        " [§](tg://user?id=1) ",
        " ![](https://example.com/i) ",
        "A sentence of some length, to fill the messages up. ",
        &long_word,
    ];
    let atoms: Vec<String> = atoms.map(str::to_owned).into();
    // What follows a fence on its line is the block's attributes, not text.
    let is_attribute =
        |before: &str| before.rsplit('\n').next().is_some_and(|line| line.contains("```") || line.contains("~~~"));
    prop::collection::vec(prop::sample::select(atoms), 0..400).prop_map(move |atoms| {
        atoms.into_iter().fold(String::new(), |text, atom| if is_attribute(&text) { text + "\n" } else { text } + &atom)
    })
}
