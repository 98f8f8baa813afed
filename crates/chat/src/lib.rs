//! Messages, replies, and the traits that a chat platform implements.

mod adapter;
mod error;
mod inbound;
pub mod kit;
mod outbound;
mod status;
pub mod text;

pub use adapter::{Adapter, Adapters, Bot, Connection, Delivery, Identity, Inspection, Shard, Signal, Webhook};
pub use error::{PlatformError, SendError, SetupError};
pub use inbound::{Batch, ChannelInfo, ChatInfo, ChatKind, Message, Update};
pub use outbound::{Address, Chunk, Outgoing, REPEAT_MARK};
pub use status::{Finding, State, Status};
