//! Parts of conditions that the model does not understand. An unchanged one is the same unknown on both sides.

use std::{cell::RefCell, collections::BTreeMap};

use crate::{
    diff::logic::{Bit, Circuit},
    document::{Condition, Map},
};

/// One such part.
#[derive(Clone)]
pub struct Riddle {
    pub part: Condition,
    pub holds: Bit,
    pub fails: Bit,
    /// The variables that it reads, such as `chat.name`.
    pub reads: Vec<String>,
    /// Text that might make it true.
    pub words: Vec<String>,
    pub numbers: Vec<i64>,
}

/// All that have come up.
#[derive(Default)]
pub struct Riddles {
    /// By their text, and by what else they depend on.
    pub known: RefCell<Map<String, Riddle>>,
    /// By a term such as `now.getHours()`: whether it reaches each number that it is compared with.
    pub thresholds: RefCell<Map<String, BTreeMap<i64, Bit>>>,
}

impl Riddles {
    pub fn any_fails(&self, circuit: &Circuit) -> Bit {
        circuit.any(self.known.borrow().values().map(|riddle| riddle.fails))
    }

    /// What reaches a number reaches every lower one.
    pub fn laws(&self, circuit: &Circuit) -> Bit {
        let thresholds = self.thresholds.borrow();
        let neighbours = thresholds.values().flat_map(|marks| marks.values().zip(marks.values().skip(1)));
        circuit.all(neighbours.map(|(lower, higher)| circuit.any([*lower, !*higher])))
    }
}
