//! Waiting for what a bot will do.

use std::time::Duration;

use crate::{Entry, Error, Line, Platform, World, error::Result};

const PATIENCE: Duration = Duration::from_secs(60);

impl World {
    /// Waits until every shard of a Discord bot has a session, or a Telegram bot polls or has set a webhook.
    pub async fn connected(&self, bot: &str) -> Result<()> {
        let (user, platform) = self.lock().bot(bot)?;
        let is_connected = || match platform {
            Platform::Discord => self.lock().discord_account(&user).is_connected(),
            Platform::Telegram => self.lock().telegram_account(&user).is_connected(),
        };
        self.until(&format!("`{bot}` to connect"), || is_connected().then_some(())).await
    }

    /// The bots' messages in a place, once there are at least `count`.
    pub async fn replies(&self, place: &str, count: usize) -> Result<Vec<Line>> {
        let room = self.lock().room(place)?;
        let enough = || {
            let state = self.lock();
            let by_bots = || state.messages(&room).filter(|message| message.author.is_bot());
            (by_bots().count() >= count).then(|| by_bots().map(|it| state.describe_message(&room, it)).collect())
        };
        self.until(&format!("{count} replies in `{place}`"), enough).await
    }

    /// The oldest line in a place that `wanted` accepts, as it reads then. An edit can make a line match.
    pub async fn wait_line(&self, place: &str, mut wanted: impl FnMut(&Line) -> bool) -> Result<Line> {
        self.lock().room(place)?;
        let matching = || self.transcript(place).ok()?.messages.into_iter().find(&mut wanted);
        self.until(&format!("a line in `{place}`"), matching).await
    }

    /// The oldest of a person's whispers that `wanted` accepts, as it reads then.
    pub async fn wait_whisper(&self, person: &str, mut wanted: impl FnMut(&Line) -> bool) -> Result<Line> {
        self.lock().person(person)?;
        let matching = || self.whispers(person).ok()?.into_iter().find(&mut wanted);
        self.until(&format!("a whisper to `{person}`"), matching).await
    }

    /// The first entry of the record, past or future, that `wanted` accepts.
    pub async fn wait_for(&self, mut wanted: impl FnMut(&Entry) -> bool) -> Result<Entry> {
        let mut seen = 0;
        let next = || self.record_after(seen).into_iter().inspect(|entry| seen = entry.seq).find(&mut wanted);
        self.until("an entry in the record", next).await
    }

    async fn until<T>(&self, what: &str, mut probe: impl FnMut() -> Option<T>) -> Result<T> {
        let mut record = self.lock().record.newest.subscribe();
        let found = tokio::time::timeout(PATIENCE, async {
            loop {
                if let Some(found) = probe() {
                    return Some(found);
                }
                record.changed().await.ok()?;
            }
        });
        found.await.ok().flatten().ok_or_else(|| Error::Timeout(what.to_owned()))
    }
}
