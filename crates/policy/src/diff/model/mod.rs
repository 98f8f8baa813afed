//! The decision function, restated as formulas over everything that an event can be.
//!
//! It must say just what `decide` says. Each example is replayed there, and property tests look for what it misses.

mod admission;
mod call;
#[cfg(feature = "cel")]
mod condition;
mod hooks;
mod ladder;
#[cfg(feature = "cel")]
mod outline;
mod riddle;
mod routes;
mod sample;
mod senders;
mod unknowns;
mod verdict;
mod witness;

pub use self::{admission::Side, unknowns::Unknowns};
