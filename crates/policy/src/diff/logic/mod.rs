//! Boolean formulas over the unknowns of an event, and a bounded search for values that satisfy one.

mod choice;
mod circuit;
mod family;
mod solver;

pub use self::{
    choice::Choice,
    circuit::{Bit, Circuit},
    family::{Family, Scale},
    solver::{Answer, Solver},
};
