//! The notes of one import, and which values it has read.

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    ptr,
};

use indexmap::IndexSet;
use serde_json::Value;

use crate::{ImportError, Note};

/// Accounts inherit, so a small file can stand for a vast policy. A unit is about one value or 16 bytes read.
const MAX_WORK: usize = 4_000_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Seen {
    /// It was read, though the keys in it may not have been.
    Read,
    /// A note covers it and all that is in it.
    Settled,
}

#[derive(Default)]
pub struct Report {
    notes: RefCell<IndexSet<Note>>,
    seen: RefCell<HashMap<*const Value, Seen>>,
    work: Cell<usize>,
}

impl Report {
    pub fn finish(&self) -> Result<Vec<Note>, ImportError> {
        if self.spend(0) { Ok(self.notes.take().into_iter().collect()) } else { Err(ImportError::TooMuch) }
    }

    /// Counts work, and says whether it is still within the limit.
    pub(super) fn spend(&self, work: usize) -> bool {
        self.work.set(self.work.get().saturating_add(work));
        self.work.get() <= MAX_WORK
    }

    pub(super) fn add(&self, note: Note) {
        if self.spend(note.message.len() / 16) {
            self.notes.borrow_mut().insert(note);
        }
    }

    pub(super) fn mark(&self, value: &Value, seen: Seen) {
        let mut all = self.seen.borrow_mut();
        let known = all.entry(ptr::from_ref(value)).or_insert(seen);
        *known = seen.max(*known);
    }

    pub(super) fn seen(&self, value: &Value) -> Option<Seen> {
        self.seen.borrow().get(&ptr::from_ref(value)).copied()
    }
}
