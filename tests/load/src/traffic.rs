//! People who write to Telegram bots. It knows no gateway, so it drives any.

use std::{collections::HashMap, sync::Arc, time::Duration};

use anyhow::{Context, Result};
use futures_util::future::try_join_all;
use parking_lot::Mutex;
use postern_sandbox::{Entry, Event, Sandbox, Script, World};
use tokio::{
    sync::oneshot,
    task::JoinHandle,
    time::{Instant, sleep, sleep_until, timeout},
};

use crate::process::Process;

/// Telegram lets a bot write to a chat once a second, and to thirty in all.
pub const FASTEST: Duration = Duration::from_millis(1100);
pub const CHATS_PER_BOT: usize = 20;
const PATIENCE: Duration = Duration::from_secs(120);
const TEXT: &str = "Could you tell me when the next meeting takes place?";

/// One bot in a world of its own, and the people who write to it.
pub struct Crowd {
    pub world: World,
    waiting: Arc<Mutex<HashMap<String, oneshot::Sender<Instant>>>>,
    listener: JoinHandle<()>,
}

/// What a stretch of traffic took.
pub struct Outcome {
    /// From each message to its answer, shortest first.
    waits: Vec<Duration>,
    elapsed: Duration,
    cpu: Duration,
}

impl Crowd {
    pub fn several(sandbox: &Sandbox, name: &str, count: usize) -> Result<Vec<Self>> {
        (0..count).map(|number| Self::new(sandbox.world(&format!("ordinary-{name}{number}")))).collect()
    }

    fn new(world: World) -> Result<Self> {
        world.keep(1000);
        world.script(Script { reply: Some("It is on Monday, at noon.".to_owned()), ..Script::default() });
        (0..CHATS_PER_BOT).try_for_each(|person| world.add_person(&format!("p{person}"), true).map(drop))?;
        let waiting = Arc::<Mutex<HashMap<String, oneshot::Sender<Instant>>>>::default();
        let (heard, told, mut last) = (world.clone(), Arc::clone(&waiting), 0);
        let mut hear = move |entry: &Entry| {
            if let (Event::Stored { place, .. }, true) = (&entry.event, entry.seq > last) {
                told.lock().remove(place).map(|waiter| waiter.send(Instant::now()));
            }
            last = last.max(entry.seq);
            false
        };
        let listener = tokio::spawn(async move { while heard.wait_for(&mut hear).await.is_err() {} });
        Ok(Self { world, waiting, listener })
    }

    /// From a person's DM to its answer.
    async fn ask(&self, person: usize) -> Result<Duration> {
        let (place, (waiter, answer)) = (format!("telegram-dm-p{person}"), oneshot::channel());
        self.waiting.lock().insert(place.clone(), waiter);
        let asked = Instant::now();
        self.world.say(&format!("p{person}"), &place, TEXT)?;
        Ok(timeout(PATIENCE, answer).await.context("a message got no answer")?? - asked)
    }
}

impl Drop for Crowd {
    fn drop(&mut self) {
        self.listener.abort();
    }
}

impl Outcome {
    pub fn count(&self) -> usize {
        self.waits.len()
    }

    pub fn wait_ms(&self, percentile: usize) -> f64 {
        self.waits.get(self.count() * percentile / 100).map_or(f64::NAN, |wait| wait.as_secs_f64() * 1e3)
    }

    pub fn per_second(&self) -> f64 {
        self.count() as f64 / self.elapsed.as_secs_f64()
    }

    pub fn cpu_ms(&self) -> f64 {
        self.cpu.as_secs_f64() * 1e3 / self.count() as f64
    }
}

/// Every chat writes `rounds` times: when it has its answer, and at most once in `gap`.
pub async fn converse(gateway: &Process, crowds: &[Crowd], rounds: u32, gap: Duration) -> Result<Outcome> {
    let (started, cpu, chats) = (Instant::now(), gateway.cpu(), crowds.len() * CHATS_PER_BOT);
    let people = (0..CHATS_PER_BOT).flat_map(|person| crowds.iter().map(move |crowd| (crowd, person)));
    let talks = people.enumerate().map(async |(index, (crowd, person))| {
        let (mut due, mut waits) = (started + gap.mul_f64(index as f64 / chats as f64), Vec::new());
        for _ in 0..rounds {
            sleep_until(due).await;
            due = Instant::now() + gap;
            waits.push(crowd.ask(person).await?);
        }
        anyhow::Ok(waits)
    });
    let mut waits = try_join_all(talks).await?.concat();
    waits.sort();
    Ok(Outcome { waits, elapsed: started.elapsed(), cpu: gateway.cpu() - cpu })
}

/// Messages that each find the gateway at rest.
pub async fn one_at_a_time(gateway: &Process, crowd: &Crowd, count: usize) -> Result<Outcome> {
    let (started, cpu, mut waits) = (Instant::now(), gateway.cpu(), Vec::new());
    for number in 0..count {
        waits.push(crowd.ask(number % CHATS_PER_BOT).await?);
        sleep(Duration::from_millis(100)).await;
    }
    waits.sort();
    Ok(Outcome { waits, elapsed: started.elapsed(), cpu: gateway.cpu() - cpu })
}

/// The CPU time, in microseconds, of each of many messages in `place` that get no answer. They come a hundred to a poll.
pub async fn chatter(gateway: &Process, crowds: &[Crowd], place: &str) -> Result<f64> {
    const ROUNDS: usize = 5;
    const AT_ONCE: usize = 100;
    let cpu = gateway.cpu();
    for _ in 0..ROUNDS {
        for crowd in crowds {
            let mut people = ["ben", "cleo", "dev"].into_iter().cycle().take(AT_ONCE);
            people.try_for_each(|person| crowd.world.say(person, place, TEXT).map(drop))?;
            sleep(Duration::from_millis(20)).await;
        }
    }
    // An answer shows that all before it was taken in, and the pause that it was written.
    crowds.last().context("there is no bot")?.ask(0).await?;
    sleep(Duration::from_secs(1)).await;
    Ok((gateway.cpu() - cpu).as_secs_f64() * 1e6 / (crowds.len() * ROUNDS * AT_ONCE) as f64)
}
