//! Agents that act, on both platforms. The scripted model makes whatever call a message names, offered or not.

mod access;
mod approvals;
mod asking;
mod browsing;
mod context;
mod limits;
mod misbehaving;
mod outcomes;
mod remote;
mod streaming;
mod tasks;
mod widgets;
