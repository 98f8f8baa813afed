//! Unknowns that are not a plain yes or no.

use std::{cell::RefCell, hash::Hash};

use super::{Bit, Circuit, Solver};
use crate::document::Map;

/// One unknown for each value that a policy names. With none of them true, the value is one that it does not name.
pub struct Family<'c, T> {
    circuit: &'c Circuit,
    group: Option<usize>,
    bits: RefCell<Map<T, Bit>>,
}

impl<'c, T: Clone + Eq + Hash> Family<'c, T> {
    /// At most one value holds, as with the sender's id.
    pub fn one_of(circuit: &'c Circuit) -> Self {
        Self { group: Some(circuit.new_group()), ..Self::any_of(circuit) }
    }

    /// Any number of values hold, as with the sender's roles.
    pub fn any_of(circuit: &'c Circuit) -> Self {
        Self { circuit, group: None, bits: RefCell::default() }
    }

    /// Whether `value` holds.
    pub fn is(&self, value: T) -> Bit {
        self.is_given(value, || Bit::TRUE)
    }

    /// Whether `value` holds, which it can only if `needs` does.
    pub fn is_given(&self, value: T, needs: impl FnOnce() -> Bit) -> Bit {
        if let Some(known) = self.bits.borrow().get(&value) {
            return *known;
        }
        let bit = self.circuit.input(needs(), self.group);
        self.bits.borrow_mut().insert(value, bit);
        bit
    }

    /// Whether any of the values asked about so far holds.
    pub fn is_named(&self) -> Bit {
        self.circuit.any(self.bits.borrow().values().copied())
    }

    /// The values asked about so far.
    pub fn values(&self) -> Vec<T> {
        self.bits.borrow().keys().cloned().collect()
    }

    /// The values that hold in the solver's last solution.
    pub fn solved(&self, solver: &Solver<'_>) -> Vec<T> {
        self.bits.borrow().iter().filter(|(_, bit)| solver.holds(**bit)).map(|(value, _)| value.clone()).collect()
    }
}

/// An unknown quantity, of which it only matters which of some marks it has reached.
pub struct Scale<T>(Vec<(T, Bit)>);

impl<T: Copy + Ord> Scale<T> {
    pub fn new(circuit: &Circuit, marks: impl IntoIterator<Item = T>) -> Self {
        let mut marks: Vec<T> = marks.into_iter().collect();
        marks.sort_unstable();
        marks.dedup();
        let mut lower = Bit::TRUE;
        let with_bit = |mark| {
            lower = circuit.unknown(lower);
            (mark, lower)
        };
        Self(marks.into_iter().map(with_bit).collect())
    }

    /// Whether the quantity is at least `mark`. It is always at least anything below the lowest mark.
    pub fn reaches(&self, mark: T) -> Bit {
        let passed = self.0.partition_point(|(other, _)| *other <= mark);
        passed.checked_sub(1).and_then(|last| self.0.get(last)).map_or(Bit::TRUE, |(_, bit)| *bit)
    }

    /// The highest mark that is reached in the solver's last solution.
    pub fn solved(&self, solver: &Solver<'_>) -> Option<T> {
        self.0.iter().take_while(|(_, bit)| solver.holds(*bit)).last().map(|(mark, _)| *mark)
    }
}
