//! Receiving over Discord's gateway.
//!
//! A task of its own keeps each socket alive, whatever the worker is doing, and puts what it reads in a bounded
//! queue. The [`Receiver`] turns that into signals, and holds the cursor.

mod cursor;
mod dispatch;
mod gap;
mod identify;
mod reading;
mod receiver;
mod socket;
mod supervisor;
mod updates;

pub(crate) use receiver::Receiver;
