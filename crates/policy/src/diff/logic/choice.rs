//! A value that depends on the unknowns.

use std::hash::Hash;

use super::{Bit, Circuit};
use crate::document::Map;

/// The values that something can take, each with when it does. Exactly one holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice<T>(Vec<(T, Bit)>);

impl<T: Copy + Eq + Hash> Choice<T> {
    /// Always `value`.
    pub fn fixed(value: T) -> Self {
        Self(vec![(value, Bit::TRUE)])
    }

    /// The value of whichever of `cases` holds, and this one's if none does. No two of them may hold together.
    pub fn unless(self, circuit: &Circuit, cases: impl IntoIterator<Item = (Bit, T)>) -> Self {
        let mut values = Map::<T, Vec<Bit>>::default();
        cases.into_iter().for_each(|(bit, value)| values.entry(value).or_default().push(bit));
        if values.is_empty() {
            return self;
        }
        let replaced = circuit.any(values.values().flatten().copied());
        for (value, bit) in self.0 {
            values.entry(value).or_default().push(circuit.all([bit, !replaced]));
        }
        if let (1, Some(only)) = (values.len(), values.keys().next()) {
            return Self::fixed(*only);
        }
        let merged = values.into_iter().map(|(value, bits)| (value, circuit.any(bits)));
        Self(merged.filter(|(_, bit)| *bit != Bit::FALSE).collect())
    }

    pub fn cases(&self) -> impl Iterator<Item = (T, Bit)> {
        self.0.iter().copied()
    }

    /// Whether the value passes `test`.
    pub fn is(&self, circuit: &Circuit, test: impl Fn(T) -> bool) -> Bit {
        circuit.charge(self.0.len());
        if circuit.is_spent() || self.cases().all(|(value, _)| test(value)) {
            return Bit::TRUE;
        }
        circuit.any(self.cases().filter(|(value, _)| test(*value)).map(|(_, bit)| bit))
    }

    /// Whether the value is higher than `other`'s.
    pub fn exceeds(&self, circuit: &Circuit, other: &Self) -> Bit
    where
        T: Ord,
    {
        if self == other {
            return Bit::FALSE;
        }
        let ours = self.cases().map(|(value, bit)| (value, false, bit));
        let mut ascending: Vec<_> = ours.chain(other.cases().map(|(value, bit)| (value, true, bit))).collect();
        ascending.sort_unstable();
        let (mut other_is_lower, mut higher) = (Bit::FALSE, Vec::new());
        for (_, is_others, bit) in ascending {
            if is_others {
                other_is_lower = circuit.any([other_is_lower, bit]);
            } else {
                higher.push(circuit.all([bit, other_is_lower]));
            }
        }
        circuit.any(higher)
    }
}
