//! Runs a task as far as it can go: the agent's steps, and its tool calls behind one executor.
//!
//! Every step is saved, so a turn that is started again goes on from where it was. A task that needs a person
//! ends its turn with a card, and is woken in a later one.

mod cards;
mod context;
mod delegation;
mod echo;
mod ending;
mod executor;
mod gesture;
mod handoff;
mod interrupts;
mod logged;
mod provenance;
mod recall;
mod request;
mod run;
mod schedule;
mod standing;
mod step;
mod tools;

use postern_agent::{Models, mcp::Mcp};
use postern_gate::{Gate, LiveBot};
use postern_store::{tasks::Hold, turns::Finish};

pub use crate::{
    cards::json_block,
    ending::{APOLOGY, chunks_of},
    handoff::hand_off,
    interrupts::Interrupts,
    request::Request,
    schedule::{Schedule, fire_schedules},
    standing::Standing,
};

/// What all of a worker's tasks share.
pub struct Agents {
    pub models: Models,
    pub mcp: Mcp,
    pub interrupts: Interrupts,
}

/// One claimed turn.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    pub gate: &'a Gate,
    pub bot: &'a LiveBot,
    pub agents: &'a Agents,
    pub hold: Hold<'a>,
    /// The conversation whose turn it is.
    pub queue: &'a str,
}

/// What a turn leaves to commit, and to do once that is done.
#[derive(Default)]
pub struct Ended {
    pub finish: Finish,
    /// The messages that it dealt with, if they are not those that it was given.
    pub messages: Option<Vec<i64>>,
    /// The requester's standing at the last step that cost tokens.
    pub spender: Option<Standing>,
    /// What the bot says, for the chat log.
    pub said: Option<postern_store::chat_log::Model>,
}

impl From<Finish> for Ended {
    fn from(finish: Finish) -> Self {
        Self { finish, ..Self::default() }
    }
}
