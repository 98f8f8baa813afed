//! What the targets share.
//!
//! The text modules are compiled from their files: their crates would bring in TLS, Redis and both platforms'
//! libraries, and keep the renderers private.

extern crate self as postern_chat;

#[path = "../../crates/discord/src/render.rs"]
mod discord;
#[path = "../../crates/chat/src/outbound.rs"]
pub mod outbound;
#[path = "../../crates/telegram/src/markdown.rs"]
mod telegram;
#[path = "../../crates/chat/src/text/mod.rs"]
pub mod text;

mod pieces;
mod policies;

pub use outbound::{Chunk, REPEAT_MARK};
pub use pieces::check_split;
pub use policies::{examine, now};

/// A reply as Discord's messages.
pub fn for_discord(markdown: &str) -> Vec<Chunk> {
    discord::render(markdown)
}

/// A reply as Telegram shows it, before it is split.
pub fn for_telegram(markdown: &str) -> text::Styled {
    telegram::read(markdown)
}
