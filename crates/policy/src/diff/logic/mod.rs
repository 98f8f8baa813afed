//! Boolean formulas over the unknowns of an event, and a bounded search for values that satisfy one.

mod circuit;
mod family;
mod solver;

pub use self::{
    circuit::{Bit, Circuit},
    family::{Family, Scale},
    solver::{Answer, Solver},
};
