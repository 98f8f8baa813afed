use std::collections::HashMap;

use tokio::time::Instant;

const FIRST_SWEEP: usize = 1024;

/// A map whose entries end, as Redis's keys do. Times are milliseconds on [`Expiring::now`].
pub(crate) struct Expiring<V> {
    entries: HashMap<String, Entry<V>>,
    sweep_at: usize,
    started: Instant,
}

struct Entry<V> {
    value: V,
    until: u64,
}

impl<V> Default for Expiring<V> {
    fn default() -> Self {
        Self { entries: HashMap::new(), sweep_at: FIRST_SWEEP, started: Instant::now() }
    }
}

impl<V> Expiring<V> {
    pub(crate) fn now(&self) -> u64 {
        self.started.elapsed().as_millis() as u64
    }

    pub(crate) fn get(&mut self, key: &str) -> Option<&mut V> {
        let now = self.now();
        self.entries.get_mut(key).filter(|entry| entry.until > now).map(|entry| &mut entry.value)
    }

    pub(crate) fn remove(&mut self, key: &str) -> Option<V> {
        let now = self.now();
        self.entries.remove(key).filter(|entry| entry.until > now).map(|entry| entry.value)
    }

    /// Sweeping whenever the map has doubled keeps it near its live size, at a constant cost per entry.
    pub(crate) fn insert(&mut self, key: &str, value: V, until: u64) {
        if self.entries.len() >= self.sweep_at {
            let now = self.now();
            self.entries.retain(|_, entry| entry.until > now);
            self.sweep_at = FIRST_SWEEP.max(self.entries.len() * 2);
            self.entries.shrink_to(self.sweep_at);
        }
        self.entries.insert(key.to_owned(), Entry { value, until });
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&String, &V)> {
        let now = self.now();
        self.entries.iter().filter(move |(_, entry)| entry.until > now).map(|(key, entry)| (key, &entry.value))
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn ended_entries_are_swept_and_live_ones_kept() {
        let mut map = Expiring::default();
        map.insert("lasting", (), u64::MAX);
        for key in 0..10 * FIRST_SWEEP {
            map.insert(&key.to_string(), (), map.now() + 10);
            tokio::time::advance(Duration::from_millis(1)).await;
        }
        assert!(map.entries.len() <= FIRST_SWEEP);
        assert!(map.get("lasting").is_some());
    }
}
