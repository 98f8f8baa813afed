//! Messages, replies, and the traits that a chat platform implements.

mod adapter;
mod buttons;
mod commands;
mod error;
mod inbound;
pub mod kit;
mod outbound;
mod status;
pub mod text;
pub mod tools;

pub use adapter::{Adapter, Adapters, Bot, Connection, Delivery, Identity, Inspection, Shard, Signal, Webhook};
pub use buttons::{Button, Press, PressReply, Tone};
pub use commands::{Acknowledgement, Autocomplete, Handle, MenuItem, MenuOption, MenuScope, OptionKind, Whisper};
pub use error::{PlatformError, SendError, SetupError};
pub use inbound::{Attachment, Batch, ChannelInfo, ChatInfo, ChatKind, Extras, File, Message, Update};
pub use outbound::{Address, Chunk, Outgoing, Preview, REPEAT_MARK};
pub use status::{Finding, State, Status};
