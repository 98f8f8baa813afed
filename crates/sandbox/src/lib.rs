//! Local stand-ins for Discord, Telegram and a model, on one origin.
//!
//! They share no types with Postern's adapters, so a mistake made there is not repeated here.

mod avatar;
mod clock;
mod control;
mod description;
mod discord;
mod error;
mod exchange;
mod fault;
mod json;
mod model;
mod queue;
mod record;
mod registry;
mod seed;
mod server;
mod sign_in;
mod spec;
mod state;
mod telegram;
mod transcript;
mod upload;
mod world;

pub use description::{Bot, Chat, ChatKind, Description, Model, Person, Place, PlaceKind, Platform, Role, Standing};
pub use error::Error;
pub use fault::{Disruption, Effect, Fault, Scope, Target};
pub use model::{Script, ToolCall, Turn};
pub use record::{Entry, Event};
pub use server::{Options, Sandbox};
pub use transcript::{Line, Span, Transcript};
pub use world::{Attachment, BotSettings, Say, World};
