//! The one bounded queue, through which everything passes that a world's traffic can make grow.

use std::collections::VecDeque;

use serde::Serialize;

/// A queue that may keep `n` items may also keep `n` times this many bytes.
pub const BYTES_PER_ITEM: usize = 2048;

/// The newest items, each with its size in bytes.
pub struct Queue<T> {
    items: VecDeque<(T, usize)>,
    bytes: usize,
}

impl<T> Default for Queue<T> {
    fn default() -> Self {
        Self { items: VecDeque::new(), bytes: 0 }
    }
}

/// The size of a value, as JSON.
pub fn weigh(value: &impl Serialize) -> usize {
    serde_json::to_vec(value).map_or(0, |json| json.len())
}

impl<T> Queue<T> {
    /// Appends `item`, and returns the older ones that no longer fit.
    pub fn push(&mut self, item: T, bytes: usize, keep: usize) -> Vec<T> {
        self.items.push_back((item, bytes));
        self.bytes += bytes;
        let mut forgotten = Vec::new();
        while self.len() > 1 && (self.len() > keep || self.bytes > keep.saturating_mul(BYTES_PER_ITEM)) {
            forgotten.extend(self.remove(0));
        }
        forgotten
    }

    pub fn remove(&mut self, index: usize) -> Option<T> {
        let (item, bytes) = self.items.remove(index)?;
        self.bytes -= bytes;
        Some(item)
    }

    pub fn forget_oldest(&mut self, count: usize) {
        self.bytes -= self.items.drain(..count.min(self.len())).map(|(_, bytes)| bytes).sum::<usize>();
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> {
        self.newest(self.len())
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.items.iter_mut().map(|(item, _)| item)
    }

    /// The last `count` items, oldest first.
    pub fn newest(&self, count: usize) -> impl DoubleEndedIterator<Item = &T> {
        self.items.range(self.len().saturating_sub(count)..).map(|(item, _)| item)
    }
}
