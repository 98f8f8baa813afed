//! The sandbox over real sockets, with clients that know only the wire format.
#![cfg(test)]

mod control;
mod discord;
mod faults;
mod model;
mod rig;
mod sign_in;
mod specs;
mod telegram;
mod worlds;
