//! Who is admitted where, and to what.

mod access;
mod census;
mod inquiry;
mod mark;
mod meter;
mod naming;
mod people;
mod places;
mod venue;

pub use self::{
    access::{Access, Admissions, Person, Place},
    people::at_place,
    places::for_person,
};
pub(crate) use self::{
    census::{Census, Set},
    mark::Mark,
    meter::{Meter, decision_cost},
    naming::{sentence_case, with_traits},
    venue::{Room, Spot, Venue},
};
