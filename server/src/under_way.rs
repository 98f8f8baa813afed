//! Bounds how many costly things of one kind a person has under way on this server.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
    time::Duration,
};

use parking_lot::Mutex;

use crate::error::{ApiError, Result};

pub struct UnderWay {
    most: usize,
    /// What a refusal says that there are too many of.
    what: &'static str,
    by_person: Mutex<HashMap<String, Weak<()>>>,
}

impl UnderWay {
    pub fn uploads() -> Self {
        Self { most: 16, what: "large requests at once", by_person: Mutex::default() }
    }

    /// A closed stream counts until a write to it fails, so there is room for many reloads of a page.
    pub fn streams() -> Self {
        Self { most: 256, what: "open streams of events", by_person: Mutex::default() }
    }

    /// Counts one more, until the result is dropped.
    pub fn admit(&self, person: &str) -> Result<Arc<()>> {
        let mut by_person = self.by_person.lock();
        by_person.retain(|_, count| count.strong_count() > 0);
        let count = by_person.get(person).and_then(Weak::upgrade).unwrap_or_default();
        if Arc::strong_count(&count) > self.most {
            return Err(ApiError::too_many(self.what, Duration::ZERO));
        }
        by_person.insert(person.to_owned(), Arc::downgrade(&count));
        Ok(count)
    }
}
