//! A Boolean circuit in which equal formulas are one node.
//!
//! What an edit leaves alone is thus the same bit on both sides, and most questions fold to "no" unasked.

use std::{
    cell::{Cell, RefCell},
    hash::BuildHasher,
    ops::Not,
    rc::Rc,
};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::who::Meter;

/// A node of a [`Circuit`], or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bit(usize);

impl Bit {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    pub(super) fn node(self) -> usize {
        self.0 >> 1
    }

    pub(super) fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }
}

impl From<bool> for Bit {
    fn from(value: bool) -> Self {
        if value { Self::TRUE } else { Self::FALSE }
    }
}

impl Not for Bit {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

#[derive(Clone)]
pub(super) enum Node {
    /// An unknown, which can be true only if `needs` is, and if no other of its `group` is.
    Input {
        needs: Bit,
        group: Option<usize>,
    },
    All(Rc<[Bit]>),
}

/// Builds formulas. Once it [is spent](Self::is_spent) they mean nothing, and no question about them is answered.
pub struct Circuit {
    /// Each node, with its value when every unknown is false.
    nodes: RefCell<Vec<(Node, bool)>>,
    gates: RefCell<FxHashMap<Rc<[Bit]>, Bit>>,
    groups: Cell<usize>,
    meter: Rc<Meter>,
}

impl Circuit {
    pub fn new(meter: Rc<Meter>) -> Self {
        let truth = (Node::All(Rc::new([])), true);
        Self { nodes: RefCell::new(vec![truth]), gates: RefCell::default(), groups: Cell::new(0), meter }
    }

    /// Whether building has taken more work than it may.
    pub fn is_spent(&self) -> bool {
        self.meter.is_spent()
    }

    /// Counts work that goes into a formula without passing through the circuit.
    pub fn charge(&self, steps: usize) {
        self.meter.charge(steps);
    }

    /// A new unknown, which can be true only if `needs` is.
    pub fn unknown(&self, needs: Bit) -> Bit {
        self.input(needs, None)
    }

    /// True if every one of `bits` is.
    pub fn all(&self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        if self.is_spent() {
            return Bit::FALSE;
        }
        let mut bits: Vec<Bit> = bits.into_iter().collect();
        self.charge(bits.len());
        bits.retain(|bit| *bit != Bit::TRUE);
        bits.sort_unstable();
        bits.dedup();
        match *bits {
            [] => Bit::TRUE,
            [only] => only,
            [Bit::FALSE, ..] => Bit::FALSE,
            _ if bits.array_windows().any(|[one, next]| one.node() == next.node()) => Bit::FALSE,
            _ => self.gate(bits),
        }
    }

    /// True if any one of `bits` is.
    pub fn any(&self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        !self.all(bits.into_iter().map(Not::not))
    }

    /// `then` if `condition` holds, else `otherwise`.
    pub fn choose(&self, condition: Bit, then: Bit, otherwise: Bit) -> Bit {
        match (then, otherwise) {
            _ if then == otherwise => then,
            (Bit::TRUE, _) => self.any([condition, otherwise]),
            (_, Bit::TRUE) => self.any([!condition, then]),
            _ => self.any([self.all([condition, then]), self.all([!condition, otherwise])]),
        }
    }

    /// The value of the first case whose condition holds, else `otherwise`.
    pub fn first(&self, cases: impl IntoIterator<Item = (Bit, Bit)>, otherwise: Bit) -> Bit {
        if self.is_spent() {
            return Bit::FALSE;
        }
        let mut cases: Vec<_> = cases.into_iter().filter(|(condition, _)| *condition != Bit::FALSE).collect();
        // Neighbours are merged round by round. Runs end where a hash says so rather than at fixed positions,
        // so two lists that differ in one case share all but a few nodes.
        while cases.len() > 1 {
            let runs = cases.chunk_by(|_, (next, _)| FxBuildHasher.hash_one(next).count_ones() % 4 != 0);
            let mut merged: Vec<_> = runs.map(|run| self.merge(run)).collect();
            if merged.len() == cases.len() {
                merged = cases.chunks(2).map(|run| self.merge(run)).collect();
            }
            cases = merged;
        }
        cases.first().map_or(otherwise, |&(condition, value)| self.choose(condition, value, otherwise))
    }

    /// The number of nodes.
    pub fn size(&self) -> usize {
        self.nodes.borrow().len()
    }

    fn merge(&self, run: &[(Bit, Bit)]) -> (Bit, Bit) {
        let last = run.last().map_or(Bit::FALSE, |(_, value)| *value);
        let value = run.iter().rfold(last, |later, &(condition, value)| self.choose(condition, value, later));
        (self.any(run.iter().map(|(condition, _)| *condition)), value)
    }

    fn gate(&self, bits: Vec<Bit>) -> Bit {
        let mut gates = self.gates.borrow_mut();
        if let Some(known) = gates.get(bits.as_slice()) {
            return *known;
        }
        let at_rest = bits.iter().all(|bit| self.at_rest(*bit));
        let bits: Rc<[Bit]> = bits.into();
        let gate = self.push(Node::All(bits.clone()), at_rest);
        gates.insert(bits, gate);
        gate
    }

    fn push(&self, node: Node, at_rest: bool) -> Bit {
        let mut nodes = self.nodes.borrow_mut();
        nodes.push((node, at_rest));
        Bit((nodes.len() - 1) << 1)
    }

    pub(super) fn input(&self, needs: Bit, group: Option<usize>) -> Bit {
        if needs == Bit::FALSE { needs } else { self.push(Node::Input { needs, group }, false) }
    }

    pub(super) fn new_group(&self) -> usize {
        self.groups.replace(self.groups.get() + 1)
    }

    pub(super) fn node(&self, bit: Bit) -> Option<Node> {
        self.nodes.borrow().get(bit.node()).map(|(node, _)| node.clone())
    }

    /// The value of `bit` when every unknown is false.
    pub(super) fn at_rest(&self, bit: Bit) -> bool {
        self.nodes.borrow().get(bit.node()).is_some_and(|(_, value)| *value) != bit.is_negated()
    }
}
