//! Connecting bots, and looking after them.

mod chats;
mod connect;
mod connection;
mod findings;
mod list;
mod owner_code;
mod owners;
mod page;
mod serve;
mod status;

pub use chats::chats_of;
pub use connect::ConnectForm;
pub use findings::{findings, has_findings};
pub use list::{BotRows, Bots};
pub use owner_code::OwnerCode;
pub use page::BotPage;
use postern_api::engine::Platform;
pub use serve::{InviteLink, ServeForm};
pub use status::{PlatformTile, Status};

use crate::ui::Glyph;

/// A platform's icon.
pub fn platform_glyph(platform: Platform) -> Glyph {
    match platform {
        Platform::Discord => Glyph::DISCORD,
        Platform::Telegram => Glyph::TELEGRAM,
    }
}
