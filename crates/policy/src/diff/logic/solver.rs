//! Puts questions about a circuit to a SAT solver, within a budget of work.

use batsat::{Callbacks, ClauseKind, Lit, SolverInterface, SolverOpts, lbool};
use rustc_hash::FxHashMap;

use super::{Bit, Circuit, circuit::Node};
use crate::who::Meter;

/// The budget is checked after this many dead ends.
const CONFLICTS_PER_ROUND: u32 = 200;

/// Whether some bits can be true together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Yes,
    No,
    OutOfBudget,
}

/// Finds values for a circuit's unknowns. It is told only of the nodes on which a question depends.
pub struct Solver<'c> {
    circuit: &'c Circuit,
    sat: batsat::Solver<Round>,
    /// By node.
    literals: Vec<Option<Lit>>,
    /// Nodes that have a literal, but not yet their clauses.
    pending: Vec<(Bit, Lit)>,
    /// By group: true if any of its unknowns so far is.
    taken: FxHashMap<usize, Lit>,
}

#[derive(Default)]
struct Round {
    conflicts: u32,
}

impl Callbacks for Round {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        self.conflicts += u32::from(kind == ClauseKind::Learnt);
    }

    fn stop(&self) -> bool {
        self.conflicts >= CONFLICTS_PER_ROUND
    }
}

impl<'c> Solver<'c> {
    pub fn new(circuit: &'c Circuit) -> Self {
        // Without saved phases each solution starts from "everything false", which keeps examples small.
        let options = SolverOpts { phase_saving: 0, ..SolverOpts::default() };
        let sat = batsat::Solver::new(options, Round::default());
        Self { circuit, sat, literals: Vec::new(), pending: Vec::new(), taken: FxHashMap::default() }
    }

    /// Looks for a solution in which all of `bits` are true. Each value that it tries is charged to `meter`.
    pub fn solve(&mut self, bits: &[Bit], meter: &Meter) -> Answer {
        let is_absurd = self.circuit.all(bits.iter().copied()) == Bit::FALSE;
        if self.circuit.is_spent() {
            return Answer::OutOfBudget;
        }
        if is_absurd {
            return Answer::No;
        }
        self.literals.resize(self.circuit.size(), None);
        let assumptions: Vec<Lit> = bits.iter().map(|bit| self.literal(*bit)).collect();
        while let Some((bit, literal)) = self.pending.pop() {
            self.define(bit, literal);
        }
        while !meter.is_spent() {
            *self.sat.cb_mut() = Round::default();
            let tried = self.sat.num_propagations();
            let found = self.sat.solve_limited(&assumptions);
            meter.charge(usize::try_from(self.sat.num_propagations() - tried).unwrap_or(usize::MAX));
            if found != lbool::UNDEF {
                return if found == lbool::TRUE { Answer::Yes } else { Answer::No };
            }
        }
        Answer::OutOfBudget
    }

    /// The value of `bit` in the last solution. An unknown on which no question has depended is false.
    pub fn holds(&self, bit: Bit) -> bool {
        match self.literals.get(bit.node()) {
            Some(Some(literal)) => (self.sat.value_lit(*literal) == lbool::TRUE) != bit.is_negated(),
            _ => self.circuit.at_rest(bit),
        }
    }

    fn literal(&mut self, bit: Bit) -> Lit {
        if bit.is_negated() {
            return !self.literal(!bit);
        }
        if let Some(Some(known)) = self.literals.get(bit.node()) {
            return *known;
        }
        // The solver guesses false first. With this sign, its guesses about gates agree with those about unknowns.
        let literal = Lit::new(self.sat.new_var_default(), !self.circuit.at_rest(bit));
        if let Some(slot) = self.literals.get_mut(bit.node()) {
            *slot = Some(literal);
        }
        self.pending.push((bit, literal));
        literal
    }

    fn define(&mut self, bit: Bit, literal: Lit) {
        match self.circuit.node(bit) {
            Some(Node::All(parts)) => {
                let mut some_part_fails = vec![literal];
                for part in parts.iter() {
                    let part = self.literal(*part);
                    self.imply(literal, part);
                    some_part_fails.push(!part);
                }
                self.sat.add_clause_reuse(&mut some_part_fails);
            }
            Some(Node::Input { needs, group }) => {
                let needs = self.literal(needs);
                self.imply(literal, needs);
                if let Some(group) = group {
                    self.exclude_others(literal, group);
                }
            }
            None => {}
        }
    }

    fn exclude_others(&mut self, literal: Lit, group: usize) {
        let taken = Lit::new(self.sat.new_var_default(), true);
        self.imply(literal, taken);
        if let Some(earlier) = self.taken.insert(group, taken) {
            self.imply(earlier, taken);
            self.imply(earlier, !literal);
        }
    }

    fn imply(&mut self, cause: Lit, effect: Lit) {
        self.sat.add_clause_reuse(&mut vec![!cause, effect]);
    }
}
